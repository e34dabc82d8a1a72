package optimizers

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
)

// Operators are what a GA needs to know about its candidates. None may alter its
// arguments, and C must survive encoding/gob: it has exported fields, or is a
// BinaryMarshaler.
type Operators[C any] interface {
	Random(rng *rand.Rand) C
	Cross(rng *rand.Rand, parent, donor C) C
	Mutate(rng *rand.Rand, parent C) C
	// Hash is equal for identical candidates, in every process.
	Hash(C) uint64
}

// Measurer may be implemented by Operators. Without it, a GA's diversity only
// tells identical candidates from different ones.
type Measurer[C any] interface {
	// Distance runs from 0, for identical candidates, to 1.
	Distance(a, b C) float64
}

// NewGA returns a genetic algorithm. Unless the settings say otherwise it has a
// population of 20, 2 elites, tournaments of 3, crossover 0.6, mutation 0.8 and
// generational replacement.
func NewGA[C any](s Settings, operators Operators[C]) (Strategy[C], error) {
	return newGA(s, operators, false)
}

func newGA[C any](s Settings, operators Operators[C], guided bool) (Strategy[C], error) {
	if err := s.Validate(); err != nil {
		return nil, err
	}
	size, islands := cmp.Or(s.Population, 20), max(1, s.Islands)
	b := &breeder[C]{
		driver:    newDriver[C](s, fmt.Sprintf("ga, population %d, islands %d, lifecycle %t, niches %q", size, islands, s.Lifecycle, s.Niches)),
		operators: operators, guided: guided, size: size, islands: islands,
		elites:     valueOr(s.Elites, min(2, size-1)),
		tournament: cmp.Or(s.Tournament, 3),
		crossover:  valueOr(s.Crossover, 0.6),
		mutation:   valueOr(s.Mutation, 0.8),
		interval:   cmp.Or(s.MigrateEvery, 5),
		migrants:   cmp.Or(s.Migrants, 1),
		bins:       cmp.Or(s.Bins, 8),
	}
	if b.elites >= size {
		return nil, refuse("elites", "must be fewer than the population of %d, not %d", size, b.elites)
	}
	if b.migrants > size {
		return nil, refuse("migrants", "must be at most the population of %d, not %d", size, b.migrants)
	}
	for i := range b.founders {
		b.identify(&b.founders[i])
	}
	if s.Lifecycle {
		b.method = newLifecycle(b, s)
	} else {
		b.method = newPlainGA(b, s)
	}
	return b.driver, nil
}

// breeder is the selection, variation and migration that both GAs share.
type breeder[C any] struct {
	*driver[C]
	operators           Operators[C]
	guided              bool // the caller makes the children
	size, islands       int
	elites, tournament  int
	crossover, mutation float64
	interval, migrants  int
	bins                int
	entrants            []int // scratch
}

// stock is what a GA breeds from.
type stock[C any] struct {
	Islands  [][]individual[C]
	Archive  archive[C]
	Absorbed int // since the last migration
}

const (
	archiveShare      = 0.5 // of the first parents, when there is an archive
	duplicateAttempts = 4
)

func (b *breeder[C]) identify(one *individual[C]) {
	if !one.Score.Failed {
		one.Hash = b.operators.Hash(one.Candidate)
	}
}

// originate proposes a child that owes nothing to the population.
func (b *breeder[C]) originate(p *Proposal[C], founder *individual[C]) {
	if b.guided || !founder.Score.Failed {
		b.vary(p, founder, nil, nil)
		return
	}
	p.Candidate, p.Operator = b.operators.Random(b.rng), "random"
}

// breed reports false if the island has nobody with a score.
func (b *breeder[C]) breed(p *Proposal[C], from *stock[C]) bool {
	island := from.Islands[p.Island]
	parent := b.choose(island, nil)
	if parent == nil {
		return false
	}
	if elites := from.Archive.Elites; len(elites) > 0 && b.rng.Float64() < archiveShare {
		parent = &elites[b.rng.IntN(len(elites))]
	}
	var donor *individual[C]
	if b.rng.Float64() < b.crossover {
		donor = b.choose(island, parent)
	}
	b.vary(p, parent, donor, island)
	return true
}

// choose holds a tournament, without replacement, among the scored individuals
// that differ from unlike. It returns nil if there are none.
func (b *breeder[C]) choose(island []individual[C], unlike *individual[C]) *individual[C] {
	var winner *individual[C]
	entered := b.entrants[:0]
	for len(entered) < b.tournament && len(island) > 0 {
		at, left := b.rng.IntN(len(island)), len(island)
		for ; left > 0; at, left = (at+1)%len(island), left-1 {
			one := &island[at]
			if !one.Score.Failed && (unlike == nil || one.Hash != unlike.Hash) && !slices.Contains(entered, at) {
				break
			}
		}
		if left == 0 {
			break
		}
		entered = append(entered, at)
		if winner == nil || island[at].Score.Better(winner.Score) {
			winner = &island[at]
		}
	}
	b.entrants = entered
	return winner
}

func (b *breeder[C]) vary(p *Proposal[C], parent, donor *individual[C], island []individual[C]) {
	p.Candidate = parent.Candidate
	p.Cross = donor != nil
	p.Mutate = donor == nil || b.rng.Float64() < b.mutation
	if p.Cross {
		p.Parents = refs(parent.Ref, donor.Ref)
	} else {
		p.Parents = refs(parent.Ref)
	}
	if !b.guided {
		b.apply(p, donor, island)
	}
	switch {
	case p.Cross && p.Mutate:
		p.Operator = "crossover+mutation"
	case p.Cross:
		p.Operator = "crossover"
	default:
		p.Operator = "mutation"
	}
}

func (b *breeder[C]) apply(p *Proposal[C], donor *individual[C], island []individual[C]) {
	if p.Cross {
		p.Candidate = b.operators.Cross(b.rng, p.Candidate, donor.Candidate)
	}
	if p.Mutate {
		p.Candidate = b.operators.Mutate(b.rng, p.Candidate)
	}
	for range duplicateAttempts {
		if b.mutation == 0 || !holds(island, b.operators.Hash(p.Candidate)) {
			return
		}
		p.Candidate, p.Mutate = b.operators.Mutate(b.rng, p.Candidate), true
	}
}

func holds[C any](island []individual[C], hash uint64) bool {
	for i := range island {
		if island[i].Hash == hash && !island[i].Score.Failed {
			return true
		}
	}
	return false
}

// ranking returns the places of an island from best to worst. Ties go to the
// younger, which lets a population drift across a plateau.
func ranking[C any](island []individual[C]) []int {
	order := make([]int, len(island))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int {
		if c := compareScores(island[i].Score, island[j].Score); c != 0 {
			return c
		}
		return cmp.Or(island[j].Born-island[i].Born, i-j)
	})
	return order
}

// receive files the children in the archive.
func (b *breeder[C]) receive(trials []trial[C], into *stock[C]) {
	for i := range trials {
		b.identify(&trials[i].Result)
		into.Archive.offer(&trials[i].Result, b.bins)
	}
	into.Absorbed += len(trials)
}

// migrate, when it is due, copies each island's best over the worst of the next.
func (b *breeder[C]) migrate(s *stock[C]) {
	if b.islands == 1 || s.Absorbed < b.interval*b.method.BatchSize() {
		return
	}
	s.Absorbed = 0
	leaving := make([][]individual[C], b.islands)
	for i, island := range s.Islands {
		for _, at := range ranking(island)[:min(b.migrants, len(island))] {
			leaving[i] = append(leaving[i], island[at])
		}
	}
	for i, migrants := range leaving {
		island := s.Islands[(i+1)%b.islands]
		order := ranking(island)
		for _, migrant := range migrants {
			if len(order) == 0 || holds(island, migrant.Hash) {
				continue
			}
			if worst := &island[order[len(order)-1]]; migrant.Score.Better(worst.Score) {
				*worst, order = migrant, order[:len(order)-1]
			}
		}
	}
}

func (b *breeder[C]) spreadOf(s *stock[C]) float64 {
	var all []*individual[C]
	for _, island := range s.Islands {
		for i := range island {
			if !island[i].Score.Failed {
				all = append(all, &island[i])
			}
		}
	}
	measurer, measured := b.operators.(Measurer[C])
	return spread(len(all), func(i, j int) float64 {
		switch {
		case measured:
			return measurer.Distance(all[i].Candidate, all[j].Candidate)
		case all[i].Hash == all[j].Hash:
			return 0
		}
		return 1
	})
}

func (b *breeder[C]) describeStock(from *stock[C], s *Snapshot) {
	s.Population = make([]Ref, b.islands*b.size)
	for i, island := range from.Islands {
		for j := range island {
			s.Population[j*b.islands+i] = island[j].Ref
		}
	}
	s.Archive = from.Archive.cells(b.bins)
}
