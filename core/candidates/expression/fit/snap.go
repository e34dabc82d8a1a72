package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"cultivar/core/candidates/expression/formula"
)

// offer is a plain value for a parameter, and the symbols that it would save.
type offer struct {
	value   float64
	symbols int
}

func powerOffers(p param, power float64) []offer {
	if p.factor == nil {
		return nil
	}
	fitted := formula.PowerComplexity(math.Pi)
	offers := []offer{{0, fitted + 2}}
	for _, parts := range [...]float64{1, 2, 3, 4} {
		if plain := math.Round(power*parts) / parts; plain != 0 {
			offers = append(offers, offer{plain, fitted - formula.PowerComplexity(plain)})
		}
	}
	return offers
}

func coefOffers(p param, coef float64) []offer {
	if p.factor != nil {
		return nil
	}
	const plain = formula.FittedComplexity - 1
	one := offer{math.Copysign(1, coef), plain}
	if len(p.term.Factors) > 0 {
		one.symbols += 2 // the number and its multiplication
	}
	return []offer{{0, p.term.Complexity() + one.symbols + 1}, one, {formula.SimpleNumber(coef), plain}}
}

// snap gives parameters plain values, best bargain first, for as long as the
// symbols saved are worth the error added. The curvature of the error tells what
// each costs once the other parameters have made up for it. Errors below slack
// count for nothing.
func (m *model) snap(offers func(param, float64) []offer, slack float64) {
	misses := m.vector()
	err := m.misses(misses, m.theta)
	if len(m.theta) == 0 || !finite(err) {
		return
	}
	columns, system := m.vectors(len(m.theta)), newSystem(len(m.theta), m.memory)
	m.jacobian(columns, m.vector())
	system.load(columns, misses, m.leastCurvature)
	covariance := system.covariance()
	if covariance == nil {
		return
	}
	squares := float64(m.rows) * (err*err + slack*slack)
	perSymbol, perNumber := m.thrift*symbolPrice(m.evidence()), max(0, m.gain(err))/float64(m.evidence())
	settled := map[int]float64{}
	for {
		at, value, cost, bestProfit := -1, 0.0, 0.0, 0.0
		for i, p := range m.params {
			if _, done := settled[i]; done || covariance[i][i] <= 0 {
				continue
			}
			for _, o := range offers(p, m.theta[i]) {
				added := (o.value - m.theta[i]) * (o.value - m.theta[i]) / covariance[i][i]
				if profit := perSymbol*float64(o.symbols) + perNumber - math.Log1p(added/squares)/2; profit > bestProfit {
					at, value, cost, bestProfit = i, o.value, added, profit
				}
			}
		}
		if at < 0 {
			break
		}
		settle(m.theta, covariance, at, value)
		settled[at], squares = value, squares+cost
	}
	for at, value := range settled {
		m.theta[at] = value
	}
}

// settle moves one parameter to a value, and the others to their best given that.
func settle(theta []float64, covariance [][]float64, at int, value float64) {
	pivot := slices.Clone(covariance[at])
	floats.AddScaled(theta, (value-theta[at])/pivot[at], pivot)
	for i, row := range covariance {
		floats.AddScaled(row, -pivot[i]/pivot[at], pivot)
	}
}

// roundPowers takes every power to the nearest half, whatever that costs.
func (m *model) roundPowers() {
	for i, p := range m.params {
		if p.factor != nil {
			m.theta[i] = math.Round(2*m.theta[i]) / 2
		}
	}
}
