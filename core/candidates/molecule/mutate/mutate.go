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
	"cultivar/core/candidates/molecule/worker"
)

const (
	drafts      = 4  // valid edits, of which the most promising is proposed
	mostTries   = 40 // at finding them
	fullReach   = 80 // nm from the aim at which the strongest groups are favoured most
	gapOffset   = 0.3
	sizePenalty = 1.0 // nm for each atom, so that the smaller of two equal edits wins
)

var errStuck = &gene.Fault{Code: "NO_EDIT", Message: "the operators found no valid edit of this kind for the parent"}

// Mutator edits one parent.
type Mutator struct {
	Rand    *rand.Rand
	Inspect func(context.Context, gene.Program) (worker.Structure, error)
	// Absorption is the parent's and Aim the one wanted, in nm. Without the first, edits are not steered.
	Absorption, Aim float64
	// Moves is how many to make where there is no plan.
	Moves int
	// Parent is the molecule that Absorption belongs to.
	Parent worker.Structure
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
		} else if err == nil && d.SMILES != start.SMILES && d.SMILES != m.Parent.SMILES {
			found = append(found, d)
		}
	}
	if found == nil {
		return nil, errStuck
	}
	return slices.MinFunc(found, func(a, b draft) int { return int(math.Round(m.miss(a) - m.miss(b))) }).program, nil
}

// miss guesses how far from the aim a draft absorbs, by scaling the parent's
// wavelength with the Hückel gaps.
func (m Mutator) miss(d draft) float64 {
	if m.Absorption == 0 || m.Parent.Gap == 0 {
		return 0
	}
	if d.Gap < 0.05 { // no pi system, or an open shell in all but name
		return m.Aim
	}
	guess := m.Absorption * (m.Parent.Gap + gapOffset) / (d.Gap + gapOffset)
	return math.Abs(guess-m.Aim) + sizePenalty*float64(len(d.Atoms))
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
		drawer.red = max(-1, min(1, (m.Aim-m.Absorption)/fullReach))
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
