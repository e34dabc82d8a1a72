package expression

import (
	"slices"
	"strings"

	"cultivar/core/candidates/expression/formula"
	"cultivar/core/project"
)

// Limits on the options.
const (
	leastComplexity = 3
	mostComplexity  = 200
	mostInputs      = 1000
)

// options are the fields of the config's candidate section.
type options struct {
	Data          string   `json:"data"`
	Target        string   `json:"target"`
	Inputs        []string `json:"inputs"`
	Functions     []string `json:"functions"`
	Holdout       *float64 `json:"holdout"`
	FitRows       int      `json:"fit_rows"`
	MaxComplexity int      `json:"max_complexity"`
	Decimal       string   `json:"decimal"`

	functions []formula.Op
}

func readOptions(p *project.Project) (options, error) {
	o := options{FitRows: 2000, MaxComplexity: 70}
	if err := p.DecodeCandidate(&o); err != nil {
		return o, err
	}
	switch e := p.Evaluator; {
	case e.Command != "" || e.Worker != "" || e.Builtin != "" || len(e.Stages) > 0 || e.Holdout != nil:
		return o, p.Problem("evaluator", "formulas are scored against their data by a built-in evaluator; remove this section")
	case strings.TrimSpace(o.Data) == "":
		return o, p.Problem("candidate.data", "is missing; name a CSV file")
	case strings.TrimSpace(o.Target) == "":
		return o, p.Problem("candidate.target", "is missing; name the column that the formula should predict")
	case o.Holdout != nil && (*o.Holdout < 0 || *o.Holdout > 0.9):
		return o, p.Problem("candidate.holdout", "must be a share of the rows from 0 to 0.9, not %v", *o.Holdout)
	case o.FitRows < leastRows:
		return o, p.Problem("candidate.fit_rows", "must be at least %d, not %d", leastRows, o.FitRows)
	case o.MaxComplexity < leastComplexity || o.MaxComplexity > mostComplexity:
		return o, p.Problem("candidate.max_complexity", "must be from %d to %d, not %d", leastComplexity, mostComplexity, o.MaxComplexity)
	case !slices.Contains([]string{"", ".", ","}, o.Decimal):
		return o, p.Problem("candidate.decimal", `must be "." or ",", not %q`, o.Decimal)
	}
	if o.Functions == nil {
		o.functions = formula.Functions
	}
	for _, name := range o.Functions {
		name = strings.ToLower(strings.TrimSpace(name))
		if at := slices.IndexFunc(formula.Functions, func(op formula.Op) bool { return op.String() == name }); at >= 0 {
			o.functions = append(o.functions, formula.Functions[at])
		} else if name != "sqrt" {
			return o, p.Problem("candidate.functions", "%q is not one of %s; arithmetic and powers need no listing", name, strings.Join(formula.FunctionNames(), ", "))
		}
	}
	return o, nil
}
