// Package expression is the kind of candidate that is a formula for one column of
// a table in terms of the others. docs/formulas.md is its manual.
package expression

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/goccy/go-json"

	"cultivar/core/candidates"
	"cultivar/core/candidates/expression/evolve"
	"cultivar/core/candidates/expression/fit"
	"cultivar/core/candidates/expression/formula"
	"cultivar/core/evaluate"
	"cultivar/core/jsonfile"
	"cultivar/core/project"
	"cultivar/optimizers"
)

// DefaultEvaluations is the budget, in scored formulas, of a project that sets none.
const DefaultEvaluations = 60_000

// A formula is shown to people in leastDigits, or in more if rounding would raise its
// error by over a tenth and to more than roundingError.
const (
	leastDigits   = 4
	mostDigits    = 15
	roundingError = 1e-3
)

func init() {
	gob.RegisterName("formula", fit.Candidate{}) // checkpoints hold unanswered proposals
	candidates.Register("expression", func(p *project.Project) (candidates.Kind, error) { return Open(p) })
}

// Kind searches for formulas in one project's data. It is safe for concurrent use.
type Kind struct {
	*dataset
	problem *fit.Problem
}

var _ interface {
	candidates.Kind
	candidates.SelfScoring
	candidates.Archiver
} = (*Kind)(nil)

// Open reads the project's data.
func Open(p *project.Project) (*Kind, error) {
	options, err := readOptions(p)
	if err != nil {
		return nil, err
	}
	data, err := load(p, options)
	if err != nil {
		return nil, err
	}
	return &Kind{data, fit.NewProblem(data.fitted(), formula.Domain{Positive: data.positive(), Functions: options.functions}, options.MaxComplexity)}, nil
}

// Search builds the strategy that the settings name.
func (k *Kind) Search(settings optimizers.Settings) (optimizers.Strategy[candidates.Candidate], error) {
	strategy, err := evolve.New(k.problem, settings)
	if err != nil {
		return nil, err
	}
	return optimizers.Erase(strategy), nil
}

// Ending says why a search ends before its budget does.
func (k *Kind) Ending() string { return "A formula fits exactly, and no shorter one was found." }

// Baseline reports that there is none: fitness is measured from a constant.
func (k *Kind) Baseline() (candidates.Candidate, bool) { return nil, false }

// Encode returns the formula in Python, at full precision, as a JSON string.
func (k *Kind) Encode(c candidates.Candidate) []byte {
	encoded, _ := jsonfile.Marshal(c.(fit.Candidate).Formula.Python(k.names, formula.FullPrecision)) // a string always encodes
	return encoded
}

func (k *Kind) decode(encoded []byte) (text string, f formula.Sum, err error) {
	if err := json.Unmarshal(encoded, &text); err != nil {
		return "", nil, fmt.Errorf("a formula must be a JSON string: %w", err)
	}
	f, err = formula.Parse(text, k.names)
	return text, f, err
}

// Inputs names the data file.
func (k *Kind) Inputs() []string { return []string{k.file} }

// Notes tell a person which rows and columns were used, left out or renamed.
func (k *Kind) Notes() []string { return k.notes }

// Scorer returns the built-in evaluator.
func (k *Kind) Scorer() candidates.Scorer { return k }

// Maximize is true: a higher fitness is better.
func (k *Kind) Maximize() bool { return true }

// Score fits and simplifies a formula.
func (k *Kind) Score(ctx context.Context, c candidates.Candidate) (candidates.Candidate, evaluate.Result) {
	scored, err := k.problem.Score(ctx, c.(fit.Candidate))
	switch {
	case err == nil:
		return scored, evaluate.Result{Fitness: scored.Fitness}
	case errors.Is(err, fit.ErrUndefined):
		return scored, evaluate.Result{Cause: evaluate.CauseNotFinite, Error: err.Error()}
	default:
		return scored, evaluate.Result{Cause: evaluate.CauseRejected, Error: err.Error()}
	}
}

// Niche places a formula on the front of error against complexity. The loss is the
// error to three digits, so that a trifling gain makes no experiment.
func (k *Kind) Niche(c candidates.Candidate, _ evaluate.Result) (niche int, loss float64) {
	scored := c.(fit.Candidate)
	loss, _ = strconv.ParseFloat(strconv.FormatFloat(max(scored.Error, fit.ErrorFloor), 'g', 3, 64), 64)
	return scored.Formula.Complexity(), loss
}

// Describe returns a scored formula's metrics. Only here are the held-out rows used.
func (k *Kind) Describe(c candidates.Candidate) map[string]any {
	scored := c.(fit.Candidate)
	scale := k.problem.Scales[scored.Scale]
	metrics := map[string]any{
		"formula":     k.readable(scored),
		"complexity":  float64(scored.Formula.Complexity()),
		"error":       scored.Error,
		"error_scale": scale.Name,
	}
	if held := k.heldOut(); len(held.Target) > 0 {
		if err := scale.Error(predict(scored.Formula, held), held.Target); math.IsInf(err, 0) {
			metrics["holdout_error"] = "undefined on some rows"
		} else {
			metrics["holdout_error"] = err
		}
	}
	return metrics
}

// readable rounds a formula only as far as it still fits: terms that nearly cancel,
// as over years or timestamps, need their digits.
func (k *Kind) readable(scored fit.Candidate) string {
	rows := k.fitted()
	for digits := leastDigits; digits <= mostDigits; digits++ {
		text := scored.Formula.Python(k.names, digits)
		rounded, err := formula.Parse(text, k.names)
		if err == nil && k.problem.Scales[scored.Scale].Error(predict(rounded, rows), rows.Target) <= max(1.1*scored.Error, roundingError) {
			return text
		}
	}
	return scored.Formula.Python(k.names, formula.FullPrecision)
}

func predict(f formula.Sum, rows fit.Rows) []float64 {
	values := make([]float64, len(rows.Target))
	f.Evaluate(values, rows.Inputs, new(formula.Scratch))
	return values
}
