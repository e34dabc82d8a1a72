package report_test

import (
	"bytes"
	"encoding/csv"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-json"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"cultivar/core/report"
	"cultivar/core/report/reporttest"
	"cultivar/core/store"
)

func write(t *testing.T, r *reporttest.Record, format string) string {
	t.Helper()
	var out bytes.Buffer
	r.Must(r.Commit())
	r.Must(report.Write(&out, format, r.Project, r.Reader, r.Run.ID))
	// Run with -artifacts to look at what was written.
	r.Must(os.WriteFile(filepath.Join(t.ArtifactDir(), "report."+format), out.Bytes(), 0o644))
	return out.String()
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing", part)
		}
	}
}

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is there", part)
		}
	}
}

func TestEveryFormatOfEveryKindOfRun(t *testing.T) {
	searches := func(tb testing.TB) *reporttest.Record {
		r := reporttest.Params(tb)
		r.Evolve("GA", 400)
		r.Evolve("PSO", 400)
		return r
	}
	onlyFailures := func(tb testing.TB) *reporttest.Record {
		r := reporttest.Params(tb)
		r.Put(store.Experiment{Status: store.StatusFailed, Error: "boom"})
		return r
	}
	runs := map[string]func(testing.TB) *reporttest.Record{"ladder": reporttest.Ladder, "searches": searches, "empty": reporttest.Params, "failures": onlyFailures}
	starts := map[string]string{"html": "<!doctype html>", "pdf": "%PDF-", "md": "# ", "csv": "id,parents,status,fitness,", "json": `{"experiments": [`}
	for name, record := range runs {
		t.Run(name, func(t *testing.T) {
			r := record(t)
			for _, format := range report.Formats {
				if text := write(t, r, format); !strings.HasPrefix(text, starts[format]) {
					t.Errorf("%s starts with %.20q", format, text)
				}
			}
		})
	}
}

func TestDocumentsTellTheRunAndKeepTextAsText(t *testing.T) {
	r := reporttest.Ladder(t)
	var rendered bytes.Buffer
	r.Must(goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(write(t, r, "md")), &rendered))
	page := write(t, r, "html")
	for format, text := range map[string]string{"html": page, "md": rendered.String()} {
		t.Run(format, func(t *testing.T) {
			contains(t, text, "Raise the R² of the model", "higher is better", "0.512", "best is 24.9% better", "0.498",
				"0.512, 0.508 (mean 0.51 ± 0.0028)", "-    return Ridge(alpha=0.5)", "0.4404", "refuted", "NameError", "score.py",
				"$0.66, plus 2 calls of unknown cost", "--new", "&lt;script&gt;", "| *bold* ![i](x) 学习率")
			lacks(t, text, "Parameters", "strategy.py ", "<script", "<em>", `src="x"`)
		})
	}
	contains(t, page, "<svg")
	lacks(t, page, "src=", "href=", "url(", "@import")
}

func TestAFormulasReportNamesItsDataAndShowsTheConfigAsWritten(t *testing.T) {
	r := reporttest.New(t, `{"candidate": {"kind": "expression", "data": "R&D.csv", "target": "force"}}`)
	r.WriteFile("R&D.csv", "mass (kg),force\n1,2\n2,4\n3,6\n")
	r.Must(r.Define(store.Definition{Config: r.Project.Raw, Workflow: []byte("null")}))
	contains(t, write(t, r, "md"), "force from mass", "3 rows to fit", `"mass (kg)" is written`, `"R&D.csv"`)
}

func TestJSONKeepsTheContract(t *testing.T) {
	r := reporttest.Params(t)
	r.Run.Baseline = 2
	r.Put(store.Experiment{ID: "early", Parents: []int{2}, Fitness: 5e-05, Candidate: []byte(`{"x":1}`), Dir: "runs/early"})
	r.Put(store.Experiment{ID: "baseline", Fitness: 3})
	r.Put(store.Experiment{ID: "bad", Parents: []int{1, 2}, Status: store.StatusFailed, Error: "a <b>"})
	var got struct{ Experiments []map[string]json.RawMessage }
	r.Must(json.Unmarshal([]byte(write(t, r, "json")), &got))
	var rows []string
	for _, e := range got.Experiments {
		var row []string
		for _, field := range []string{"id", "parents", "status", "fitness", "dir", "error", "candidate"} {
			row = append(row, strings.ReplaceAll(string(e[field]), r.Project.Root, "ROOT"))
		}
		rows = append(rows, strings.Join(row, " "))
	}
	want := []string{
		`"baseline" [] "scored" 3 null null null`,
		`"early" ["baseline"] "scored" 0.00005 "ROOT/runs/early" null {"x":1}`,
		`"bad" ["early","baseline"] "failed" null null "a <b>" null`,
	}
	if !slices.Equal(rows, want) {
		t.Errorf("got\n%s", strings.Join(rows, "\n"))
	}
}

func TestCSVKeepsTextFromRunningAndNumbersAsNumbers(t *testing.T) {
	r := reporttest.Params(t)
	r.Put(store.Experiment{Fitness: -1.5, Candidate: []byte(`{"x":-2,"loss":"@cmd"}`), Title: " =A1", Metrics: map[string]any{"n": -3.0}})
	r.Put(store.Experiment{Status: store.StatusFailed, Error: "-1+2,\n\"b\"", Metrics: map[string]any{"note": "+x"}})
	rows, err := csv.NewReader(strings.NewReader(write(t, r, "csv"))).ReadAll()
	r.Must(err)
	for i, want := range []map[string]string{
		{"fitness": "-1.5", "param.x": "-2", "param.loss": "'@cmd", "hypothesis": "' =A1", "metric.n": "-3", "metric.note": ""},
		{"fitness": "", "error": "'-1+2,\n\"b\"", "metric.note": "'+x"},
	} {
		for column, cell := range want {
			if got := rows[i+1][slices.Index(rows[0], column)]; got != cell {
				t.Errorf("row %d, %s: got %q, want %q", i+1, column, got, cell)
			}
		}
	}
}

func TestDataReportsHoldTheHoldoutAndTheDoubts(t *testing.T) {
	r := reporttest.Ladder(t)
	if text := write(t, r, "json"); strings.Count(text, `"holdout":`) != 1 || !strings.Contains(text, `"holdout":0.498`) {
		t.Errorf("got %s", text)
	}
	contains(t, write(t, r, "csv"), "verdict,unconfirmed,unsealed,holdout", "supported,false,false,0.498,true", "inconclusive,true,false,,", "refuted,false,true,,")

	r.Run.Holdout.Infeasible = true
	for format, want := range map[string]string{"json": `"holdout_feasible":false`, "csv": "0.498,false", "html": "is infeasible on the holdout"} {
		contains(t, write(t, r, format), want)
	}
}

func TestTheCommandToRescoreHasTheEvaluatorsVariables(t *testing.T) {
	r := reporttest.Ladder(t)
	contains(t, write(t, r, "md"), "export CULTIVAR_PROJECT="+r.Project.Root)
}

func TestFailuresThatUsedNoEvaluationAreToldApart(t *testing.T) {
	r := reporttest.Params(t)
	r.Put(store.Experiment{Status: store.StatusFailed, Error: "boom"})
	r.Put(store.Experiment{Status: store.StatusFailed, Error: "boom", Free: true})
	r.Run.Failures = 1
	contains(t, write(t, r, "md"), "1 failed", "1 of these used no evaluation")
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestErrorsAreReported(t *testing.T) {
	r := reporttest.Ladder(t)
	for _, format := range report.Formats {
		if report.Write(fullDisk{}, format, r.Project, r.Reader, 1) == nil {
			t.Errorf("%s hid a failed write", format)
		}
	}
	contains(t, report.Write(fullDisk{}, "docx", r.Project, r.Reader, 1).Error(), `"docx"`, "html, pdf")
	contains(t, report.Write(fullDisk{}, "csv", r.Project, r.Reader, 7).Error(), "run 7", "1 run")
}

func TestAReportSurvivesDeletedFolders(t *testing.T) {
	r := reporttest.Ladder(t)
	r.Must(os.RemoveAll(r.Project.Path("Branch1")))
	contains(t, write(t, r, "html"), "The changes cannot be shown")
}

func TestDiffOfParameters(t *testing.T) {
	from := &store.Experiment{ID: "a", Candidate: []byte(`{"x":1,"loss":"l1"}`)}
	to := &store.Experiment{ID: "b", Candidate: []byte(`{"x":1,"loss":"l2"}`)}
	got, err := report.Diff(nil, store.Run{Kind: "params"}, from, to)
	if want := "--- a\n+++ b\n x = 1\n-loss = \"l1\"\n+loss = \"l2\"\n"; got != want || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestGain(t *testing.T) {
	for _, c := range []struct {
		from, to float64
		maximize bool
		want     string
	}{
		{2, 1, false, "50% better"}, {2, 1, true, "50% worse"}, {-2, -1, true, "50% better"}, {100, 0.5, false, "200× better"},
		{1, 1.000001, true, "under 0.01% better"}, {0, 3, true, "3 better"}, {1, -1, false, "2 better"}, {4, 0, false, "4 better"}, {1, 1, true, "no change"},
	} {
		if got := report.Gain(c.from, c.to, c.maximize); got != c.want {
			t.Errorf("%v: got %q", c, got)
		}
	}
}

func TestAnUnknownCostIsNeverZero(t *testing.T) {
	for _, run := range []store.Run{{Calls: 3, Unpriced: 3}, {Calls: 4, Unpriced: 3}} {
		tiles := report.Headline(&store.Snapshot{Run: run})
		if got, tile := report.Cost(run), tiles[len(tiles)-1]; got != "unknown" || tile.Value != "unknown" {
			t.Errorf("of %d calls it says %q, and in the headline %+v", run.Calls, got, tile)
		}
	}
}

func TestAChartIsFoundByName(t *testing.T) {
	r := reporttest.Ladder(t)
	if p, err := report.Chart(r.Project, r.Snapshot(), "Verdicts"); err != nil || p.Y.Label != "Hypotheses" {
		t.Errorf("got %v", err)
	}
	_, err := report.Chart(r.Project, r.Snapshot(), "front")
	contains(t, err.Error(), "fitness, verdicts, spending")
}

func TestAnInheritedExperimentKeepsItsEvidence(t *testing.T) {
	r := reporttest.Ladder(t)
	r.NextRun()
	r.Put(store.Experiment{Fitness: 0.512, Inherited: true, Origin: &store.Origin{Run: 1, Seq: 5}})
	contains(t, write(t, r, "md"), "which a line misses")
}
