package workflow_test

import (
	"io/fs"
	"testing"

	"cultivar/assets"
	"cultivar/core/jsonfile"
	"cultivar/core/nodes"
	"cultivar/core/workflow"
)

// FuzzParse requires whatever is read to be validated without a crash, and to be saved without loss.
func FuzzParse(f *testing.F) {
	f.Add([]byte(`{"workflow": {"id": 1, "nodes": [{"id": 7, "type": "start", "x": [], "config": {"sub_graph": {}}}], "edges": [{"source": 7, "target": "", "label": true, "z": 1}]}, "more": null}`))
	names, _ := fs.Glob(assets.Workflows, "workflows/*")
	for _, name := range names {
		data, _ := assets.Workflows.ReadFile(name)
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		g, err := workflow.Parse("w.json", data)
		if err != nil {
			if !jsonfile.IsProblem(err) {
				t.Fatalf("an error without a place: %v", err)
			}
			return
		}
		nodes.Catalog().Validate(g, nil)
		saved, err := jsonfile.Marshal(g.Clone())
		if err != nil {
			t.Fatal(err)
		}
		again, err := workflow.Parse("w.json", saved)
		if err != nil {
			t.Fatalf("%s: %v", saved, err)
		}
		if resaved, _ := jsonfile.Marshal(again); string(resaved) != string(saved) {
			t.Fatalf("saved\n%s\nthen\n%s", saved, resaved)
		}
	})
}

func TestPathsKeepOddIDs(t *testing.T) {
	path := workflow.Path("").Child("a/b").Child("50%2F")
	if ids := path.IDs(); len(ids) != 2 || ids[0] != "a/b" || ids[1] != "50%2F" || len(path.Parent().IDs()) != 1 {
		t.Errorf("got %q", ids)
	}
}
