package expression

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"cultivar/core/candidates/expression/fit"
	"cultivar/core/candidates/expression/formula"
	"cultivar/core/project"
	"cultivar/optimizers"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// open sets up a project on CSV text. fields are added to its candidate section.
func open(t testing.TB, csv, fields string) (*Kind, error) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "data.csv"), []byte(csv), 0o644); err != nil {
		t.Fatal(err)
	}
	config := `{"candidate": {"kind": "expression", "data": "data.csv", "target": "y"` + fields + `}}`
	return Open(must(project.Parse(filepath.Join(dir, "config.json"), []byte(config))))
}

// trial drives a search as the engine does, on one core.
type trial struct {
	*Kind
	strategy optimizers.Strategy[any]
	best     fit.Candidate
	scored   int
	observe  func(fit.Candidate) // sees each candidate that has a score
}

func newTrial(k *Kind, settings optimizers.Settings) *trial {
	return &trial{Kind: k, strategy: must(k.Search(settings)), best: fit.Candidate{Fitness: math.Inf(-1)}, observe: func(fit.Candidate) {}}
}

// generation reports false once the search has ended.
func (r *trial) generation() bool {
	var proposals []optimizers.Proposal[any]
	for p, ok := r.strategy.Ask(); ok; p, ok = r.strategy.Ask() {
		proposals = append(proposals, p)
	}
	for _, p := range proposals {
		scored, result := r.Score(context.Background(), p.Candidate)
		if r.scored++; !result.Failed() {
			if r.observe(scored.(fit.Candidate)); result.Fitness > r.best.Fitness {
				r.best = scored.(fit.Candidate)
			}
		}
		r.strategy.Tell(optimizers.Outcome[any]{Ticket: p.Ticket, Candidate: scored, Score: optimizers.Score{Loss: -result.Fitness, Failed: result.Failed()}})
	}
	return len(proposals) > 0
}

func (r *trial) run(evaluations int) *trial {
	for r.scored < evaluations && r.generation() {
	}
	return r
}

func (r *trial) text() string { return r.best.Formula.Python(r.names, leastDigits) }

// law is a known formula and the ranges of its inputs.
type law struct {
	text      string
	names     []string
	low, high []float64
}

// newLaw takes ranges as "x:1:5 t:0:3".
func newLaw(text, ranges string) law {
	l := law{text: text}
	for field := range strings.FieldsSeq(ranges) {
		parts := strings.Split(field, ":")
		l.names = append(l.names, parts[0])
		l.low, l.high = append(l.low, must(strconv.ParseFloat(parts[1], 64))), append(l.high, must(strconv.ParseFloat(parts[2], 64)))
	}
	return l
}

// draw is even on a range, or on its logarithm if it spans six orders of magnitude.
func draw(rng *rand.Rand, low, high float64) float64 {
	if low > 0 && high >= 1e6*low {
		return low * math.Pow(high/low, rng.Float64())
	}
	return low + (high-low)*rng.Float64()
}

func (l law) sample(rng *rand.Rand, count int) fit.Rows {
	rows := fit.Rows{Inputs: make([][]float64, len(l.names)), Target: make([]float64, count)}
	for range count {
		for i := range l.names {
			rows.Inputs[i] = append(rows.Inputs[i], draw(rng, l.low[i], l.high[i]))
		}
	}
	rows.Target = predict(must(formula.Parse(l.text, l.names)), rows)
	return rows
}

// csv writes a sample, with noise added by disturb if there is one.
func (l law) csv(count int, disturb func(rng *rand.Rand, target []float64)) string {
	rng := rand.New(rand.NewPCG(7, 7))
	rows := l.sample(rng, count)
	if disturb != nil {
		disturb(rng, rows.Target)
	}
	text := []byte(strings.Join(l.names, ",") + ",y\n")
	for row, y := range rows.Target {
		for _, column := range rows.Inputs {
			text = append(strconv.AppendFloat(text, column[row], 'g', -1, 64), ',')
		}
		text = fmt.Appendln(text, y)
	}
	return string(text)
}

func proportionalNoise(rng *rand.Rand, target []float64) {
	for i := range target {
		target[i] *= 1 + 0.01*rng.NormFloat64()
	}
}

func evenNoise(rng *rand.Rand, target []float64) {
	squares := 0.0
	for _, y := range target {
		squares += y * y
	}
	for i := range target {
		target[i] += 0.01 * math.Sqrt(squares/float64(len(target))) * rng.NormFloat64()
	}
}

// missOutside is 1-R² of a formula in Python on rows with an input outside its
// range, where each range is stretched by half at both ends but keeps its sign.
func (l law) missOutside(text string) float64 {
	wide := l
	wide.low, wide.high = nil, nil
	for i, low := range l.low {
		half := (l.high[i] - low) / 2
		if low >= 0 {
			wide.low = append(wide.low, max(low-half, low/2))
		} else {
			wide.low = append(wide.low, low-half)
		}
		wide.high = append(wide.high, l.high[i]+half)
	}
	rows := wide.sample(rand.New(rand.NewPCG(8, 8)), 1000)
	predicted := predict(must(formula.Parse(text, l.names)), rows)
	var count, sum, squares, misses float64
	for row, y := range rows.Target {
		outside := false
		for i, column := range rows.Inputs {
			outside = outside || column[row] < l.low[i] || column[row] > l.high[i]
		}
		if outside && !math.IsNaN(y) {
			count, sum, squares, misses = count+1, sum+y, squares+y*y, misses+(y-predicted[row])*(y-predicted[row])
		}
	}
	return misses / (squares - sum*sum/count)
}

func (r *trial) recovered(l law) bool {
	return l.missOutside(r.best.Formula.Python(r.names, formula.FullPrecision)) < 1e-9
}

// matches reports whether the best formula is the law up to its fitted numbers:
// no more complex, and exact once they are fitted to rows without noise.
func (r *trial) matches(t testing.TB, l law) bool {
	clean := &trial{Kind: must(open(t, l.csv(200, nil), ""))}
	refitted, err := clean.problem.Score(context.Background(), fit.Candidate{Formula: r.best.Formula, Scale: r.best.Scale, Plan: fit.Plan{Freedom: fit.FittedNumbers}})
	clean.best = refitted
	truth := r.problem.Simplify(must(formula.Parse(l.text, r.names)))
	return err == nil && clean.recovered(l) && r.best.Formula.Complexity() <= truth.Complexity()+2
}
