package optimizers

import "slices"

// plainGA breeds each generation from the survivors of the last or, if async,
// lets each child take the place of one individual as it arrives.
type plainGA[C any] struct {
	*breeder[C]
	stock   stock[C]
	compete bool // children and parents compete for every place

	pool []individual[C] // scratch
	seen map[uint64]bool // scratch
}

func newPlainGA[C any](b *breeder[C], s Settings) *plainGA[C] {
	g := &plainGA[C]{breeder: b, compete: s.Replacement == ReplaceBest, seen: map[uint64]bool{}}
	g.stock.Islands = make([][]individual[C], b.islands)
	for _, founder := range b.founders {
		g.stock.Archive.offer(&founder, b.bins)
		for i := range g.stock.Islands {
			g.insert(i, &founder)
		}
	}
	return g
}

func (g *plainGA[C]) BatchSize() int {
	if g.compete || g.Generation == 0 {
		return g.islands * g.size
	}
	return g.islands * (g.size - g.elites)
}

func (g *plainGA[C]) Propose(p *Proposal[C]) bool {
	p.Island = p.Slot % g.islands
	if p.Generation == 0 || !g.breed(p, &g.stock) {
		origin := nobody[C]()
		if g.guided {
			origin = g.founder(p.Slot)
		}
		g.originate(p, &origin)
	}
	return true
}

func (g *plainGA[C]) Absorb(trials []trial[C]) {
	g.receive(trials, &g.stock)
	if g.async {
		g.insert(trials[0].Proposal.Island, &trials[0].Result)
	} else {
		for i := range g.stock.Islands {
			g.renew(i, trials)
		}
	}
	g.migrate(&g.stock)
}

// renew fills an island with the first different individuals in order of precedence.
func (g *plainGA[C]) renew(index int, trials []trial[C]) {
	parents := len(g.stock.Islands[index])
	g.pool = append(g.pool[:0], g.stock.Islands[index]...)
	for i := index; i < len(trials); i += g.islands {
		g.pool = append(g.pool, trials[i].Result)
	}
	order := g.precedence(parents)
	island := g.stock.Islands[index][:0]
	clear(g.seen)
	for _, at := range order {
		if one := &g.pool[at]; len(island) < g.size && !one.Score.Failed && !g.seen[one.Hash] {
			g.seen[one.Hash] = true
			island = append(island, *one)
		}
	}
	for i := 0; len(island) > 0 && len(island) < g.size; i++ {
		island = append(island, island[i])
	}
	g.stock.Islands[index] = island
}

// precedence orders the pool, which holds the parents and then their children.
func (g *plainGA[C]) precedence(parents int) []int {
	if g.compete {
		return ranking(g.pool)
	}
	old, young := ranking(g.pool[:parents]), ranking(g.pool[parents:])
	for i := range young {
		young[i] += parents
	}
	elites := min(g.elites, parents)
	return slices.Concat(old[:elites], young, old[elites:])
}

// insert gives a child the place of the worst or, under generational
// replacement, of the oldest that is not an elite.
func (g *plainGA[C]) insert(index int, child *individual[C]) {
	island := g.stock.Islands[index]
	if child.Score.Failed || holds(island, child.Hash) {
		return
	}
	if len(island) < g.size {
		g.stock.Islands[index] = append(island, *child)
		return
	}
	if !g.compete {
		oldest := slices.MinFunc(ranking(island)[g.elites:], func(i, j int) int { return island[i].Born - island[j].Born })
		island[oldest] = *child
		return
	}
	worst := &island[0]
	for i := range island {
		if worst.Score.Better(island[i].Score) {
			worst = &island[i]
		}
	}
	if !worst.Score.Better(child.Score) {
		*worst = *child
	}
}

func (g *plainGA[C]) Spread() float64      { return g.spreadOf(&g.stock) }
func (g *plainGA[C]) Describe(s *Snapshot) { g.describeStock(&g.stock, s) }
func (g *plainGA[C]) State() any           { return &g.stock }
