package molecule_test

import (
	"math"
	"os"
	"strings"
	"testing"

	"cultivar/agents/wiki"
	"cultivar/core"
	"cultivar/core/candidates"
	"cultivar/core/candidates/molecule"
	"cultivar/core/candidates/molecule/spectrum"
	"cultivar/core/coretest"
)

const acridone = "O=c1c2ccccc2[nH]c2ccccc12"

// givenData is the variable as the tests found it. They name their data themselves.
var givenData = os.Getenv(spectrum.DataVariable)

func TestMain(m *testing.M) {
	cleanup := coretest.Isolate()
	_ = os.Unsetenv(spectrum.DataVariable)
	_ = os.Setenv("OMP_NUM_THREADS", "1") // the tests share the cores
	code := m.Run()
	cleanup()
	os.Exit(code)
}

func candidate(fields string) string { return `"candidate": {"kind": "molecule", ` + fields + `}` }

func open(t testing.TB, p *coretest.Project) *molecule.Kind {
	t.Helper()
	kind, err := molecule.Open(p.Project)
	coretest.Must(t, err)
	t.Cleanup(func() { _ = kind.Close() })
	return kind
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%.3000s", part, text)
		}
	}
}

func TestBadConfigsNameTheField(t *testing.T) {
	const ethanol = `"smiles": "CCO", `
	for _, c := range [][2]string{
		{"candidate.smiles", candidate(`"band": [1, 2]`)},
		{"candidate.smiles", candidate(`"smiles": "acridone"`)},
		{"candidate.smiles", candidate(`"smiles": "CCO ethanol"`)},
		{"candidate.band", candidate(ethanol + `"band": [750, 620]`)},
		{"candidate.band", candidate(ethanol + `"band": [1.6, 2]`)},
		{"candidate.band", candidate(ethanol + `"band": [620]`)},
		{"such as toluene", candidate(ethanol + `"solvent": "tolune"`)},
		{"candidate.predictor", candidate(ethanol + `"predictor": "xtb"`)},
		{"candidate.flame.python", candidate(ethanol + `"predictor": "flame"`)},
		{"candidate.flame", candidate(ethanol + `"flame": {"runner": "run.py"}`)},
		{"candidate.data", candidate(ethanol + `"data": "absent.csv"`)},
		{"candidate.predictor", candidate(ethanol+`"predictor": "pyscf"`) + `, "evaluator": {"command": "true"}`},
		{"evaluator.direction", candidate(`"smiles": "CCO"`) + `, "evaluator": {"direction": "min"}`},
	} {
		if _, err := molecule.Open(coretest.New(t, c[1]).Project); err == nil || !strings.Contains(err.Error(), c[0]) {
			t.Errorf("%s: got %v, want %s", c[1], err, c[0])
		}
	}
}

func TestASMILESAloneIsAProject(t *testing.T) {
	p := coretest.New(t, candidate(`"smiles": " `+acridone+` "`))
	plan, err := core.PlanRun(p.Project, true)
	if coretest.Must(t, err); plan.Paid {
		t.Error("no model may be called until one is named")
	}
	contains(t, strings.Join(open(t, p).Notes(), " "), "620-750 nm in dichloromethane", "predicted", "Joung")
	contains(t, strings.Join(core.Packages(p.Project), " ")+core.Lacks(p.Project), "rdkit", "scipy", "downloaded")
	for name, smiles := range map[string]string{"DCM": "ClCCl", "Ethyl Acetate": "CCOC(C)=O", "c1ccncc1": "c1ccncc1"} {
		if got := open(t, p.Set("candidate.solvent", name)).Solvent; got != smiles {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestTheVariableNamesTheData(t *testing.T) {
	p := coretest.New(t, candidate(`"smiles": "CCO"`), coretest.Files{"mine.csv": "Chromophore"})
	published := open(t, p).Identity()
	t.Setenv(spectrum.DataVariable, p.Path("mine.csv"))
	if kind := open(t, p); kind.Identity() == published || !strings.Contains(kind.Lacks(), "mine.csv") {
		t.Errorf("%s lacks %s", kind.Identity(), kind.Lacks())
	}
	t.Setenv(spectrum.DataVariable, p.Path("absent.csv"))
	if _, err := molecule.Open(p.Project); err == nil || !strings.Contains(err.Error(), spectrum.DataVariable) {
		t.Errorf("got %v", err)
	}
}

func TestVerdictsAllowForTheModelsError(t *testing.T) {
	kind := open(t, coretest.New(t, candidate(`"smiles": "CCO"`)))
	within := func(sigma float64) map[string]any {
		return map[string]any{spectrum.Absorption: 500.0, spectrum.Absorption + spectrum.Low: 500 - 1.645*sigma, spectrum.Absorption + spectrum.High: 500 + 1.645*sigma}
	}
	if metric, tolerance := kind.Observable(within(30), within(40)); metric != spectrum.Absorption || math.Abs(tolerance-50) > 1e-9 {
		t.Errorf("got %s ± %v", metric, tolerance)
	}
	own := map[string]any{"absorption_nm": 600.0}
	if metric, tolerance := kind.Observable(own, own); metric != "absorption_nm" || tolerance != 1 {
		t.Errorf("got %s ± %v", metric, tolerance)
	}
	if gap, known := kind.Gap(own); gap != 20 || !known {
		t.Errorf("got a gap of %v", gap)
	}
}

func TestTheStarterWikiAnswersTheKindsQuery(t *testing.T) {
	kind := open(t, coretest.New(t, candidate(`"smiles": "CCO"`)))
	pages, err := wiki.OpenFS(kind.Wiki(), "starter")
	coretest.Must(t, err)
	hits := pages.Search(kind.Query(candidates.Specimen{Candidate: kind.Encode(acridone)}), wiki.DefaultHits)
	contains(t, hits.Prompt(), "thio-acridone", "doi.org/10.1039/D4CP03720K")
}
