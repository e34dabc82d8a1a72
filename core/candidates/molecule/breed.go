package molecule

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/goccy/go-json"

	"cultivar/core/candidates"
	"cultivar/core/candidates/molecule/gene"
	"cultivar/core/candidates/molecule/mutate"
	"cultivar/core/candidates/molecule/picture"
	"cultivar/core/candidates/molecule/spectrum"
	"cultivar/core/candidates/molecule/worker"
)

const (
	crossings = 12 // pairs of cuts that are tried for one that makes a new molecule
	mostMoves = 3
)

// Genome is what the record keeps of a molecule besides its SMILES.
type Genome struct {
	Genes   gene.Program    `json:"genes"`
	Picture picture.Picture `json:"picture"`
	Aim     *Aim            `json:"aim,omitempty"` // only in the reference's
}

// Aim tells those who read a run's record what it was looking for, and how.
type Aim struct {
	Band   spectrum.Band `json:"band"`
	Goal   string        `json:"goal"`
	Method string        `json:"method"` // empty for the project's own evaluator
}

// ReadGenome returns an empty genome for an experiment that made no molecule.
func ReadGenome(encoded []byte) (genome Genome) {
	_ = json.Unmarshal(encoded, &genome) // express wrote it
	return genome
}

// commission is what an order comes to. It is the same for each attempt.
type commission struct {
	parent worker.Structure
	// start is the program to go on from, after any crossing, and made its molecule.
	start   gene.Program
	made    worker.Structure
	crossed bool
	mutate  bool
	plan    *gene.Plan // in a swarm, where a proposal holds only the new genes
}

func (k *Kind) inspect(ctx context.Context, program gene.Program) (worker.Structure, error) {
	return k.worker.Inspect(ctx, k.Reference, program)
}

func (k *Kind) commission(ctx context.Context, order candidates.Order) (c commission, err error) {
	rng := rand.New(rand.NewPCG(order.Seed, 0))
	c = commission{start: ReadGenome(order.Parent.Genome).Genes, mutate: true}
	if c.parent, err = k.inspect(ctx, c.start); err != nil {
		return c, err
	}
	if c.made = c.parent; order.Position != nil {
		c.plan = new(gene.PlanFor(rng, order.Position))
		return c, nil
	}
	for try := 0; order.Donor != nil && try < crossings && !c.crossed; try++ {
		child := gene.Cross(rng, c.start, ReadGenome(order.Donor.Genome).Genes)
		made, err := k.inspect(ctx, child)
		if fault := new(gene.Fault); err != nil && !errors.As(err, &fault) {
			return c, err
		} else if err == nil && len(child) > 0 && made.SMILES != c.parent.SMILES && made.SMILES != decode(order.Donor.Candidate) {
			// A crossing that was rejected as it stood can only be saved by a change.
			c.start, c.made, c.crossed, c.mutate = child, made, true, order.Mutate || order.Attempt > 1
		}
	}
	return c, nil
}

// rejecting turns a coded fault into something that is sent back to the proposer.
func rejecting(err error) error {
	if fault := new(gene.Fault); errors.As(err, &fault) {
		return candidates.Rejection(fault.Error())
	}
	return err
}

// Operate implements candidates.Breeder.
func (k *Kind) Operate(ctx context.Context, order candidates.Order) (json.RawMessage, error) {
	c, err := k.commission(ctx, order)
	program := c.start
	if err == nil && c.mutate {
		absorption, _ := spectrum.Wavelength(order.Parent.Metrics)
		nearest, _ := order.Parent.Metrics[spectrum.NearestSMILES].(string)
		program, err = mutate.Mutator{
			Rand: rand.New(rand.NewPCG(order.Seed, uint64(order.Attempt))), Inspect: k.inspect, Sketch: k.worker.Sketch,
			Moves:  min(order.Attempt, mostMoves), // what lies one move away may all have been tried
			Parent: c.parent.SMILES, Absorption: absorption, Band: k.Band, Known: cmp.Or(nearest, c.parent.SMILES),
		}.Mutate(ctx, c.start, c.plan)
	}
	if err != nil {
		return nil, rejecting(err)
	}
	if c.plan != nil {
		program = program[len(c.start):]
	}
	return json.Marshal(map[string]any{"genes": program})
}

// Express implements candidates.Breeder.
func (k *Kind) Express(ctx context.Context, order candidates.Order, proposal json.RawMessage) (candidates.Specimen, error) {
	child, err := k.express(ctx, order, proposal)
	return child, rejecting(err)
}

func (k *Kind) express(ctx context.Context, order candidates.Order, proposal json.RawMessage) (child candidates.Specimen, err error) {
	edit, err := gene.Parse(proposal)
	if err != nil {
		return child, err
	}
	c, err := k.commission(ctx, order)
	if err != nil {
		return child, err
	}
	program := edit
	if c.plan != nil {
		program = c.start.Then(edit)
	}
	child, err = k.specimen(ctx, program)
	switch fault := new(gene.Fault); {
	case errors.As(err, &fault) && c.plan != nil:
		fault.Gene = max(0, fault.Gene-len(c.start)) // as the proposer counts them
	case err != nil:
	case c.plan != nil:
		if err = c.plan.Check(edit); err == nil {
			child.Position = gene.Realized(edit, 1-k.Distance(string(order.Parent.Candidate), string(child.Candidate)))
		}
	case !c.mutate && decode(child.Candidate) != c.made.SMILES:
		err = &gene.Fault{Code: "MUTATION_NOT_DRAWN", Message: "this child is a crossing only; return its program unchanged"}
	}
	return child, err
}

func (k *Kind) specimen(ctx context.Context, program gene.Program) (s candidates.Specimen, err error) {
	blocks, err := program.Compile()
	if err != nil {
		return s, err
	}
	product, err := k.worker.Make(ctx, k.Reference, program)
	if err != nil {
		return s, err
	}
	s.Candidate = k.Encode(product.SMILES)
	k.fingerprints.Store(string(s.Candidate), product.Fingerprint)
	genome := Genome{Genes: slices.Concat(blocks...), Picture: product.Picture}
	if len(program) == 0 {
		genome.Aim = &Aim{k.Band, k.aim(), k.method()}
	}
	s.Genome, err = json.Marshal(genome)
	return s, err
}

// Founder implements candidates.Breeder. It is also where RDKit first reads the config.
func (k *Kind) Founder(ctx context.Context) (candidates.Specimen, error) {
	founder, err := k.specimen(ctx, nil)
	field := "smiles"
	if err == nil {
		_, err = k.worker.Sketch(ctx, k.Solvent)
		field = "solvent"
	}
	if fault := new(gene.Fault); errors.As(err, &fault) {
		fields := map[string]string{"INVALID_SMARTS": "protected_smarts", "INVALID_PROTECTED_ATOM": "protected_atoms"}
		return founder, k.project.Problem("candidate."+cmp.Or(fields[fault.Code], field), "%s", fault.Message)
	}
	return founder, err
}
