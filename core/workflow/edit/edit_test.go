package edit_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"cultivar/core/jsonfile"
	"cultivar/core/nodes"
	"cultivar/core/workflow"
	"cultivar/core/workflow/edit"
	"cultivar/core/workflow/layout"
	"cultivar/core/workflow/workflowtest"
)

var catalog = nodes.Catalog()

func text(t rapid.TB, g *workflow.Graph) string {
	data, err := jsonfile.Marshal(g)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// anyEdit draws one of all the operations, on any nodes and wires of a level.
func anyEdit(t *rapid.T, level *workflow.Graph) func(*edit.Draft) error {
	ids := []string{"absent"}
	for _, node := range level.Nodes {
		ids = append(ids, node.ID)
	}
	id := rapid.SampledFrom(ids)
	a, b, some := id.Draw(t, "a"), id.Draw(t, "b"), rapid.SliceOfN(id, 0, 4).Draw(t, "some")
	wire := rapid.SampledFrom(append([]workflow.Edge{{}}, level.Edges...)).Draw(t, "wire")
	port, spec := rapid.SampledFrom([]string{"", "true", "error"}).Draw(t, "port"), rapid.SampledFrom(catalog.Sorted()).Draw(t, "type")
	always := func(change func(*edit.Draft)) func(*edit.Draft) error {
		return func(d *edit.Draft) error { change(d); return nil }
	}
	edits := []func(*edit.Draft) error{
		func(d *edit.Draft) error { _, err := d.Add(spec.Type, workflow.Point{}); return err },
		func(d *edit.Draft) error { _, err := d.Fold(some); return err },
		func(d *edit.Draft) error {
			_, err := d.Paste(edit.Extract(level, some), workflow.Point{X: 5})
			return err
		},
		func(d *edit.Draft) error { return d.Connect(a, port, b) },
		func(d *edit.Draft) error { return d.Reattach(wire, a, port, b) },
		func(d *edit.Draft) error { return d.Relabel(wire, port) },
		func(d *edit.Draft) error { return d.Insert(a, wire) },
		func(d *edit.Draft) error { return d.Follow(a, b, port) },
		always(func(d *edit.Draft) { d.Disconnect(wire) }),
		always(func(d *edit.Draft) { d.Remove(some) }),
		always(func(d *edit.Draft) { d.Dissolve(some) }),
		always(func(d *edit.Draft) { d.Move(some, workflow.Point{X: 12, Y: -24}) }),
		always(func(d *edit.Draft) { d.Set(a, "command", b) }),
		always(func(d *edit.Draft) { d.Toggle(some, func(n *workflow.Node) *bool { return &n.Disabled }) }),
		always((*edit.Draft).Arrange),
	}
	return edits[rapid.IntRange(0, len(edits)-1).Draw(t, "edit")]
}

func TestAnySequenceUndoneRestoresTheGraph(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		document := edit.NewDocument(catalog, workflowtest.Tangle(catalog).Draw(t, "graph"))
		states := []string{text(t, document.Graph())}
		for range rapid.IntRange(1, 12).Draw(t, "steps") {
			levels, before := []workflow.Path{""}, document.Graph()
			for path, node := range before.All {
				if node.Body != nil {
					levels = append(levels, path)
				}
			}
			level := rapid.SampledFrom(levels).Draw(t, "level")
			err := document.Edit(edit.Step{Level: level}, anyEdit(t, edit.Level(before, level)))
			if document.Graph() != before {
				states = append(states, text(t, document.Graph()))
				if err != nil {
					t.Fatalf("an edit that failed (%v) changed the graph", err)
				}
			}
		}
		for i, want := range slices.Backward(states) {
			if got := text(t, document.Graph()); got != want || document.Dirty() != (i > 0) {
				t.Fatalf("undone to state %d, dirty %v:\n%s\nwant\n%s", i, document.Dirty(), got, want)
			}
			document.Undo()
		}
		for document.CanRedo() {
			document.Redo()
		}
		if got := text(t, document.Graph()); got != states[len(states)-1] {
			t.Fatalf("redoing everything gave\n%s", got)
		}
	})
}

func TestTypingIsOneStepUntilItIsSaved(t *testing.T) {
	document := edit.NewDocument(catalog, workflowtest.Sketch("a:run_shell", ""))
	for _, typed := range []string{"l", "ls", "save", "ls -", "ls -l"} {
		if typed == "save" {
			document.MarkSaved()
		} else if err := document.Edit(edit.Step{Merge: "command"}, func(d *edit.Draft) error { d.Set("a", "command", typed); return nil }); err != nil {
			t.Fatal(err)
		}
	}
	for _, want := range []string{"ls", ""} {
		if document.Undo(); document.Graph().Nodes[0].Config.Text("command") != want || document.Dirty() != (want == "") {
			t.Fatalf("undo gave %v, dirty %v; want %q", document.Graph().Nodes[0].Config, document.Dirty(), want)
		}
	}
}

const loop = "s>a a>b b>c c.false>a c.true>e"

func looping() *workflow.Graph {
	return workflowtest.Sketch("s:start a:run_shell b:run_shell c:condition e:end x:run_shell", loop)
}

func TestWiring(t *testing.T) {
	fold := func(ids ...string) func(*edit.Draft) error {
		return func(d *edit.Draft) error { _, err := d.Fold(ids); return err }
	}
	for name, c := range map[string]struct {
		change func(*edit.Draft) error
		want   string // the wires, or a part of the refusal
	}{
		"a port leads one way": {func(d *edit.Draft) error { return d.Connect("c", "False", "b") }, "s>a a>b b>c c.false>b c.true>e"},
		"error port":           {func(d *edit.Draft) error { return d.Connect("a", "error", "e") }, loop + " a.error>e"},
		"into start":           {func(d *edit.Draft) error { return d.Connect("a", "", "s") }, "nothing can lead to “Start”"},
		"out of end":           {func(d *edit.Draft) error { return d.Connect("e", "", "a") }, "nothing can follow “End”"},
		"no such port":         {func(d *edit.Draft) error { return d.Connect("c", "maybe", "a") }, `has no output "maybe"`},
		"to itself":            {func(d *edit.Draft) error { return d.Connect("a", "", "a") }, "would never end"},
		"splice":               {func(d *edit.Draft) error { return d.Insert("x", d.Edges[3]) }, "s>a a>b b>c c.false>x c.true>e x>a"},
		"reattach the start":   {func(d *edit.Draft) error { return d.Reattach(d.Edges[4], "x", "", "e") }, "s>a a>b b>c c.false>a x>e"},
		"dissolve":             {func(d *edit.Draft) error { d.Dissolve([]string{"a"}); return nil }, "s>b b>c c.false>b c.true>e"},
		"fold a loop":          {fold("a", "b", "c"), "s>subloop subloop>e"},
		"fold two ways on":     {fold("b", "c"), "one way on"},
		"fold two ways in":     {fold("a", "c"), "several nodes"},
		"fold the end":         {fold("c", "e"), "belongs to this level"},
	} {
		g, err := edit.Apply(catalog, looping(), "", c.change)
		if err != nil && !strings.Contains(err.Error(), c.want) || err == nil && workflowtest.Wires(g) != c.want {
			t.Errorf("%s: got %q, %v; want %q", name, workflowtest.Wires(g), err, c.want)
		}
	}
}

func TestAFoldedSelectionKeepsItsWires(t *testing.T) {
	g, err := edit.Apply(catalog, looping(), "", func(d *edit.Draft) error { _, err := d.Fold([]string{"a", "b", "c"}); return err })
	if err != nil {
		t.Fatal(err)
	}
	body := g.Node("subloop").Body
	if got, want := workflowtest.Wires(body), "a>b b>c c.false>a start>a c.true>end"; got != want || layout.Measure(catalog, body).Crowded() {
		t.Errorf("the body has %q, want %q and no overlap", got, want)
	}
}

func TestPasteKeepsInnerWiresAndUnknownFields(t *testing.T) {
	source, err := workflow.Parse("", []byte(`{"nodes": [{"id": "a", "type": "run_shell", "colour": "red"}, {"id": "b", "type": "end"}, {"id": "s", "type": "start"}],
		"edges": [{"source": "s", "target": "a"}, {"source": "a", "target": "b", "animated": true}]}`))
	if err != nil {
		t.Fatal(err)
	}
	copied, _ := edit.Copy(source, []string{"a", "b"})
	part, err := edit.ReadClipboard(copied)
	if err != nil {
		t.Fatal(err)
	}
	g, _ := edit.Apply(catalog, looping(), "", func(d *edit.Draft) error { _, err := d.Paste(part, workflow.Point{}); return err })
	if saved := text(t, g); workflowtest.Wires(g) != loop+" a_2>b_2" || !strings.Contains(saved, `"colour"`) || !strings.Contains(saved, `"animated"`) {
		t.Errorf("pasting gave %s", saved)
	}
}

func TestPrecedingLooksThroughLoopsAndOutOfBodies(t *testing.T) {
	g := workflowtest.Sketch("s:start before:run_shell box:subloop after:run_shell", "s>before before>box box>after")
	g.Node("box").Body = looping()
	var ids []string
	for _, node := range edit.Preceding(g, "box/a").All {
		ids = append(ids, node.ID)
	}
	if got := strings.Join(ids, " "); got != "s before box s a b c" {
		t.Errorf("got %q", got)
	}
}

func TestProposals(t *testing.T) {
	for operations, want := range map[string]string{
		`{"op": "add", "id": "k", "type": "run_shell", "after": "a", "config": {"command": "true"}}`: "s>a a>k b>c c.false>a c.true>e k>b",
		`{"op": "remove", "id": "b"}, {"op": "disconnect", "source": "c", "port": "false"}`:          "s>a a>c c.true>e",
		`{"op": "set", "id": "a", "label": "A"}, {"op": "connect", "source": "x", "target": "y"}`:    `operations[1] (connect): there is no node "y"`,
		`{"op": "add", "id": "a", "type": "run_shell"}`:                                              "not in use",
		`{"op": "add", "id": "k", "type": "teleport"}`:                                               `no node type "teleport"`,
		`{"op": "add", "id": "k", "type": "end", "after": "nowhere"}`:                                `no node "nowhere"`,
		`{"op": "set", "id": "a", "config": {"script": "x"}}`:                                        "it has: command",
		`{"op": "remove", "id": "a", "in": "b"}`:                                                     "no node with a body",
	} {
		proposal, err := edit.ReadProposal([]byte(`{"summary": "", "operations": [` + operations + `]}`))
		if err != nil {
			t.Fatal(err)
		}
		g, err := proposal.Apply(catalog, looping())
		if err != nil && !strings.Contains(err.Error(), want) || err == nil && (workflowtest.Wires(g) != want || layout.Measure(catalog, g).Crowded()) {
			t.Errorf("%s: %v; want %q and no overlap", operations, err, want)
		}
	}
}

func FuzzProposal(f *testing.F) {
	f.Add(`{"summary": "", "operations": [{"op": "add", "id": "k", "type": "subloop", "after": "c", "port": "true"}, {"op": "remove", "in": "k", "id": "start"}]}`)
	f.Add(`{"operations": [{"op": "set", "id": "c", "config": {"expression": null}, "disabled": true}]}`)
	f.Fuzz(func(t *testing.T, reply string) {
		g := looping()
		before := text(t, g)
		if proposal, err := edit.ReadProposal([]byte(reply)); err == nil {
			if changed, err := proposal.Apply(catalog, g); err == nil {
				layout.New(catalog, changed, nil)
			}
		}
		if text(t, g) != before {
			t.Fatal("the proposal changed the graph that it was applied to")
		}
	})
}
