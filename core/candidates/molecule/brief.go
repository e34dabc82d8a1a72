package molecule

import (
	"context"
	_ "embed"
	"fmt"
	"strings"

	"github.com/goccy/go-json"

	"cultivar/core/candidates"
	"cultivar/core/candidates/molecule/gene"
	"cultivar/core/candidates/molecule/spectrum"
	"cultivar/core/candidates/molecule/worker"
)

//go:embed grammar.md
var grammar string

// landmarks are the words under which the wiki knows what a SMILES contains.
var landmarks = [][2]string{
	{"=O", "carbonyl sulfur"}, {"O=", "carbonyl sulfur"}, {"[B-]", "BODIPY meso nitrogen"}, {"N(C)C", "amino twist brightness"},
	{"C=C", "vinylene cyanine"}, {"[nH]", "bridging dimethylsilyl"}, {"C#N", "acceptor charge-transfer"},
}

// Query implements candidates.Breeder.
func (k *Kind) Query(parent candidates.Specimen) string {
	query := "red absorption wavelength conjugation donor acceptor"
	if nm, metric := spectrum.Wavelength(parent.Metrics); metric != "" && nm > k.Band.High {
		query = "blue shift shortens absorption wavelength conjugation"
	} else if nm >= k.Band.Low {
		query = "fluorescence quantum yield brightness extinction"
	}
	for _, landmark := range landmarks {
		if strings.Contains(decode(parent.Candidate), landmark[0]) {
			query += " " + landmark[1]
		}
	}
	return query
}

// Brief implements candidates.Breeder.
func (k *Kind) Brief(ctx context.Context, order candidates.Order) (string, json.RawMessage, error) {
	c, err := k.commission(ctx, order)
	if err != nil {
		return "", nil, rejecting(err)
	}
	var text strings.Builder
	fmt.Fprintf(&text, "Design a dye with %s; among those, the brighter the better.\n", k.aim())
	if k.Predictor == bundled && !k.Extrapolate {
		text.WriteString("It counts only if it resembles some measured dye, so do not pile groups on.\n")
	}
	fmt.Fprintf(&text, "\nThe reference is %s. The parent is %s.\n", k.SMILES, withWavelength(order.Parent))
	if order.Best != nil {
		fmt.Fprintf(&text, "The best that you know of is %s.\n", withWavelength(*order.Best))
	}
	if c.crossed {
		fmt.Fprintf(&text, "It has been crossed with %s.\n", withWavelength(*order.Donor))
	}
	if len(k.ProtectedAtoms) > 0 {
		fmt.Fprintf(&text, "Neither these seed atoms nor their bonds may change: %v.\n", k.ProtectedAtoms)
	}
	if len(k.ProtectedSMARTS) > 0 {
		fmt.Fprintf(&text, "These SMARTS must go on matching the same atoms: %s\n", strings.Join(k.ProtectedSMARTS, "  "))
	}
	genes, err := json.Marshal(map[string]any{"genes": append(gene.Program{}, c.start...)})
	fmt.Fprintf(&text, "\nThe program at hand:\n%s\nIt makes %s, whose sites are:\n%s\n%s\n%s\n", genes, c.made.SMILES, sites(c.made), grammar, c.request())
	text.WriteString("Your hypothesis is about the absorption wavelength, in nm, against the parent's: increase is a red shift. Change no file.")
	return text.String(), gene.Schema(), err
}

func (c commission) request() string {
	switch {
	case c.plan != nil:
		return fmt.Sprintf("Return only the genes to add to the program at hand: %s. Aim for a Tanimoto similarity to the parent near %.2f.", c.plan, c.plan.Similarity)
	case !c.mutate:
		return "Return the program at hand unchanged, and predict what the crossing does."
	}
	return "Return the complete program with one purposeful change: add, alter or drop a block."
}

func withWavelength(s candidates.Specimen) string {
	if nm, metric := spectrum.Wavelength(s.Metrics); metric != "" {
		return fmt.Sprintf("%s (%s = %.0f)", decode(s.Candidate), metric, nm)
	}
	return decode(s.Candidate)
}

func sites(s worker.Structure) string {
	var table strings.Builder
	for _, atom := range s.Atoms {
		fmt.Fprintf(&table, "%s %s, %d H", atom.Site, atom.Element, atom.Hydrogens)
		if atom.Charge != 0 {
			fmt.Fprintf(&table, ", charge %+d", atom.Charge)
		}
		if atom.Aromatic {
			table.WriteString(", aromatic")
		}
		table.WriteByte('\n')
	}
	for _, bond := range s.Bonds {
		fmt.Fprintf(&table, "%s: %s %c %s", bond.Site, s.Atoms[bond.Ends[0]].Site, "~-=#$"[min(bond.Order, 4)], s.Atoms[bond.Ends[1]].Site)
		if bond.Ring {
			table.WriteString(", in a ring")
		}
		table.WriteByte('\n')
	}
	return table.String()
}
