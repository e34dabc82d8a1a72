package fit

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"cultivar/core/candidates/expression/formula"
)

// The whole powers that a grown term may take.
const (
	lowestPower  = -3
	highestPower = 4
)

// ladder holds a factor's whole powers, in units of its largest size.
type ladder [highestPower - lowestPower + 1][]float64

func (s *session) ladderOf(f formula.Factor) (powers ladder) {
	values := s.vector()
	formula.Sum{formula.Product(1, f)}.Evaluate(values, s.Inputs, s.memory)
	floats.Scale(1/floats.Norm(values, math.Inf(1)), values)
	for at := range powers {
		powers[at] = s.vector()
		formula.Raise(powers[at], values, float64(at+lowestPower))
	}
	return powers
}

// grow completes the open term that ends site, a sum inside f, with the product of
// inputs and parts that best explains what the rest of f cannot. It reports whether there is one.
func (s *session) grow(f formula.Sum, site formula.Sum, plan Plan, rng *rand.Rand) bool {
	open := &site[len(site)-1]
	m := s.compile(f, min(plan.Freedom, VariablePowers))
	misses := m.vector()
	if !finite(m.misses(misses, m.theta)) {
		return false
	}
	columns := m.vectors(len(m.theta))
	m.jacobian(columns, m.vector())
	at := slices.IndexFunc(m.params, func(p param) bool { return p.term == open && p.factor == nil })
	if at < 0 {
		return false
	}
	pursuit := pursuit{carrier: columns[at], misses: misses, column: m.vector()}
	for _, input := range plan.Inputs {
		pursuit.parts = append(pursuit.parts, formula.Input(input, 1))
	}
	pursuit.parts = append(pursuit.parts, plan.Parts...)
	for _, part := range pursuit.parts {
		pursuit.ladders = append(pursuit.ladders, s.ladderOf(part))
	}
	pursuit.exclude(slices.Delete(columns, at, at+1))
	powers := pursuit.best(site[rng.IntN(len(site))], rng)
	for i, power := range powers {
		if power != 0 {
			part := pursuit.parts[i]
			part.Arg, part.Power = part.Arg.Clone(), part.Power*float64(power)
			open.Factors = append(open.Factors, part)
		}
	}
	return powers != nil
}

// pursuit searches products of whole powers for one that, times carrier, points along the misses.
type pursuit struct {
	parts           []formula.Factor
	ladders         []ladder
	carrier, misses []float64
	basis           [][]float64 // orthonormal: what the existing parameters can do already
	column          []float64
}

func (p *pursuit) exclude(columns [][]float64) {
	for _, column := range columns {
		before := floats.Dot(column, column)
		for _, unit := range p.basis {
			floats.AddScaled(column, -floats.Dot(unit, column), unit)
		}
		if left := floats.Dot(column, column); left > 1e-14*before {
			floats.Scale(1/math.Sqrt(left), column)
			floats.AddScaled(p.misses, -floats.Dot(column, p.misses), column)
			p.basis = append(p.basis, column)
		}
	}
}

// promise is the gain of a product, with a bias towards low powers.
func (p *pursuit) promise(powers []int) float64 {
	copy(p.column, p.carrier)
	degree := 0
	for i, power := range powers {
		if power < lowestPower || power > highestPower {
			return 0
		} else if power != 0 {
			floats.Mul(p.column, p.ladders[i][power-lowestPower])
			degree += max(power, -power)
		}
	}
	return p.gain() / (1 + 0.02*float64(degree))
}

// gain is the squared error that the column would remove.
func (p *pursuit) gain() float64 {
	whole := floats.Dot(p.column, p.column)
	left := whole
	for _, unit := range p.basis {
		along := floats.Dot(unit, p.column)
		left -= along * along
	}
	if along := floats.Dot(p.column, p.misses); left > 1e-12*whole {
		return along * along / left
	}
	return 0
}

// best climbs from no powers, from a neighbouring term's and from random ones.
func (p *pursuit) best(neighbour formula.Term, rng *rand.Rand) (best []int) {
	none, near, random := make([]int, len(p.parts)), make([]int, len(p.parts)), make([]int, len(p.parts))
	for _, f := range neighbour.Factors {
		if at := slices.IndexFunc(p.parts, f.SameInput); at >= 0 {
			near[at] = int(math.Round(f.Power))
		}
	}
	for i := range random {
		random[i] = rng.IntN(3) - 1
	}
	most := 0.0
	for _, powers := range [][]int{none, near, random} {
		if promise := p.climb(powers); promise > most {
			best, most = powers, promise
		}
	}
	return best
}

// climb changes one or two powers at a time for as long as that helps.
func (p *pursuit) climb(powers []int) float64 {
	most, rising := p.promise(powers), true
	try := func(i, di, j, dj int) {
		powers[i], powers[j] = powers[i]+di, powers[j]+dj
		if promise := p.promise(powers); promise > most {
			most, rising = promise, true
		} else {
			powers[i], powers[j] = powers[i]-di, powers[j]-dj
		}
	}
	for rising {
		rising = false
		for i := range powers {
			for _, step := range [...]int{1, -1, 2, -2} {
				try(i, step, i, step)
			}
		}
		for i := 0; i < len(powers) && !rising; i++ {
			for j := range i {
				for _, steps := range [...][2]int{{1, -1}, {-1, 1}, {1, 1}, {-1, -1}} {
					try(i, steps[0], j, steps[1])
				}
			}
		}
	}
	return most
}
