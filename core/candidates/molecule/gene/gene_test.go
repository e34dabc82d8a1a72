package gene

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func compile(genes string) (Program, error) {
	program, err := Parse([]byte(`{"genes": [` + genes + `]}`))
	if err != nil {
		return nil, err
	}
	blocks, err := program.Compile()
	return slices.Concat(blocks...), err
}

func attach(anchor, smiles, symbol, block string) string {
	return fmt.Sprintf(`{"operation": "attach_fragment", "sites": {"anchor": %q}, "parameters": {"fragment_smiles": %q}, "symbol": %q, "block": %q}`, anchor, smiles, symbol, block)
}

func TestFaultsAreCoded(t *testing.T) {
	const addAtom = `{"operation": "add_atom", "symbol": "x", "parameters": {"atomic_number": 6}}`
	methyl := attach("seed.atom.0", "C", "x", "a")
	for _, c := range [][2]string{
		{"EMPTY_PROGRAM", ``},
		{"MALFORMED_PROGRAM", `3`},
		{"MALFORMED_PROGRAM at gene 1", `{"operation": "remove_atom", "site": "seed.atom.0"}`},
		{"UNKNOWN_OPERATION", `{"operation": "fold"}`},
		{"WRONG_ROLES", `{"operation": "remove_atom", "sites": {"bond": "seed.bond.0"}}`},
		{"WRONG_ROLES", `{"operation": "remove_atom"}`},
		{"UNKNOWN_PARAMETER", `{"operation": "remove_atom", "sites": {"atom": "seed.atom.0"}, "parameters": {"atom_id": "a0001"}}`},
		{"INVALID_PARAMETER", `{"operation": "add_atom", "symbol": "x"}`},
		{"INVALID_PARAMETER", `{"operation": "add_atom", "symbol": "x", "parameters": {"atomic_number": 26}}`},
		{"INVALID_PARAMETER", `{"operation": "add_atom", "symbol": "x", "parameters": {"atomic_number": 6, "formal_charge": 0.5}}`},
		{"INVALID_SYMBOL", `{"operation": "add_atom", "parameters": {"atomic_number": 6}}`},
		{"INVALID_SYMBOL", attach("seed.atom.0", "C", "1st", "")},
		{"INVALID_SYMBOL", `{"operation": "remove_atom", "sites": {"atom": "seed.atom.0"}, "symbol": "x"}`},
		{"DUPLICATE_SYMBOL at gene 2", methyl + "," + methyl},
		{"INVALID_SITE", attach("a0001", "C", "", "")},
		{"INVALID_SITE", attach("seed.atom.01", "C", "", "")},
		{"INVALID_SITE at gene 2", addAtom + "," + attach("output.x.atom.0", "C", "", "")},
		{"UNDECLARED_SYMBOL at gene 1", attach("output.x.atom.0", "C", "", "") + "," + methyl},
		{"WRONG_SITE_KIND", attach("seed.bond.0", "C", "", "")},
		{"WRONG_SITE_KIND at gene 2", methyl + "," + attach("output.x", "C", "", "")},
		{"BLOCK_NOT_CONTIGUOUS at gene 3", methyl + "," + attach("seed.atom.1", "C", "", "b") + "," + attach("seed.atom.2", "C", "", "a")},
		{"STEREOCHEMISTRY_ERROR", `{"operation": "change_bond", "sites": {"bond": "seed.bond.0"}, "parameters": {"bond_type": "SINGLE", "stereo": "STEREOE"}}`},
	} {
		if _, err := compile(c[1]); err == nil || !strings.HasPrefix(err.Error(), c[0]) {
			t.Errorf("%s: got %v, want %s", c[1], err, c[0])
		}
	}
}

// programs draws valid programs whose names clash, and whose blocks build on each other.
func programs(t *rapid.T, label string) (program Program) {
	anchors := []string{"seed.atom.0", "seed.atom.1"}
	for range rapid.IntRange(0, 5).Draw(t, label) {
		symbol := program.FreeSymbol()
		program = program.Then(Program{{
			Operation: AttachFragment, Symbol: symbol, Sites: Sites{"anchor": rapid.SampledFrom(anchors).Draw(t, "anchor")},
			Parameters: Parameters{"fragment_smiles": rapid.SampledFrom([]string{"C", "N"}).Draw(t, "fragment")},
		}})
		anchors = append(anchors, Output(symbol)+".atom.0")
	}
	return program
}

// chains spells each gene out down to the reference, which no renaming can change.
func chains(p Program) (all []string) {
	spelt := map[string]string{}
	for _, g := range p {
		symbol, rest := symbolOf(g.Sites["anchor"])
		spelt[g.Symbol] = fmt.Sprint(spelt[symbol], rest, g.Parameters["fragment_smiles"])
		all = append(all, spelt[g.Symbol])
	}
	return all
}

func TestCrossingAlwaysCompilesAndKeepsEachGenesMeaning(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		parent, donor := programs(t, "parent"), programs(t, "donor")
		before := donor.String()
		child := Cross(rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)), parent, donor)
		if _, err := child.Compile(); err != nil || donor.String() != before {
			t.Fatalf("%v in\n%v", err, child)
		}
		for _, chain := range chains(child) {
			if !slices.Contains(slices.Concat(chains(parent), chains(donor)), chain) {
				t.Fatalf("%s is in neither parent", chain)
			}
		}
	})
}

func TestCrossingCutsAtEveryBoundaryAndSharesAncestry(t *testing.T) {
	parent, _ := compile(attach("seed.atom.0", "C", "x", "a") + "," + attach("seed.atom.1", "N", "y", "b"))
	donor, _ := compile(attach("seed.atom.0", "C", "y", "b") + "," + attach("output.y.atom.0", "O", "x", "a"))
	seen, rng := map[string]bool{}, rand.New(rand.NewPCG(1, 0))
	for range 200 {
		fragments := ""
		for _, g := range Cross(rng, parent, donor) {
			fragments += g.Parameters["fragment_smiles"].(string)
		}
		seen[fragments] = true
	}
	if want := map[string]bool{"": true, "C": true, "CN": true, "CO": true, "CNO": true}; !reflect.DeepEqual(seen, want) {
		t.Errorf("got %v", seen)
	}
}

func TestPlans(t *testing.T) {
	vector := func(scale float64, favoured Operation, similarity float64) []float64 {
		position := make([]float64, Dimensions)
		position[0], position[1+slices.Index(Operations, favoured)], position[10] = scale, 1e9, similarity
		return position
	}
	for _, c := range []struct {
		position []float64
		genes    int
		required []Operation
	}{
		{vector(0, ReplaceAtom, 0.9), 1, []Operation{ReplaceAtom}},
		{vector(0.34, ReplaceAtom, 0.9), 2, []Operation{ReplaceAtom}},
		{vector(1, ReplaceAtom, 0.9), 3, []Operation{ReplaceAtom}},
		{vector(0, AddAtom, 0.9), 2, []Operation{AddAtom, AddBond}},
		{vector(0, AddAtom, 0.4), 3, []Operation{AddAtom, AddBond, SubstituteFragment}},
		{vector(0, DetachFragment, 0.1), 1, []Operation{DetachFragment}},
	} {
		if plan := PlanFor(rand.New(rand.NewPCG(1, 0)), c.position); plan.Genes != c.genes || !slices.Equal(plan.Required, c.required) {
			t.Errorf("%v: got %v", c.position, plan)
		}
	}
	edit := Program{{Operation: AddAtom}, {Operation: AddBond}}
	if got := Realized(edit, 0.7); !slices.Equal(got, []float64{0.5, 0.5, 0, 0, 0.5, 0, 0, 0, 0, 0, 0.7}) {
		t.Errorf("realized %v", got)
	}
	plan := Plan{Genes: 2, Required: []Operation{AddBond}}
	if plan.Check(edit) != nil || plan.Check(edit[1:]) == nil || plan.Check(Program{edit[0], edit[0]}) == nil {
		t.Error("a plan must hold an edit to its count and its operations")
	}
}

func FuzzCompile(f *testing.F) {
	f.Add(attach("seed.atom.0", "C", "x", "a") + "," + attach("output.x.atom.0", "C", "", "b"))
	f.Add(`{"operation": "change_bond", "sites": {"bond": "seed.bond.0"}, "parameters": {"bond_type": "DOUBLE", "stereo_atoms": ["seed.atom.0", "seed.atom.3"]}}`)
	f.Fuzz(func(t *testing.T, genes string) {
		program, err := compile(genes)
		if fault := new(Fault); err != nil && !errors.As(err, &fault) {
			t.Fatalf("%v has no code", err)
		}
		if _, err := Cross(rand.New(rand.NewPCG(1, 0)), program, program).Compile(); err != nil {
			t.Fatal(err)
		}
	})
}
