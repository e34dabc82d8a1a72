package core_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-json"

	"cultivar/core"
	"cultivar/core/candidates"
	. "cultivar/core/coretest"
	"cultivar/core/project"
	"cultivar/examples"
	"cultivar/optimizers"
)

// TestEveryKindConforms opens each example, and holds its kind to what the engine relies on.
func TestEveryKindConforms(t *testing.T) {
	untested := candidates.Names()
	for _, example := range examples.List() {
		t.Run(example.Name, func(t *testing.T) {
			dir := t.TempDir()
			Must(t, examples.Copy(example.Name, dir))
			p, err := project.Load(dir)
			Must(t, err)
			untested = slices.DeleteFunc(untested, func(name string) bool { return name == p.Candidate.Kind })
			g, err := core.LoadWorkflow(p)
			Must(t, err)
			for _, problem := range core.Problems(p, g) {
				t.Error(problem.In(example.Name))
			}
			_, err = core.PlanRun(p, true)
			Must(t, err)

			kind, err := candidates.Open(p)
			Must(t, err)
			for _, input := range kind.Inputs() {
				equal(t, input+" is absolute", filepath.IsAbs(input), true)
			}
			encoded := kind.Encode(anyCandidate(t, kind))
			equal(t, "it encodes JSON", json.Valid(encoded), true)
			equal(t, "it encodes the same again", string(kind.Encode(anyCandidate(t, kind))), string(encoded))
			folder := t.TempDir()
			Must(t, kind.Write(encoded, folder))
			written, err := os.ReadDir(folder)
			Must(t, err)
			equal(t, "it writes a folder", len(written) > 0, true)
		})
	}
	equal(t, "kinds without an example", strings.Join(untested, " "), "")
}

func anyCandidate(t *testing.T, kind candidates.Kind) candidates.Candidate {
	if baseline, ok := kind.Baseline(); ok {
		return baseline
	}
	strategy, err := kind.Search(optimizers.Settings{Algorithm: optimizers.Random, Seed: 1})
	Must(t, err)
	proposal, _ := strategy.Ask()
	return proposal.Candidate
}

func TestManualShowsTheExampleThatRuns(t *testing.T) {
	page, err := os.ReadFile("../docs/extending.md")
	Must(t, err)
	source, err := os.ReadFile("example_test.go")
	Must(t, err)
	equal(t, "docs/extending.md holds example_test.go", strings.Contains(string(page), string(source)), true)
}
