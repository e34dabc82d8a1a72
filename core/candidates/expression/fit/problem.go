// Package fit fits a formula's numbers to data, makes them as plain as the data
// allow, and scores the result. Everything in it is deterministic.
package fit

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"cultivar/core/candidates/expression/formula"
)

// Rows are measurements: columns of inputs, and the target.
type Rows struct {
	Inputs [][]float64
	Target []float64
}

// Slice returns the rows in a range, which share their memory with r.
func (r Rows) Slice(from, to int) Rows {
	part := Rows{Target: r.Target[from:to]}
	for _, column := range r.Inputs {
		part.Inputs = append(part.Inputs, column[from:to])
	}
	return part
}

// Problem is a set of rows prepared for fitting. It is safe for concurrent use.
type Problem struct {
	formula.Domain
	Rows          // in random order, so that the first few are a fair sample
	MaxComplexity int
	Scales        []Scale

	distinct int     // rows that differ
	spread   float64 // the error of the best constant
	rounding float64
	levels   [][]float64 // the target on each scale
	weights  []float64   // for each scale, the mean square effect of a relative change
	logs     [][]float64 // of each positive input, less their mean
	logMeans []float64
	scratch  sync.Pool
}

// NewProblem prepares rows whose target is not constant.
func NewProblem(rows Rows, domain formula.Domain, maxComplexity int) *Problem {
	p := &Problem{Domain: domain, Rows: rows, MaxComplexity: maxComplexity, Scales: scalesFor(rows.Target), spread: math.Inf(1)}
	p.scratch.New = func() any { return new(formula.Scratch) }
	p.distinct, p.rounding = countDistinct(rows), roundingOf(rows.Target)
	for _, scale := range p.Scales {
		levels, effects := make([]float64, len(rows.Target)), make([]float64, len(rows.Target))
		scale.levels(levels, rows.Target)
		scale.slopes(effects, rows.Target)
		floats.Mul(effects, rows.Target)
		p.levels, p.weights = append(p.levels, levels), append(p.weights, floats.Dot(effects, effects)/float64(len(effects)))
		if spread := stat.PopStdDev(levels, nil); spread < p.spread {
			p.spread = spread
		}
	}
	p.logs, p.logMeans = make([][]float64, len(rows.Inputs)), make([]float64, len(rows.Inputs))
	for i, column := range rows.Inputs {
		if domain.Positive[i] {
			p.logs[i] = make([]float64, len(column))
			p.logMeans[i] = centredLogs(p.logs[i], column)
		}
	}
	return p
}

func centredLogs(out, values []float64) (mean float64) {
	formula.Log.Values(out, values)
	mean = stat.Mean(out, nil)
	floats.AddConst(-mean, out)
	return mean
}

func countDistinct(rows Rows) int {
	hashes := make([]uint64, len(rows.Target))
	for _, column := range append(slices.Clone(rows.Inputs), rows.Target) {
		for row, value := range column {
			hashes[row] = formula.Mix(hashes[row], math.Float64bits(value))
		}
	}
	slices.Sort(hashes)
	return len(slices.Compact(hashes))
}

// The terms of the fitness. docs/formulas.md explains them.
const (
	// ErrorFloor is the error below which only rounding is left.
	ErrorFloor = 1e-12
	// A symbol must cut the error by basePrice plus rowsPrice/rows, as a share.
	basePrice = 0.005
	rowsPrice = 2.0
)

// Fitness is the digits of accuracy that a formula gains over a constant, less the
// share that its fitted numbers could have gained on any data, less a price for each symbol.
// It is rounded, so that fitting the same formula again sets no new record.
func (p *Problem) Fitness(f formula.Sum, err float64) float64 {
	return math.Round(1e6*p.merit(f, err, p.distinct, 1)/math.Ln10) / 1e6
}

// merit is the fitness in natural logarithms, on so many rows, with the price of a symbol multiplied.
func (p *Problem) merit(f formula.Sum, err float64, rows int, thrift float64) float64 {
	gain := p.gain(err)
	return gain - max(gain, 0)*float64(f.Fitted())/float64(rows) - thrift*symbolPrice(rows)*f.Length()
}

func (p *Problem) gain(err float64) float64 { return math.Log(p.Spread() / max(err, ErrorFloor)) }

func symbolPrice(rows int) float64 { return basePrice + rowsPrice/float64(rows) }

// Spread is the error of the best constant.
func (p *Problem) Spread() float64 { return max(p.spread, ErrorFloor) }

// Exact reports whether an error is no more than rounding leaves.
func (p *Problem) Exact(err float64) bool { return err <= max(ErrorFloor, p.rounding*min(1, p.spread)) }

// roundingOf is the error that comes of writing the target with few digits. It is at
// most 1e-9, since a wrong formula can get closer than that to a short table.
func roundingOf(target []float64) float64 {
	digits := 0
	for _, y := range target {
		digits = max(digits, strings.IndexByte(strconv.FormatFloat(math.Abs(y), 'e', -1, 64), 'e')-1)
	}
	return min(1e-9, math.Pow10(2-digits))
}

// mostFitted keeps a formula from passing through a few rows by force.
func (p *Problem) mostFitted() int { return max(1, p.distinct/2) }

func (p *Problem) admits(f formula.Sum) bool {
	return f.Complexity() <= p.MaxComplexity && f.Fitted() <= p.mostFitted()
}
