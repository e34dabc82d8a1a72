package spectrum

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"cultivar/core/evaluate"
	"cultivar/core/project"
)

var red = Band{620, 750}

func isolate(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
}

func TestReward(t *testing.T) {
	for _, c := range [][4]float64{
		{393.298311, 0.075896, 28681.11, -1.741050},
		{525.261117, 0.097590, 29303.63, -0.725828},
		{619.9, 1, 1e6, 0.009231},
		{650, 0.5, 1e5, 1.005833},
		{800, 1.2, 500, -0.384615},
		{620, -0.1, -5, 1},
		{750, 0, 1e9, 1.005},
	} {
		if got := red.Reward(c[0], c[1], c[2], true); math.Abs(got.Fitness-c[3]) > 5e-7 || got.Infeasible != (c[3] < 1) {
			t.Errorf("%v: got %+v", c, got)
		}
	}
	if got := (Band{500, 550}).Reward(450, 0, 0, true).Fitness; got != -1 {
		t.Errorf("the divisor must be the band's width: got %v", got)
	}
	if got := red.Reward(650, 1, 1e6, false); !got.Infeasible || got.Fitness != 0.01 {
		t.Errorf("an untrusted wavelength became a hit: %+v", got)
	}
}

func TestTheLowestBrightConvergedStateIsScored(t *testing.T) {
	for want, states := range map[float64][]State{
		-2:    {{700, 0.04, true}, {650, 1, false}},
		1.3:   {{900, 0.01, true}, {700, 0.3, true}, {630, 2, true}},
		-0.99: {{490, 1.5, true}},
	} {
		if got := red.RewardStates(states); math.Abs(got.Fitness-want) > 1e-12 || got.Infeasible != (want < 1) {
			t.Errorf("%v: got %+v", states, got)
		}
	}
}

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

func TestMeasurementsAreReadAsASpreadsheetSavesThem(t *testing.T) {
	path := filepath.Join(t.TempDir(), "dyes.csv")
	saved := "Our dyes\r\nchromophore;Solvent;Absorption max (nm);Quantum yield\r\nc1ccccc1;DCM;254,5;5%\r\nC=CC=C;CO;217;n/a\r\n"
	if err := os.WriteFile(path, []byte(saved), 0o600); err != nil {
		t.Fatal(err)
	}
	const want = "Chromophore,Solvent,Absorption max (nm),Quantum yield\nc1ccccc1,ClCCl,254.5,0.05\nC=CC=C,CO,217,NaN\n"
	if got, err := readMeasurements(path); string(got) != want {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestFaultsOfMeasurementsNameTheirLine(t *testing.T) {
	for rows, want := range map[string]string{
		"C,O,400,0.8\nCC,O,410,45\nCCC,O,420,12\n": `line 3: 45 in column "Quantum yield" is not from 0 to 1, nor are 1 more`,
		"C,O,3.1,0.8\nCC,O,2.9,0.4\n":              "give the values in nm",
		"C,O,400,0.8\n,CO,410,0.4\n":               "line 3: it has no chromophore",
	} {
		path := filepath.Join(t.TempDir(), "dyes.csv")
		if err := os.WriteFile(path, []byte("Chromophore,Solvent,Absorption max (nm),Quantum yield\n"+rows), 0o644); err != nil {
			t.Fatal(err)
		}
		if _, err := readMeasurements(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestDataIsDownloadedOnceAndChecked(t *testing.T) {
	isolate(t)
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1); r.URL.Path == "/gone" {
			w.WriteHeader(http.StatusNotFound)
		}
		fmt.Fprint(w, r.URL.Path)
	}))
	defer server.Close()
	fetch := func(path string) (string, error) {
		return Data{URL: server.URL + path, SHA256: digest("/table")}.Fetch(t.Context(), io.Discard)
	}
	for path, cause := range map[string]string{"/gone": "404", "/altered": "SHA-256"} {
		if _, err := fetch(path); err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), DataVariable) {
			t.Errorf("%s: got %v", path, err)
		}
	}
	for i, want := range []int32{3, 3, 4} {
		path, err := fetch("/table")
		if kept, _ := os.ReadFile(path); err != nil || string(kept) != "/table" || requests.Load() != want {
			t.Fatalf("fetch %d: %q, %v, after %d requests", i, kept, err, requests.Load())
		}
		if i == 1 {
			_ = os.WriteFile(path, []byte("damaged"), 0o644)
		}
	}
}

// standIn is FLAME with a shell script for its runner, whose checkpoints hold its answers.
func standIn(t *testing.T, runner string) Flame {
	isolate(t)
	root := t.TempDir()
	p, err := project.Parse(filepath.Join(root, "config.json"), []byte(`{}`))
	f := Flame{Installation{"/bin/sh", "runner.sh", ".", map[string]string{}, map[string]string{}, 60}, p, red, "ClCCl"}
	err = errors.Join(err, os.WriteFile(filepath.Join(root, "runner.sh"), []byte(runner), 0o644))
	for task, answer := range map[string]string{"abs": "650", "emi": "680", "plqy": "0.5", "e": "1e5"} {
		f.Models[task], f.Hashes[task] = task, digest(answer)
		dir := filepath.Join(root, task, "fold_0", "model_0")
		err = errors.Join(err, os.MkdirAll(dir, 0o755), os.WriteFile(filepath.Join(dir, "model.pt"), []byte(answer), 0o644))
	}
	if err != nil {
		t.Fatal(err)
	}
	return f
}

const faithfulRunner = `[ "$TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD$PYTHONDONTWRITEBYTECODE" = 11 ] && [ -f "$1/runner.sh" ] || exit 9
echo "$(head -n 1 "$3"),${2##*/}" > "$4"; echo "$(tail -n 1 "$3"),$(cat "$2/fold_0/model_0/model.pt")" >> "$4"
`

func TestFlameKeepsItsRunnersContract(t *testing.T) {
	for name, c := range map[string]struct {
		runner string
		cause  evaluate.Cause
	}{
		"faithful":          {faithfulRunner, ""},
		"fails twice":       {`echo >> "$4.tries"; [ $(wc -l < "$4.tries") -ge 3 ] || exit 1; ` + faithfulRunner, ""},
		"always fails":      {`echo no torch >&2; exit 2`, evaluate.CauseExit},
		"silent":            {``, evaluate.CauseNoResult},
		"another molecule":  {`printf 'smiles,solvent,abs\nC,ClCCl,650\n' > "$4"`, evaluate.CauseNoResult},
		"not a number":      {`printf 'smiles,solvent,abs\nCCO,ClCCl,nan\n' > "$4"`, evaluate.CauseNoResult},
		"more than one row": {faithfulRunner + `tail -n 1 "$4" > last; cat last >> "$4"`, evaluate.CauseNoResult},
	} {
		result, err := standIn(t, c.runner).Score(t.Context(), "CCO")
		if err != nil || result.Cause != c.cause || c.cause == "" && (math.Abs(result.Fitness-1.005833) > 1e-6 || result.Metrics[Emission] != 680.0) {
			t.Errorf("%s: got %+v, %v", name, result, err)
		}
	}
}

func TestFlameRefusesAnotherCheckpoint(t *testing.T) {
	f := standIn(t, faithfulRunner)
	f.Hashes["plqy"] = FlameHashes["plqy"]
	if _, err := f.Score(t.Context(), "CCO"); !errors.Is(err, evaluate.ErrBroken) || !strings.Contains(err.Error(), "candidate.flame.hashes.plqy") {
		t.Errorf("got %v", err)
	}
}
