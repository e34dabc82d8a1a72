// Package mutate proposes edits as a chemist's rules of thumb would, with no model.
// It never consults the evaluator.
package mutate

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"cultivar/core/candidates/molecule/gene"
	"cultivar/core/candidates/molecule/spectrum"
	"cultivar/core/candidates/molecule/worker"
)

const (
	drafts    = 4  // valid edits, of which the most promising is proposed
	mostTries = 40 // at finding them
	fullReach = 80 // nm from the aim at which the strongest groups are favoured most
	gapOffset = 0.3
	leastGap  = 0.05 // below it there is no pi system, or an open shell in all but name
	likeness  = 200  // nm of miss that a whole unit of Tanimoto similarity is worth
)

var errStuck = &gene.Fault{Code: "NO_EDIT", Message: "the operators found no valid edit of this kind for the parent"}

// Mutator edits one parent.
type Mutator struct {
	Rand    *rand.Rand
	Inspect func(context.Context, gene.Program) (worker.Structure, error)
	Sketch  func(ctx context.Context, smiles string) (worker.Sketch, error)
	// Parent is a SMILES, and Absorption its wavelength in nm. Without that, edits are not steered.
	Parent     string
	Absorption float64
	Band       spectrum.Band
	// Known is the SMILES of a dye to stay like, since predictions are trusted only near measured ones.
	Known string
	// Moves is how many to make where there is no plan.
	Moves int
}

// draft is a valid program with what it makes.
type draft struct {
	program gene.Program
	worker.Structure
}

// Mutate returns a program with more moves, or with the genes that a plan asks for.
func (m Mutator) Mutate(ctx context.Context, program gene.Program, plan *gene.Plan) (gene.Program, error) {
	start, err := m.Inspect(ctx, program)
	if err != nil {
		return nil, err
	}
	var found []draft
	for try := 0; try < mostTries && len(found) < drafts; try++ {
		d, err := m.extend(ctx, draft{program, start}, plan)
		if fault := new(gene.Fault); err != nil && !errors.As(err, &fault) {
			return nil, err
		} else if err == nil && d.SMILES != start.SMILES && d.SMILES != m.Parent {
			found = append(found, d)
		}
	}
	if found == nil {
		return nil, errStuck
	}
	return m.choose(ctx, found)
}

func (m Mutator) aim() float64 { return (m.Band.Low + m.Band.High) / 2 }

// choose guesses where each draft absorbs, by scaling the parent's wavelength with the
// Hückel gaps. Of those well inside the band it takes the one most like the known dye.
func (m Mutator) choose(ctx context.Context, found []draft) (gene.Program, error) {
	parent, err := m.Sketch(ctx, m.Parent)
	if err != nil || m.Absorption == 0 || parent.Gap == 0 {
		return found[0].program, err
	}
	known, _ := m.Sketch(ctx, m.Known) // an evaluator's own metric may be no SMILES, and then nothing is like it
	best, least := found[0], math.Inf(1)
	for _, d := range found {
		sketch, err := m.Sketch(ctx, d.SMILES)
		if err != nil {
			return nil, err
		}
		guess := m.Absorption * (parent.Gap + gapOffset) / (sketch.Gap + gapOffset)
		miss := max(math.Abs(guess-m.aim()), (m.Band.High-m.Band.Low)/3) - likeness*sketch.Fingerprint.Similarity(known.Fingerprint)
		if sketch.Gap >= leastGap && miss < least {
			best, least = d, miss
		}
	}
	return best.program, nil
}

func (m Mutator) extend(ctx context.Context, d draft, plan *gene.Plan) (_ draft, err error) {
	inherited := len(d.program)
	for made := 0; plan == nil && made < m.Moves || plan != nil && len(d.program)-inherited < plan.Genes; made++ {
		block := m.draw(d, plan, d.program[inherited:])
		if block == nil {
			return d, errStuck
		}
		d.program = d.program.Then(block)
		if d.Structure, err = m.Inspect(ctx, d.program); err != nil {
			return d, err
		}
	}
	return d, nil
}

// draw makes one of the moves that the molecule has a place for, or returns nil.
func (m Mutator) draw(d draft, plan *gene.Plan, done gene.Program) gene.Program {
	drawer := &drawer{graph: newGraph(d.Structure), rng: m.Rand, symbol: d.program.FreeSymbol()}
	if m.Absorption > 0 {
		drawer.red = max(-1, min(1, (m.aim()-m.Absorption)/fullReach))
	}
	for left := slices.Clone(moves); ; {
		chosen := gene.Weighted(m.Rand, len(left), func(i int) float64 { return left[i].weightIn(plan, done) })
		if chosen < 0 {
			return nil
		}
		if block := left[chosen].draw(drawer); block != nil {
			return block
		}
		left = slices.Delete(left, chosen, chosen+1)
	}
}

// weightIn is zero for a move that would leave a plan no room for what it requires.
func (m move) weightIn(plan *gene.Plan, done gene.Program) float64 {
	if plan == nil {
		return m.weight
	}
	after := slices.Clone(done)
	for _, operation := range m.operations {
		after = append(after, gene.Gene{Operation: operation})
	}
	if len(after)+len(plan.Missing(after)) > plan.Genes {
		return 0
	}
	return math.Sqrt(m.weight) * plan.Weight(m.operations[0])
}
