//go:build integration

package molecule_test

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/goccy/go-json"

	"cultivar/core"
	"cultivar/core/candidates/molecule/spectrum"
	"cultivar/core/candidates/molecule/worker"
	"cultivar/core/coretest"
	"cultivar/core/report"
	"cultivar/core/store"
)

// invented is a table of made-up measurements, in which each double bond adds 30 nm.
func invented(base int) coretest.Files {
	table := "\ufeffChromophore,Solvent,Absorption max (nm),Quantum yield,Reference\r\n"
	for length := range 8 {
		for i, end := range []string{"C", "O", "N", "C#N", "N(C)C"} {
			for shift, solvent := range []string{"ClCCl", "CO"} {
				table += fmt.Sprintf("c1ccccc1%s%s,%s,%d,NaN,DOI: made/up\r\n", strings.Repeat("C=C", length), end, solvent, base+30*length+4*i+shift)
			}
		}
	}
	return coretest.Files{"dyes.csv": table}
}

func trained(t *testing.T, fields, more string, files ...coretest.Files) *coretest.Project {
	t.Helper()
	p := newProject(t, `"data": "dyes.csv", `+fields, more, append(files, invented(260))...)
	coretest.Must(t, core.Equip(t.Context(), p.Project, io.Discard))
	return p
}

func written(t *testing.T, p *coretest.Project, format string) string {
	var text bytes.Buffer
	coretest.Must(t, report.Write(&text, format, p.Project, p.Reader(), 1))
	return text.String()
}

func TestIntegrationSetUpIsSharedAndPartOfARunsIdentity(t *testing.T) {
	t.Parallel()
	const fields, budget = `"smiles": "C1=CC=CC=C1C=CC", "data": "dyes.csv"`, `, "budget": {"evaluations": 2}`
	p := newProject(t, fields, budget, invented(300))
	if err := core.Ready(p.Project); !errors.Is(err, core.ErrUnequipped) {
		t.Fatalf("got %v", err)
	}
	coretest.Must(t, core.Equip(t.Context(), p.Project, io.Discard))
	coretest.Must(t, core.Ready(newProject(t, fields, "", invented(300)).Project))
	baseline := p.Run().Experiments[0]
	if nm := baseline.Metrics[spectrum.Absorption].(float64); nm < 325 || nm > 335 || string(baseline.Candidate) != `"CC=Cc1ccccc1"` {
		t.Errorf("the baseline is %s at %v nm", baseline.Candidate, nm)
	}
	contains(t, fmt.Sprint(baseline.Metrics), "nearest_reference:made/up", "nearest_similarity:1 ", "in_domain:true", "synthesizability:1.")
	model, _ := worker.Cache(open(t, p).Identity())
	coretest.Must(t, os.WriteFile(model, []byte("damaged"), 0o600))
	contains(t, p.Set("budget.evaluations", 3).Fail(), "delete it")
	p.Write("dyes.csv", invented(260)["dyes.csv"])
	coretest.Must(t, core.Equip(t.Context(), p.Project, io.Discard))
	contains(t, p.Set("budget.evaluations", 4).Fail(), "the predictor")
	p.Write("dyes.csv", "smiles,nm\nCC,200\n")
	contains(t, fmt.Sprint(core.Equip(t.Context(), p.Project, io.Discard)), `dyes.csv has no column "Chromophore"`)
}

func TestIntegrationAnOutOfDomainPredictionIsNoHit(t *testing.T) {
	t.Parallel()
	p := trained(t, `"smiles": "`+acridone+`", "band": [100, 3000]`, "")
	for _, allowed := range []bool{false, true} {
		checked, err := core.Check(t.Context(), p.Set("candidate.allow_out_of_domain", allowed).Project, nil)
		coretest.Must(t, err)
		if result := checked.Baseline; result.Infeasible == allowed || result.Fitness >= 1 != allowed || result.Metrics[spectrum.InDomain] != false {
			t.Errorf("allowed %v: got %+v", allowed, result)
		}
	}
}

func TestIntegrationSearchesRepeatWhateverTheWorkersAndResume(t *testing.T) {
	t.Parallel()
	for _, algorithm := range []string{"ga", "pso", "random"} {
		const fields = `"smiles": "c1ccccc1C=CC", "band": [400, 450]`
		more := `, "workflow": "builtin:` + algorithm + `", "budget": {"evaluations": 45}, "workers": `
		first, second := trained(t, fields, more+"1"), trained(t, fields, more+"3")
		s := first.Run()
		if a, b := coretest.Story(s), coretest.Story(second.Run()); a != b {
			t.Errorf("%s: the runs differ:\n%s\n%s", algorithm, a, b)
		}
		if s.Run.Calls != 0 || s.Run.Repeats != 0 || s.Run.BestFitness <= s.Experiments[0].Fitness {
			t.Errorf("%s: got %+v", algorithm, s.Run)
		}
		if run := first.Set("budget.evaluations", 65).Run().Run; run.ID != 1 || run.Evaluations != 65 {
			t.Errorf("%s: resumed as %+v", algorithm, run)
		}
	}
}

const readSDF = `import sys
from rdkit import Chem
mols = list(Chem.ForwardSDMolSupplier(sys.stdin.buffer))
print(len(mols), [m.GetProp("smiles") for m in mols if Chem.MolToSmiles(m) != m.GetProp("smiles")], mols[0].GetProp("fitness"))`

func TestIntegrationReportsDrawAndExportMolecules(t *testing.T) {
	t.Parallel()
	p := trained(t, `"smiles": "[13CH3][C@H](F)/C=C\\c1cc[n+](C)cc1[O-]"`, `, "budget": {"evaluations": 12}`)
	s := p.Run()
	contains(t, written(t, p, "html"), `<svg class="molecule"`, "Predicted spectrum", "The best molecules", "Target 620-750 nm", "nm predicted", "seed.")
	contains(t, written(t, p, "md"), "![Structure][image1]")
	contains(t, written(t, p, "pdf"), "%PDF")
	contains(t, written(t, p, "csv"), "metric.predicted_absorption_nm_low")
	rdkit := exec.Command(interpreter(t), "-c", readSDF)
	rdkit.Stdin = strings.NewReader(written(t, p, "sdf"))
	read, err := rdkit.CombinedOutput()
	contains(t, fmt.Sprint(string(read), err), "13 [] "+report.Exact(s.Run.BestFitness))
}

// chemist first misspells a site, then names an atom that is not there, and then does well.
const chemist = `prompt=$(cat); printf '%s\n=====\n' "$prompt" >> "$ROOT/out/prompts"
case $prompt in
*"which of your assumptions failed"*) echo "Conjugation pays."; exit;;
*MISSING_SITE*) atom=0;;
*"was rejected"*) atom=99;;
*) atom=bad;;
esac
printf '{"hypothesis": "A longer chain is redder", "direction": "increase", "size": 1, "evidence_ids": ["W0"], "proposal": {"genes": [
{"operation": "attach_fragment", "sites": {"anchor": "seed.atom.%s"}, "parameters": {"fragment_smiles": "C=CC=CC=CC=CC=CC"}}]}}' $atom
`

func TestIntegrationAnAgentIsBriefedCorrectedAndJudged(t *testing.T) {
	t.Parallel()
	const agent = `, "agent": {"backend": "command", "command": "sh \"$ROOT/agent.sh\""}, "budget": {"evaluations": 1, "minutes": 2}`
	p := trained(t, `"smiles": "c1ccccc1"`, agent, coretest.Files{"agent.sh": chemist})
	s := p.Run()
	if best := s.At(s.Run.Best); string(best.Candidate) != `"CC=CC=CC=CC=CC=Cc1ccccc1"` || best.Verdict != "supported" {
		t.Errorf("got %s, %s: %s", best.Candidate, best.Verdict, coretest.Story(s))
	}
	contains(t, p.Read("out/prompts"), "620-750 nm in dichloromethane", "seed.bond.5: ", "W0", "Source:", "INVALID_SITE at gene 1", "MISSING_SITE at gene 1", "verdict on your hypothesis: supported")

	swarm := trained(t, `"smiles": "c1ccccc1"`, agent+`, "workflow": "builtin:pso"`, coretest.Files{"agent.sh": chemist})
	_, err := swarm.Try(core.Start{})
	coretest.Must(t, err)
	contains(t, swarm.Read("out/prompts"), "new gene(s), which include the operation(s)", "Tanimoto similarity")
}

func TestIntegrationAProjectsOwnEvaluatorGetsTheMolecule(t *testing.T) {
	t.Parallel()
	p := newProject(t, `"smiles": "c1ccccc1"`, `, "budget": {"evaluations": 3}, "evaluator": {"command": "sh \"$CULTIVAR_PROJECT/size.sh\"", "direction": "max"}`,
		coretest.Files{"size.sh": `grep -q ClCCl molecule.json && echo "Best metric: $(wc -c < molecule.smi)"`})
	s := p.Run()
	if best := s.At(s.Run.Best); s.Run.Failures > 0 || int(best.Fitness) != len(best.Candidate)-1 || best.Seq == 1 {
		t.Error(coretest.Story(s))
	}
}

func TestIntegrationPySCF(t *testing.T) {
	t.Parallel()
	for _, optimize := range []bool{false, true} {
		p := newProject(t, fmt.Sprintf(`"smiles": "C=C", "predictor": "pyscf", "band": [100, 140], "pyscf": {"roots": 3, "optimize": %v}`, optimize), "")
		checked, err := core.Check(t.Context(), p.Project, nil)
		coretest.Must(t, err)
		// In so small a basis, ethylene's bright state lies far to the blue of the measured 165 nm.
		if result := checked.Baseline; result.Fitness < 1.2 || result.Fitness > 1.7 {
			t.Errorf("optimize %v: got %+v", optimize, result)
		}
	}
}

func TestIntegrationTheBestAreCheckedByTDDFT(t *testing.T) {
	t.Parallel()
	p := trained(t, `"smiles": "C=C", "check_best": 1, "pyscf": {"roots": 3}`, `, "workflow": `+coretest.Graph("start>score>end", "score evaluate"))
	best := p.Run().Experiments[0]
	if nm, _ := best.Metrics[store.CheckPrefix+spectrum.Absorption].(float64); nm < 100 || nm > 140 || best.Fitness >= 0 {
		t.Errorf("got %v with %v", best.Fitness, best.Metrics)
	}
	contains(t, written(t, p, "html"), "TDDFT b3lyp/sto-3g: ", "nm by TDDFT")
}

func published(t testing.TB) string {
	path, _ := filepath.Abs(cmp.Or(givenData, "../../../../shared/data/chromophores/DB_for_chromophore_Sci_Data_rev02.csv"))
	if data, _ := spectrum.LocalData(path); data.SHA256 != spectrum.Deep4Chem.SHA256 {
		t.Skipf("the Deep4Chem table is not at %s; name it in %s", path, spectrum.DataVariable)
	}
	return path
}

func TestIntegrationAccuracyOnUnseenDyes(t *testing.T) {
	t.Parallel()
	measure := exec.Command(interpreter(t), "-B", "testdata/accuracy.py", published(t), "molecule", "7", "1")
	measure.Env = append(os.Environ(), "PYTHONPATH=worker/python")
	output, err := measure.Output()
	coretest.Must(t, err)
	var found struct {
		Absorption struct{ MAE, Coverage float64 } `json:"in domain"`
	}
	coretest.Must(t, json.Unmarshal(output, &found))
	if a := found.Absorption; a.MAE > 17 || a.Coverage < 0.85 || a.Coverage > 0.95 {
		t.Errorf("got %s", output)
	}
}

func example(t testing.TB, name string) *coretest.Project {
	config, err := os.ReadFile("../../../examples/" + name + "/config.json")
	coretest.Must(t, err)
	p := coretest.New(t, string(config[1:bytes.LastIndexByte(config, '}')])).Set("python.interpreter", interpreter(t)).Set("candidate.data", published(t))
	coretest.Must(t, core.Equip(t.Context(), p.Project, io.Discard))
	return p
}

// BenchmarkAcridone is 20 molecules for 9 generations, which should take at most 15 s.
func BenchmarkAcridone(b *testing.B) {
	p := example(b, "acridone")
	for b.Loop() {
		_, err := p.Try(core.Start{New: true})
		coretest.Must(b, err)
	}
}

func TestIntegrationExamplesReachTheBand(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"acridone", "bodipy", "dikta"} {
		s := example(t, name).Run()
		if best := s.At(s.Run.Best); best.Fitness < 1 || best.Metrics[spectrum.InDomain] != true || s.Run.Evaluations != 180 {
			t.Errorf("%s: got %+v", name, best)
		}
	}
}
