package spectrum

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"cultivar/core/candidates/molecule/gene"
	"cultivar/core/candidates/molecule/worker"
	"cultivar/core/evaluate"
)

// Method predicts a molecule's spectrum and scores it. Its errors are as an evaluator's.
type Method interface {
	Score(ctx context.Context, smiles string) (evaluate.Result, error)
}

// Bundled is the predictor that is trained at set-up.
type Bundled struct {
	Worker  *worker.Worker
	Model   string // its file
	Band    Band
	Solvent string
	// Extrapolate lets a prediction that is out of the domain be a hit.
	Extrapolate bool
}

// Score implements Method.
func (b Bundled) Score(ctx context.Context, smiles string) (evaluate.Result, error) {
	p, err := b.Worker.Predict(ctx, b.Model, smiles, b.Solvent)
	if fault := new(gene.Fault); errors.As(err, &fault) {
		return evaluate.Result{Cause: evaluate.CauseRejected, Error: fault.Error()}, nil
	} else if err != nil {
		return evaluate.Result{}, err
	}
	absorption := p.Values["absorption_nm"]
	result := b.Band.Reward(absorption[1], p.Values["plqy"][1], math.Pow(10, p.Values["log_epsilon"][1]), p.Doubt == "" || b.Extrapolate)
	result.Metrics = map[string]any{
		InDomain: p.Doubt == "", Synthesizability: p.Synthesizability,
		NearestSMILES: p.Nearest.SMILES, NearestSimilarity: p.Nearest.Similarity, NearestAbsorption: p.Nearest.Absorption,
		NearestSolvent: p.Nearest.Solvent, NearestSource: strings.TrimPrefix(p.Nearest.Source, "DOI: "),
	}
	for name, values := range p.Values {
		name = "predicted_" + name
		result.Metrics[name+Low], result.Metrics[name], result.Metrics[name+High] = values[0], values[1], values[2]
	}
	if p.Doubt != "" {
		result.Feedback = fmt.Sprintf("The prediction is out of the model's domain: %s.", p.Doubt)
		if !b.Extrapolate {
			result.Feedback += " It cannot count as a hit."
		}
	}
	return result, nil
}
