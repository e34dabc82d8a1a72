package gene

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
)

// names hands out symbols, or block names, that a program does not use.
type names map[string]bool

func (p Program) names() (symbols, blocks names) {
	symbols, blocks = names{}, names{}
	for _, g := range p {
		symbols[g.Symbol], blocks[g.Block] = true, true
	}
	return symbols, blocks
}

// claim returns wanted if that is free, and otherwise the stem with a number.
func (n names) claim(wanted, stem string) string {
	for i := 1; wanted == "" || n[wanted]; i++ {
		wanted = stem + strconv.Itoa(i)
	}
	n[wanted] = true
	return wanted
}

// named gives a symbol to each gene that makes something, so that descendants can edit it.
func (p Program) named() Program {
	symbols, _ := p.names()
	p = slices.Clone(p)
	for i, g := range p {
		if g.Symbol == "" && rules[g.Operation].makes != "" {
			p[i].Symbol = symbols.claim("", "g")
		}
	}
	return p
}

// FreeSymbol returns a symbol that the program does not declare.
func (p Program) FreeSymbol() string {
	symbols, _ := p.names()
	return symbols.claim("", "g")
}

// Then returns the program followed by more genes, whose blocks stay their own.
func (p Program) Then(more Program) Program {
	_, blocks := p.names()
	p = slices.Clone(p)
	for _, block := range more.Blocks() {
		name := blocks.claim(block[0].Block, "b")
		for _, g := range block {
			g.Block = name
			p = append(p, g)
		}
	}
	return p.named()
}

// renamed returns the gene with the symbols that it uses changed.
func (g Gene) renamed(to map[string]string) Gene {
	rename := func(site string) string {
		if symbol, rest := symbolOf(site); to[symbol] != "" {
			return Output(to[symbol]) + rest
		}
		return site
	}
	g.Sites = maps.Clone(g.Sites)
	for role, site := range g.Sites {
		g.Sites[role] = rename(site)
	}
	if sites := g.stereoSites(); sites != nil {
		g.Parameters = maps.Clone(g.Parameters)
		g.Parameters[stereoAtoms] = []any{rename(sites[0]), rename(sites[1])}
	}
	return g
}

// Cross joins a prefix of one compiled program to a suffix of another, each cut at a
// block's boundary drawn at random, ends included.
func Cross(rng *rand.Rand, parent, donor Program) Program {
	head, tail := parent.Blocks(), donor.Blocks()
	head = head[:rng.IntN(len(head)+1)]
	child, to := slices.Concat(head...), map[string]string{}
	for _, block := range withPrerequisites(tail, rng.IntN(len(tail)+1)) {
		// What both inherited from one ancestor is not done twice.
		if slices.ContainsFunc(head, func(own Program) bool { return adopt(own, block, to) }) {
			continue
		}
		symbols, _ := child.names()
		moved := make(Program, len(block))
		for i, g := range block {
			if moved[i] = g.renamed(to); g.Symbol != "" {
				to[g.Symbol] = symbols.claim(g.Symbol, "g")
				moved[i].Symbol = to[g.Symbol]
			}
		}
		child = child.Then(moved)
	}
	return child
}

// withPrerequisites returns the blocks from a cut on, behind those that make what they edit.
func withPrerequisites(blocks []Program, cut int) (kept []Program) {
	needed := names{}
	for i, block := range slices.Backward(blocks) {
		if i < cut && !slices.ContainsFunc(block, func(g Gene) bool { return g.Symbol != "" && needed[g.Symbol] }) {
			continue
		}
		for _, g := range block {
			for _, site := range slices.AppendSeq(g.stereoSites(), maps.Values(g.Sites)) {
				symbol, _ := symbolOf(site)
				needed[symbol] = true
			}
		}
		kept = append(kept, block)
	}
	slices.Reverse(kept)
	return kept
}

// adopt reports whether two blocks differ only in names, and if so adds those to the renaming.
func adopt(own, foreign Program, to map[string]string) bool {
	trial := maps.Clone(to)
	same := slices.EqualFunc(own, foreign, func(a, b Gene) bool {
		trial[b.Symbol] = a.Symbol
		delete(trial, "")
		b = b.renamed(trial)
		b.Symbol = a.Symbol
		return a.String() == b.String()
	})
	if same {
		maps.Copy(to, trial)
	}
	return same
}
