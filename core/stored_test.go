package core_test

import (
	"archive/zip"
	"io/fs"
	"os"
	"reflect"
	"testing"

	"github.com/goccy/go-json"

	. "cultivar/core/coretest"
	"cultivar/core/project"
	"cultivar/core/store"
)

// TestStoredProjectsOpenWholeAndGoOn holds every later version to projects that were
// run with format 1. The archive must never be made again.
func TestStoredProjectsOpenWholeAndGoOn(t *testing.T) {
	archive, err := zip.OpenReader("testdata/format1.zip")
	Must(t, err)
	defer archive.Close()
	for name, limit := range map[string]string{"ladder": "n_cycles", "swarm": "budget.evaluations"} {
		t.Run(name, func(t *testing.T) {
			p := New(t, `"seed": 1`)
			stored, err := fs.Sub(archive, name)
			Must(t, err)
			Must(t, os.Remove(p.File))
			Must(t, os.CopyFS(p.Root, stored))
			p.Project, err = project.Load(p.Root)
			Must(t, err)

			var expected struct{ Experiments []store.Public }
			Must(t, json.Unmarshal([]byte(p.Read("expected.json")), &expected))
			before := p.Snapshot()
			equal(t, "experiments", len(before.Experiments), len(expected.Experiments))
			for i, want := range expected.Experiments {
				got := before.Public(before.Experiments[i])
				if got.ID != want.ID || *got.Fitness != *want.Fitness || !reflect.DeepEqual(got.Parents, want.Parents) || string(got.Candidate) != string(want.Candidate) {
					t.Errorf("got %+v, want %+v", got, want)
				}
			}
			after := p.Set(limit, before.Run.Evaluations+2).Run()
			equal(t, "the same run", after.Run.ID, before.Run.ID)
			equal(t, "evaluations", after.Run.Evaluations, before.Run.Evaluations+2)
		})
	}
}
