package mutate

import (
	"slices"

	"cultivar/core/candidates/molecule/worker"
)

// graph answers questions about a structure's atoms, by their indices.
type graph struct {
	worker.Structure
	bondsAt [][]worker.Bond
}

func newGraph(s worker.Structure) graph {
	g := graph{s, make([][]worker.Bond, len(s.Atoms))}
	for _, bond := range s.Bonds {
		for _, end := range bond.Ends {
			g.bondsAt[end] = append(g.bondsAt[end], bond)
		}
	}
	return g
}

func across(bond worker.Bond, atom int) int { return bond.Ends[0] + bond.Ends[1] - atom }

func (g graph) valence(atom int) (sum int) {
	for _, bond := range g.bondsAt[atom] {
		sum += bond.Order
	}
	return sum
}

func (g graph) isCarbon(atom int) bool { return g.Atoms[atom].Element == "C" }

func (g graph) unsaturated(atom int) bool {
	return g.Atoms[atom].Aromatic || g.valence(atom) > len(g.bondsAt[atom])
}

func (g graph) beside(atom int, test func(int) bool) bool {
	return slices.ContainsFunc(g.bondsAt[atom], func(bond worker.Bond) bool { return test(across(bond, atom)) })
}

// amongCarbons is true where a heteroatom would not be bonded to another.
func (g graph) amongCarbons(atom int) bool {
	return !g.beside(atom, func(other int) bool { return !g.isCarbon(other) })
}

// openness weighs an atom as a place for a substituent: it needs a hydrogen to give
// up, and counts most in the pi system and away from other substituents.
func (g graph) openness(atom int) float64 {
	crowded := g.beside(atom, func(other int) bool {
		return slices.ContainsFunc(g.bondsAt[other], func(bond worker.Bond) bool { return !bond.Ring && across(bond, other) != atom })
	})
	switch a := g.Atoms[atom]; {
	case a.Hydrogens == 0 || a.Charge != 0:
		return 0
	case g.unsaturated(atom) && a.Ring && !crowded:
		return 1
	case g.unsaturated(atom) || a.Element == "N":
		return 0.4
	}
	return 0.02
}

// side counts the atoms reached from one end of a bond without crossing it.
func (g graph) side(bond worker.Bond, from int) int {
	seen := map[int]bool{from: true, across(bond, from): true}
	for queue := []int{from}; len(queue) > 0; queue = queue[1:] {
		for _, next := range g.bondsAt[queue[0]] {
			if other := across(next, queue[0]); !seen[other] {
				seen[other], queue = true, append(queue, other)
			}
		}
	}
	return len(seen) - 1
}

// closures returns the atoms that a bond from this one would join in an unstrained ring
// of five or six, given how many new atoms go between.
func (g graph) closures(from, between int) (atoms []int) {
	type walk struct {
		atom, size int
		byRing     bool
	}
	seen := map[int]bool{from: true}
	for queue := []walk{{from, 1 + between, false}}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if (at.size == 5 || at.size == 6) && g.Atoms[at.atom].Hydrogens > 0 {
			atoms = append(atoms, at.atom)
		}
		for _, bond := range g.bondsAt[at.atom] {
			// Two ring bonds in a row, like a triple bond, point the ends away from each other.
			if next := across(bond, at.atom); !seen[next] && bond.Order < 3 && (!bond.Ring || !at.byRing) {
				seen[next], queue = true, append(queue, walk{next, at.size + 1, bond.Ring})
			}
		}
	}
	return atoms
}
