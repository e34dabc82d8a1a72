//go:build integration

package molecule_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cultivar/core/candidates"
	"cultivar/core/candidates/molecule"
	"cultivar/core/candidates/molecule/gene"
	"cultivar/core/candidates/molecule/spectrum"
	"cultivar/core/candidates/molecule/worker"
	"cultivar/core/coretest"
)

func interpreter(t testing.TB) string {
	path, _ := filepath.Abs("../../../.tools/chemistry/bin/python")
	if _, err := os.Stat(path); err != nil {
		t.Fatal("run .ci/install/chemistry.sh first")
	}
	return path
}

// newProject has RDKit. more is empty, or further fields of the config behind a comma.
func newProject(t testing.TB, fields, more string, files ...coretest.Files) *coretest.Project {
	t.Helper()
	return coretest.New(t, fmt.Sprintf(`%s, "python": {"interpreter": %q}%s`, candidate(fields), interpreter(t), more), files...)
}

// program reads genes written as "operation role=site parameter=JSON as=symbol", with ";"
// between genes and "|" between blocks.
func program(t *testing.T, text string) gene.Program {
	var genes []string
	for block, part := range strings.Split(text, "|") {
		for line := range strings.SplitSeq(part, ";") {
			words := strings.Fields(line)
			var sites, parameters []string
			symbol := ""
			for _, word := range words[1:] {
				switch name, value, _ := strings.Cut(word, "="); {
				case name == "as":
					symbol = value
				case strings.HasPrefix(value, "seed.") || strings.HasPrefix(value, "output."):
					sites = append(sites, fmt.Sprintf("%q: %q", name, value))
				default:
					parameters = append(parameters, fmt.Sprintf("%q: %s", name, value))
				}
			}
			genes = append(genes, fmt.Sprintf(`{"operation": %q, "sites": {%s}, "parameters": {%s}, "symbol": %q, "block": "b%d"}`,
				words[0], strings.Join(sites, ","), strings.Join(parameters, ","), symbol, block))
		}
	}
	parsed, err := gene.Parse([]byte(`{"genes": [` + strings.Join(genes, ",") + `]}`))
	coretest.Must(t, err)
	return parsed
}

const (
	single   = ` bond_type="SINGLE"`
	aromatic = ` bond_type="AROMATIC"`
)

// edits holds a reference, a program, and the SMILES or the fault that comes of it.
var edits = [][3]string{
	{"CCO", `replace_atom atom=seed.atom.2 atomic_number=16`, "CCS"},
	{"CCO", `remove_atom atom=seed.atom.2`, "CC"},
	{"CCO", `substitute_fragment bond=seed.bond.1 retained=seed.atom.1 fragment_smiles="N"`, "CCN"},
	{"CCO", `add_atom atomic_number=9 as=f; add_bond begin=seed.atom.0 end=output.f` + single, "OCCF"},
	{"CCO", `add_bond begin=seed.atom.0 end=seed.atom.2` + single, "C1CO1"},
	{"C1CO1", `remove_bond bond=seed.bond.0`, "COC"},
	{"CCO", `change_bond bond=seed.bond.1 bond_type="DOUBLE"`, "CC=O"},
	{"CCO", `attach_fragment anchor=seed.atom.2 fragment_smiles="CC=O" fragment_anchor=1`, "CCOC(C)=O"},
	{"CCO", `detach_fragment bond=seed.bond.0 retained=seed.atom.1`, "CO"},
	{"CCO", `remove_atom atom=seed.atom.0 | replace_atom atom=seed.atom.2 atomic_number=7`, "CN"},
	{"CCO", `replace_atom atom=seed.atom.2 atomic_number=8 formal_charge=-1 isotope=18`, "CC[18O-]"},
	{"CC[O-]", `replace_atom atom=seed.atom.2 atomic_number=16`, "CC[S-]"},
	{"CCO", `add_atom atomic_number=1 as=h; add_bond begin=seed.atom.2 end=output.h` + single, "CCO"},
	{"C", `attach_fragment anchor=seed.atom.0 fragment_smiles="CC" as=e | change_bond bond=output.e.bond.0 bond_type="DOUBLE" | replace_atom atom=output.e.atom.1 atomic_number=8`, "CC=O"},
	{"c1ccccc1", `attach_fragment anchor=seed.atom.0 fragment_smiles="C=CC=C" as=d; add_bond begin=output.d.atom.3 end=seed.atom.1` + single, "c1ccc2ccccc2c1"},
	{"c1ccccc1", `replace_atom atom=seed.atom.3 atomic_number=7`, "c1ccncc1"},
	{"c1cc[nH]c1", `attach_fragment anchor=seed.atom.3 fragment_smiles="C"`, "Cn1cccc1"},
	{"Cn1cccc1", `remove_atom atom=seed.atom.0`, "c1cc[nH]c1"},
	{"CCCCO", `change_bond bond=seed.bond.0` + aromatic + `; change_bond bond=seed.bond.1` + aromatic + `; change_bond bond=seed.bond.2` + aromatic +
		`; change_bond bond=seed.bond.3` + aromatic + `; add_bond begin=seed.atom.0 end=seed.atom.4` + aromatic, "c1ccoc1"},
	{acridone, `replace_atom atom=seed.atom.0 atomic_number=16`, "S=c1c2ccccc2[nH]c2ccccc12"},

	{"CCCC", `change_bond bond=seed.bond.1 bond_type="DOUBLE" stereo="STEREOE"`, "C/C=C/C"},
	{"CCCC", `change_bond bond=seed.bond.1 bond_type="DOUBLE" stereo="STEREOCIS" stereo_atoms=["seed.atom.3","seed.atom.0"]`, `C/C=C\C`},
	{`C/C=C\CO`, `replace_atom atom=seed.atom.4 atomic_number=7`, `C/C=C\CN`},
	{`C/C=C\O`, `substitute_fragment bond=seed.bond.2 retained=seed.atom.2 fragment_smiles="F"`, `C/C=C\F`},
	{`C/C=C(\O)Cl`, `substitute_fragment bond=seed.bond.2 retained=seed.atom.2 fragment_smiles="I"`, `C/C=C(\I)Cl`},
	{`C/C=C(\O)Cl`, `remove_atom atom=seed.atom.4`, `C/C=C\O`},
	{`C/C=C(\O)Cl`, `remove_atom atom=seed.atom.3`, `C/C=C/Cl`},
	{"O", `attach_fragment anchor=seed.atom.0 fragment_smiles="C/C=C\\C"`, `C/C=C\CO`},
	{"F[C@H](Cl)Br", `substitute_fragment bond=seed.bond.1 retained=seed.atom.1 fragment_smiles="I"`, "F[C@H](I)Br"},
	{"F[C@](C)(Cl)Br", `substitute_fragment bond=seed.bond.0 retained=seed.atom.1 fragment_smiles="I"`, "I[C@](C)(Cl)Br"},
	{"F[C@H](Cl)Br", `attach_fragment anchor=seed.atom.1 fragment_smiles="C"`, "F[C@](C)(Cl)Br"},

	{"CCO", `remove_atom atom=seed.atom.1`, "DISCONNECTED_PRODUCT"},
	{"CCO", `add_atom atomic_number=9 as=f | add_bond begin=seed.atom.0 end=output.f` + single, "DISCONNECTED_PRODUCT at gene 1"},
	{"CCO", `attach_fragment anchor=seed.atom.0 fragment_smiles="C.O"`, "DISCONNECTED_PRODUCT"},
	{"CCO", `change_bond bond=seed.bond.1 bond_type="TRIPLE"`, "ATOM_VALENCE_ERROR"},
	{"CN=O", `attach_fragment anchor=seed.atom.1 fragment_smiles="O" bond_type="DOUBLE"`, "ATOM_VALENCE_ERROR"},
	{"CCO", `change_bond bond=seed.bond.0` + aromatic, "AROMATICITY_ERROR"},
	{"CCO", `replace_atom atom=seed.atom.2 atomic_number=8 no_implicit=true`, "CLOSED_SHELL_REQUIRED"},
	{"CCO", `replace_atom atom=seed.atom.1 atomic_number=6 chiral_tag="CHI_TETRAHEDRAL_CW"`, "STEREOCHEMISTRY_ERROR"},
	{"CCO", `change_bond bond=seed.bond.1 bond_type="DOUBLE" stereo="STEREOE"`, "STEREOCHEMISTRY_ERROR"},
	{"CCO", `remove_atom atom=seed.atom.2 | remove_atom atom=seed.atom.2`, "MISSING_SITE at gene 2"},
	{"CCO", `remove_bond bond=seed.bond.7`, "MISSING_SITE"},
	{"CCO", `add_bond begin=seed.atom.0 end=seed.atom.0` + single, "SELF_BOND"},
	{"CCO", `add_bond begin=seed.atom.0 end=seed.atom.1` + single, "DUPLICATE_BOND"},
	{"C1CO1", `detach_fragment bond=seed.bond.0 retained=seed.atom.0`, "NOT_A_BRIDGE"},
	{"CCO", `detach_fragment bond=seed.bond.0 retained=seed.atom.2`, "INVALID_SITE"},
	{"CCO", `attach_fragment anchor=seed.atom.0 fragment_smiles="*C"`, "INVALID_FRAGMENT"},
	{"CCO", `attach_fragment anchor=seed.atom.0 fragment_smiles="C("`, "INVALID_FRAGMENT"},
	{"CCO", `attach_fragment anchor=seed.atom.0 fragment_smiles="C" fragment_anchor=1`, "INVALID_FRAGMENT"},
}

func TestIntegrationEdits(t *testing.T) {
	w := worker.New(newProject(t, `"smiles": "C"`, "").Project)
	defer w.Close()
	check := func(reference worker.Reference, text, want string) {
		product, err := w.Make(t.Context(), reference, program(t, text))
		if wanted, invalid := w.Make(t.Context(), worker.Reference{SMILES: want}, nil); invalid == nil && product.SMILES != wanted.SMILES ||
			invalid != nil && (err == nil || !strings.HasPrefix(err.Error(), want)) {
			t.Errorf("%s on %s: got %s, %v; want %s", text, reference.SMILES, product.SMILES, err, want)
		}
	}
	for _, c := range edits {
		check(worker.Reference{SMILES: c[0]}, c[1], c[2])
	}
	guarded := worker.Reference{SMILES: "NCCC=O", ProtectedAtoms: []int{0}, ProtectedSMARTS: []string{"C=O"}}
	check(guarded, `attach_fragment anchor=seed.atom.0 fragment_smiles="C"`, "PROTECTED_ATOM")
	check(guarded, `detach_fragment bond=seed.bond.1 retained=seed.atom.2`, "PROTECTED_ATOM")
	check(guarded, `replace_atom atom=seed.atom.4 atomic_number=16; attach_fragment anchor=seed.atom.2 fragment_smiles="C=O"`, "PROTECTED_SUBSTRUCTURE")
	check(guarded, `attach_fragment anchor=seed.atom.3 fragment_smiles="C"`, "NCCC(C)=O")
	check(worker.Reference{SMILES: "O"}, `attach_fragment anchor=seed.atom.0 fragment_smiles="`+strings.Repeat("C", 400)+`"`, strings.Repeat("C", 400)+"O")
}

func TestIntegrationRDKitNamesTheFaultyField(t *testing.T) {
	for fields, want := range map[string]string{
		`"smiles": "c1cccc1"`:                           "candidate.smiles",
		`"smiles": "CC[NH3+].[Cl-]"`:                    "counter-ion",
		`"smiles": "CCO", "solvent": "C1CC"`:            "candidate.solvent",
		`"smiles": "CCO", "protected_atoms": [3]`:       "candidate.protected_atoms",
		`"smiles": "CCO", "protected_smarts": ["C=O"]`:  "matches nothing",
		`"smiles": "CCO", "protected_smarts": ["[C;("]`: "candidate.protected_smarts",
	} {
		_, err := open(t, newProject(t, fields, "")).Founder(t.Context())
		contains(t, fmt.Sprint(err), want)
	}
}

func TestIntegrationOperatorsFollowEveryStrategy(t *testing.T) {
	kind := open(t, newProject(t, `"smiles": "CCCc1ccc2c(c1)c(=O)c1cc(C=Cc3ccccc3)ccc1[nH]2"`, ""))
	parent, err := kind.Founder(t.Context())
	coretest.Must(t, err)
	parent.Metrics = map[string]any{spectrum.Absorption: 400.0}
	rng := rand.New(rand.NewPCG(1, 0))
	for i := range 3 * len(gene.Operations) {
		position := make([]float64, gene.Dimensions)
		position[0], position[1+i/3], position[10] = float64(i%3)/2, 1e9, rng.Float64()
		order := candidates.Order{Parent: parent, Position: position, Seed: rng.Uint64(), Attempt: 1}
		proposal, err := kind.Operate(t.Context(), order)
		coretest.Must(t, err)
		child, err := kind.Express(t.Context(), order, proposal)
		coretest.Must(t, err)
		if genome := molecule.ReadGenome(child.Genome); child.Position[1+i/3] == 0 || child.Position[10] >= 1 || len(genome.Picture.Atoms) == 0 {
			t.Errorf("asked for %s, and got %v at %v", gene.Operations[i/3], genome.Genes, child.Position)
		}
		_, err = kind.Express(t.Context(), order, []byte(`{"genes": [{"operation": "remove_bond", "sites": {"bond": "seed.bond.2"}}]}`))
		if _, rejected := err.(candidates.Rejection); !rejected { //nolint:errorlint // it must be sent back as it is
			t.Errorf("got %v", err)
		}
	}
}
