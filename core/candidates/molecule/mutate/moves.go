package mutate

import (
	"math/rand/v2"
	"slices"
	"strings"

	"cultivar/core/candidates/molecule/gene"
	"cultivar/core/candidates/molecule/worker"
)

// move is one thing that a chemist might try. Its draw returns nil if the molecule
// has no place for it.
type move struct {
	operations []gene.Operation // of its genes, in order
	weight     float64
	draw       func(*drawer) gene.Program
}

var moves = []move{
	{[]gene.Operation{gene.AttachFragment}, 10, (*drawer).attach},
	{[]gene.Operation{gene.SubstituteFragment}, 5, (*drawer).substitute},
	{[]gene.Operation{gene.DetachFragment}, 1, (*drawer).detach},
	{[]gene.Operation{gene.ReplaceAtom}, 3, (*drawer).replace},
	{[]gene.Operation{gene.RemoveAtom}, 0.5, (*drawer).trim},
	{[]gene.Operation{gene.ChangeBond}, 0.5, (*drawer).changeOrder},
	{[]gene.Operation{gene.AddBond}, 1, (*drawer).closeRing},
	{[]gene.Operation{gene.RemoveBond}, 0.3, (*drawer).openRing},
	{[]gene.Operation{gene.AddAtom, gene.AddBond}, 1, (*drawer).addAtom},
	{[]gene.Operation{gene.AttachFragment, gene.AddBond}, 2, (*drawer).fuseBenzene},
	{[]gene.Operation{gene.AddAtom, gene.AddBond, gene.AddBond}, 0.5, (*drawer).bridge},
	{[]gene.Operation{gene.ReplaceAtom, gene.AttachFragment, gene.AttachFragment}, 0.5, (*drawer).silylate},
}

// drawer draws moves on one structure.
type drawer struct {
	graph
	rng    *rand.Rand
	symbol string  // free for the move's first gene
	red    float64 // from -1, to move to the blue, to 1
}

func is(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

func (d *drawer) atom(weight func(int) float64) int {
	return gene.Weighted(d.rng, len(d.Atoms), weight)
}

func (d *drawer) bond(weight func(worker.Bond) float64) (worker.Bond, bool) {
	if i := gene.Weighted(d.rng, len(d.Bonds), func(i int) float64 { return weight(d.Bonds[i]) }); i >= 0 {
		return d.Bonds[i], true
	}
	return worker.Bond{}, false
}

// fragment favours groups whose reach suits the distance to the band. Heteroatoms
// take only carbon, and a molecule gets no second charge.
func (d *drawer) fragment(among []fragment, anchor int) string {
	charge := 0
	for _, atom := range d.Atoms {
		charge += atom.Charge
	}
	return among[gene.Weighted(d.rng, len(among), func(i int) float64 {
		f := among[i]
		onCarbon := strings.HasPrefix(strings.ToUpper(f.smiles), "C") && f.smiles != "Cl"
		cation := strings.Count(f.smiles, "+") > strings.Count(f.smiles, "-")
		if !onCarbon && !d.isCarbon(anchor) || cation && charge > 0 {
			return 0
		}
		return max(0.2, 1.5+d.red*(float64(f.reach)-1.2)*1.5)
	})].smiles
}

func (d *drawer) attachAt(anchor int, smiles string) gene.Gene {
	return gene.Gene{Operation: gene.AttachFragment, Sites: gene.Sites{"anchor": d.Atoms[anchor].Site}, Parameters: gene.Parameters{"fragment_smiles": smiles}}
}

func join(begin, end string) gene.Gene {
	return gene.Gene{Operation: gene.AddBond, Sites: gene.Sites{"begin": begin, "end": end}, Parameters: gene.Parameters{"bond_type": "SINGLE"}}
}

func (d *drawer) replaceAt(atom int, by element) gene.Gene {
	return gene.Gene{Operation: gene.ReplaceAtom, Sites: gene.Sites{"atom": d.Atoms[atom].Site}, Parameters: gene.Parameters{"atomic_number": by.number}}
}

func (d *drawer) newAtom(among []element) gene.Gene {
	return gene.Gene{Operation: gene.AddAtom, Symbol: d.symbol, Parameters: gene.Parameters{"atomic_number": among[d.rng.IntN(len(among))].number}}
}

func (d *drawer) attach() gene.Program {
	anchor := d.atom(d.openness)
	if anchor < 0 {
		return nil
	}
	return gene.Program{d.attachAt(anchor, d.fragment(substituents, anchor))}
}

// pendant draws a bond that holds a group to the larger part, whose atom it also returns.
func (d *drawer) pendant() (bond worker.Bond, kept int, found bool) {
	larger := func(bond worker.Bond) int { return bond.Ends[int(is(2*d.side(bond, bond.Ends[1]) > len(d.Atoms)))] }
	bond, found = d.bond(func(bond worker.Bond) float64 {
		if bond.Ring || bond.Order == 3 {
			return 0
		}
		kept := d.Atoms[larger(bond)]
		return is(kept.Charge == 0 && (kept.Element == "C" || kept.Element == "N" && bond.Order == 1)) * (0.15 + is(kept.Ring))
	})
	if !found {
		return bond, 0, false
	}
	return bond, larger(bond), true
}

func (d *drawer) detach() gene.Program {
	bond, kept, found := d.pendant()
	if !found {
		return nil
	}
	return gene.Program{{Operation: gene.DetachFragment, Sites: gene.Sites{"bond": bond.Site, "retained": d.Atoms[kept].Site}}}
}

func (d *drawer) substitute() gene.Program {
	bond, kept, found := d.pendant()
	if !found {
		return nil
	}
	parameters := gene.Parameters{"fragment_smiles": d.fragment(substituents, kept)}
	if bond.Order == 2 {
		parameters = gene.Parameters{"fragment_smiles": d.fragment(ylidenes, kept), "bond_type": "DOUBLE"}
	}
	return gene.Program{{Operation: gene.SubstituteFragment, Sites: gene.Sites{"bond": bond.Site, "retained": d.Atoms[kept].Site}, Parameters: parameters}}
}

// replace exchanges heteroatoms, as C=O for C=S, or puts nitrogen in a ring.
func (d *drawer) replace() gene.Program {
	by := skeletal[d.rng.IntN(len(skeletal))]
	atom := d.atom(func(i int) float64 {
		a := d.Atoms[i]
		fits := a.Element != by.symbol && a.Charge == 0 && d.valence(i) <= by.valence && d.amongCarbons(i)
		if d.isCarbon(i) {
			return is(fits && by == nitrogen && a.Ring) * 0.2
		}
		return is(fits && d.valence(i) > 1)
	})
	if atom < 0 {
		return nil
	}
	return gene.Program{d.replaceAt(atom, by)}
}

func (d *drawer) trim() gene.Program {
	atom := d.atom(func(i int) float64 {
		return is(len(d.bondsAt[i]) == 1 && d.Atoms[i].Charge == 0 && d.Atoms[across(d.bondsAt[i][0], i)].Charge == 0)
	})
	if atom < 0 {
		return nil
	}
	return gene.Program{{Operation: gene.RemoveAtom, Sites: gene.Sites{"atom": d.Atoms[atom].Site}}}
}

// changeOrder saturates or unsaturates a bond outside the aromatic rings.
func (d *drawer) changeOrder() gene.Program {
	canRise := func(bond worker.Bond) bool {
		return (bond.Order == 1 || !bond.Ring) && !slices.ContainsFunc(bond.Ends[:], func(end int) bool {
			return d.Atoms[end].Hydrogens == 0 || d.valence(end)-len(d.bondsAt[end]) >= bond.Order
		})
	}
	bond, found := d.bond(func(bond worker.Bond) float64 {
		a, b := d.Atoms[bond.Ends[0]], d.Atoms[bond.Ends[1]]
		return is((!a.Aromatic || !b.Aromatic) && a.Charge == 0 && b.Charge == 0) * (is(canRise(bond)) + 0.3*is(bond.Order > 1))
	})
	if !found {
		return nil
	}
	order := bond.Order - 1
	if canRise(bond) && bond.Order < 3 {
		order += 2
	}
	kind := []string{"SINGLE", "DOUBLE", "TRIPLE"}[order-1]
	return gene.Program{{Operation: gene.ChangeBond, Sites: gene.Sites{"bond": bond.Site}, Parameters: gene.Parameters{"bond_type": kind}}}
}

// ringEnds draws two atoms that a ring could join, with so many new atoms between them.
func (d *drawer) ringEnds(between int) (begin, end string, found bool) {
	from := d.atom(func(i int) float64 { return is(d.isCarbon(i) && len(d.closures(i, between)) > 0) * d.openness(i) })
	if from < 0 {
		return "", "", false
	}
	others := d.closures(from, between)
	return d.Atoms[from].Site, d.Atoms[others[d.rng.IntN(len(others))]].Site, true
}

func (d *drawer) closeRing() gene.Program {
	if begin, end, found := d.ringEnds(0); found {
		return gene.Program{join(begin, end)}
	}
	return nil
}

func (d *drawer) bridge() gene.Program {
	if begin, end, found := d.ringEnds(1); found {
		return gene.Program{d.newAtom(skeletal), join(begin, gene.Output(d.symbol)), join(gene.Output(d.symbol), end)}
	}
	return nil
}

// openRing cuts a ring beside a heteroatom, or where it is saturated.
func (d *drawer) openRing() gene.Program {
	bond, found := d.bond(func(bond worker.Bond) float64 {
		weak := slices.ContainsFunc(bond.Ends[:], func(end int) bool { return !d.isCarbon(end) || !d.unsaturated(end) })
		return is(bond.Ring && bond.Order == 1 && weak && d.Atoms[bond.Ends[0]].Charge == 0 && d.Atoms[bond.Ends[1]].Charge == 0)
	})
	if !found {
		return nil
	}
	return gene.Program{{Operation: gene.RemoveBond, Sites: gene.Sites{"bond": bond.Site}}}
}

func (d *drawer) addAtom() gene.Program {
	anchor := d.atom(func(i int) float64 { return is(d.isCarbon(i)) * d.openness(i) })
	if anchor < 0 {
		return nil
	}
	return gene.Program{d.newAtom(terminal), join(d.Atoms[anchor].Site, gene.Output(d.symbol))}
}

func (d *drawer) fuseBenzene() gene.Program {
	bond, found := d.bond(func(bond worker.Bond) float64 {
		return is(bond.Ring && !slices.ContainsFunc(bond.Ends[:], func(end int) bool {
			return !d.isCarbon(end) || !d.unsaturated(end) || d.Atoms[end].Hydrogens == 0
		}))
	})
	if !found {
		return nil
	}
	diene := d.attachAt(bond.Ends[0], "C=CC=C")
	diene.Symbol = d.symbol
	return gene.Program{diene, join(gene.Output(d.symbol)+".atom.3", d.Atoms[bond.Ends[1]].Site)}
}

// silylate puts dimethylsilyl in the place of a ring's bridging heteroatom.
func (d *drawer) silylate() gene.Program {
	atom := d.atom(func(i int) float64 {
		return is(d.Atoms[i].Ring && !d.isCarbon(i) && d.Atoms[i].Charge == 0 && d.valence(i) == 2 && d.amongCarbons(i))
	})
	if atom < 0 {
		return nil
	}
	return gene.Program{d.replaceAt(atom, silicon), d.attachAt(atom, "C"), d.attachAt(atom, "C")}
}
