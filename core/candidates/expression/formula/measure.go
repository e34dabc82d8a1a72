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

// The complexity of the symbols that can imitate many things. It exceeds 1 so that
// a law wins over a look-alike that the data cannot tell from it.
const (
	functionComplexity = 2
	// FittedComplexity is that of a coefficient that is not plain.
	FittedComplexity = 3
)

// Complexity counts the symbols of the written formula. A variable, an operator or
// a plain number counts 1.
func (s Sum) Complexity() int {
	total := len(s) - 1
	for _, t := range s {
		total += t.Complexity()
	}
	return max(1, total)
}

// Complexity is the term's share of its sum's.
func (t Term) Complexity() int {
	total, roots, above := 0, 0, false
	for _, f := range t.Factors {
		if isRootOfInput(f) {
			roots++
		}
		total += 1 + PowerComplexity(f.Power)
		above = above || f.Power > 0
		switch f.Op {
		case Variable:
			total++
		case Bracket:
			total += f.Arg.Complexity()
		default:
			total += functionComplexity + f.Arg.Complexity()
		}
	}
	total -= max(0, roots-1) // they share one root
	switch {
	case above && math.Abs(t.Coef) == 1:
		return total - 1
	case IsSimple(t.Coef):
		return total + 1
	default:
		return total + FittedComplexity
	}
}

// Length is the complexity plus a trifle for each division and bracket, which decides ties.
func (s Sum) Length() float64 {
	clutter := 0
	s.EachFactor(func(f *Factor) {
		if f.Power < 0 {
			clutter++
		}
		if f.Op == Bracket {
			clutter++
		}
	})
	return float64(s.Complexity()) + float64(clutter)/100
}

// PowerComplexity is what raising to a power adds to the complexity.
func PowerComplexity(power float64) int {
	switch size := math.Abs(power); {
	case size == 1:
		return 0
	case size == 0.5 || size == 2:
		return 1
	case IsWhole(size) || size == 1.5:
		return 2
	case IsWhole(2 * size):
		return 3
	case IsSimplePower(size):
		return 4
	default:
		return 5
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
