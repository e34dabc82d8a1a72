package formula

import "math"

// SimpleNumber returns the nearest number that a person would call plain: a small
// whole number, a half, a third, a quarter, or one over a small whole number.
func SimpleNumber(x float64) float64 {
	size := math.Abs(x)
	best := min(math.Round(size), 12)
	for _, other := range [...]float64{
		min(math.Round(2*size), 5) / 2, min(math.Round(3*size), 4) / 3, min(math.Round(4*size), 3) / 4, 1 / min(max(math.Round(1/size), 1), 8),
	} {
		if math.Abs(other-size) < math.Abs(best-size) {
			best = other
		}
	}
	return math.Copysign(best, x)
}

// IsSimple reports whether a coefficient is plain rather than fitted.
func IsSimple(x float64) bool { return SimpleNumber(x) == x }

// IsSimplePower reports whether a power is a whole number of halves, thirds or quarters.
func IsSimplePower(power float64) bool { return IsWhole(4*power) || math.Round(3*power)/3 == power }

// IsWhole reports whether x has no fraction.
func IsWhole(x float64) bool { return x == math.Trunc(x) }

// Complexity counts the symbols of the written formula. A variable, an operator,
// a function or a plain number counts 1, and a fitted number more.
func (s Sum) Complexity() int {
	total := len(s) - 1
	for _, t := range s {
		total += t.Complexity()
	}
	return max(1, total)
}

// Complexity is the term's share of its sum's.
func (t Term) Complexity() int {
	total, above := 0, false
	for _, f := range t.Factors {
		total += 1 + PowerComplexity(f.Power)
		above = above || f.Power > 0
		if f.Op != Bracket {
			total++
		}
		if f.Op != Variable {
			total += f.Arg.Complexity()
		}
	}
	switch {
	case above && math.Abs(t.Coef) == 1:
		return total - 1
	case IsSimple(t.Coef):
		return total + 1
	default:
		return total + 2
	}
}

// PowerComplexity is what raising to a power adds to the complexity.
func PowerComplexity(power float64) int {
	switch size := math.Abs(power); {
	case size == 1:
		return 0
	case size == 0.5:
		return 1
	case IsWhole(2*size) && size <= 6:
		return 2
	case IsSimplePower(size):
		return 3
	default:
		return 4
	}
}

// Fitted counts the numbers that are not plain.
func (s Sum) Fitted() int {
	count := 0
	for _, t := range s {
		if !IsSimple(t.Coef) {
			count++
		}
		for _, f := range t.Factors {
			if count += f.Arg.Fitted(); !IsSimplePower(f.Power) {
				count++
			}
		}
	}
	return count
}

// Hash is equal for formulas that agree to about six digits.
func (s Sum) Hash() uint64 {
	const lowBits = 32
	hash := uint64(len(s))
	for _, t := range s {
		hash = Mix(hash, math.Float64bits(t.Coef)>>lowBits)
		for _, f := range t.Factors {
			hash = Mix(Mix(hash, uint64(f.Op)<<32|uint64(f.Var)), math.Float64bits(f.Power)>>lowBits+f.Arg.Hash())
		}
	}
	return hash
}

// Shape is equal for formulas that differ only in their numbers and variables. It
// also returns the count of terms and functions.
func (s Sum) Shape() (hash uint64, size int) {
	for _, t := range s {
		var term uint64
		for _, f := range t.Factors {
			if f.Op != Variable {
				inner, innerSize := f.Arg.Shape()
				term += Mix(Mix(inner, uint64(f.Op)), math.Float64bits(math.Copysign(1, f.Power)))
				if size += innerSize; f.Op != Bracket {
					size++
				}
			}
		}
		hash += Mix(term, 1) // added, so that order does not count
	}
	return hash, size + len(s)
}

// Mix adds a value to a hash. Unlike hash/maphash, it is the same in every process.
func Mix(hash, value uint64) uint64 {
	hash = (hash*31 + value + 1) * 0x9fb21c651e98df25
	return hash ^ hash>>29
}
