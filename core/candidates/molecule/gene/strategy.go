package gene

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// Dimensions is the length of a strategy vector: the scale of an edit, a weight for
// each operation, and the similarity to the parent to aim for.
const Dimensions = 11

const (
	mostGenes     = 3
	weightFloor   = 0.05
	farSimilarity = 0.40
)

// Plan is what a strategy vector asks of one edit.
type Plan struct {
	Genes      int // exactly this many
	Required   []Operation
	weights    []float64 // of the Operations
	Similarity float64   // only advice
}

// PlanFor draws the operation that a strategy vector requires.
func PlanFor(rng *rand.Rand, position []float64) Plan {
	plan := Plan{Genes: min(mostGenes, 1+int(mostGenes*position[0])), weights: position[1 : Dimensions-1], Similarity: position[Dimensions-1]}
	drawn := Operations[Weighted(rng, len(Operations), func(i int) float64 { return plan.Weight(Operations[i]) })]
	if plan.Required = []Operation{drawn}; drawn == AddAtom {
		plan.Required = append(plan.Required, AddBond)
	}
	if plan.Similarity <= farSimilarity && drawn != DetachFragment && drawn != SubstituteFragment {
		plan.Required = append(plan.Required, SubstituteFragment)
	}
	if plan.weights[0] > slices.Max(plan.weights[1:]) {
		plan.Genes = max(plan.Genes, 2)
	}
	plan.Genes = max(plan.Genes, len(plan.Required))
	return plan
}

// Weight says how much the plan favours an operation. It is never zero.
func (p Plan) Weight(operation Operation) float64 {
	return p.weights[slices.Index(Operations, operation)] + weightFloor
}

// Weighted draws an index below n in proportion to its weight, or -1 if none has any.
func Weighted(rng *rand.Rand, n int, weight func(int) float64) int {
	chosen, total := -1, 0.0
	for i := range n {
		w := weight(i)
		if total += w; w > 0 && rng.Float64()*total < w {
			chosen = i
		}
	}
	return chosen
}

// Missing lists the required operations that an edit lacks.
func (p Plan) Missing(edit Program) []Operation {
	return slices.DeleteFunc(slices.Clone(p.Required), func(wanted Operation) bool {
		return slices.ContainsFunc(edit, func(g Gene) bool { return g.Operation == wanted })
	})
}

// Check returns a Fault for an edit that does not follow the plan.
func (p Plan) Check(edit Program) error {
	if len(edit) != p.Genes || len(p.Missing(edit)) > 0 {
		return fault("STRATEGY_NOT_FOLLOWED", "give %s", p)
	}
	return nil
}

func (p Plan) String() string {
	return fmt.Sprintf("exactly %d new gene(s), which include the operation(s) %v", p.Genes, p.Required)
}

// Realized is the strategy vector that an edit really had.
func Realized(edit Program, similarity float64) []float64 {
	position := make([]float64, Dimensions)
	position[0], position[Dimensions-1] = min(1, float64(len(edit)-1)/(mostGenes-1)), similarity
	for _, g := range edit {
		position[1+slices.Index(Operations, g.Operation)] += 1 / float64(len(edit))
	}
	return position
}
