package layout_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"cultivar/core/nodes"
	"cultivar/core/workflow"
	"cultivar/core/workflow/layout"
	"cultivar/core/workflow/workflowtest"
)

var catalog = nodes.Catalog()

func arranged(g *workflow.Graph) *workflow.Graph {
	g = g.Clone()
	for i, position := range layout.Arrange(catalog, g) {
		g.Nodes[i].Position, g.Nodes[i].Flip = position, false
	}
	return g
}

// expectTidy fails if nodes overlap, or a wire runs through one or misses its ports.
func expectTidy(t rapid.TB, d *layout.Diagram) {
	t.Helper()
	if d.Crowded() {
		t.Fatal("nodes overlap")
	}
	for _, wire := range d.Wires {
		if wire.Points[0] != wire.From.At || wire.Points[len(wire.Points)-1] != wire.To.At {
			t.Fatalf("%v misses its ports", wire.Edge)
		}
		for _, box := range d.Within(wire.Bounds.Grow(1)) {
			r := box.Grow(-1)
			corners := []layout.Point{{X: r.Left, Y: r.Top}, {X: r.Right, Y: r.Top}, {X: r.Right, Y: r.Bottom}, {X: r.Left, Y: r.Bottom}}
			for i, corner := range corners {
				if wire.Crosses(corner, corners[(i+1)%4]) {
					t.Fatalf("%v runs through %s", wire.Edge, box.Node.ID)
				}
			}
		}
	}
}

func TestAnyGraphArrangesWithoutOverlapAndWiresGoAround(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := workflowtest.Tangle(catalog).Draw(t, "graph")
		if d := layout.New(catalog, g, nil); len(d.Wires)+len(d.Broken) != len(g.Edges) {
			t.Fatalf("%d wires and %d broken of %d edges", len(d.Wires), len(d.Broken), len(g.Edges))
		}
		tidy := arranged(g)
		expectTidy(t, layout.New(catalog, tidy, nil))
		if !slices.Equal(layout.Arrange(catalog, tidy), layout.Arrange(catalog, g)) {
			t.Fatal("arranging again moves nodes")
		}
	})
}

func TestALongGraphWrapsIntoRows(t *testing.T) {
	d := layout.New(catalog, arranged(workflowtest.Large(1000)), nil)
	expectTidy(t, d)
	if shape := d.Bounds.Width() / d.Bounds.Height(); shape < 0.8 || shape > 2 {
		t.Errorf("it is %.1f times as wide as high", shape)
	}
}

func TestAWireGivesWayToANodeMovedOntoIt(t *testing.T) {
	g := workflowtest.Sketch("a:run_shell c:run_shell b:run_shell", "a>b")
	g.Nodes[1].Position.Y = 500
	before := layout.New(catalog, g, nil)
	moved := g.Clone()
	moved.Nodes[1].Position.Y = 0
	after := layout.New(catalog, moved, before)
	expectTidy(t, after)
	if back := layout.New(catalog, g, after); len(back.Wires[0].Points) != 2 {
		t.Error("the wire keeps its detour after the node has left")
	}
}

func TestLoopsToDifferentNodesDoNotShareALine(t *testing.T) {
	g := workflowtest.Sketch("a:run_shell b:run_shell c:run_shell d:run_shell", "c>b d>a")
	d := layout.New(catalog, g, nil)
	for _, point := range d.Wires[0].Points {
		if d.Wires[1].Distance(point) < 4 {
			t.Fatalf("the loops meet at %v", point)
		}
	}
}

func TestEveryLabelOfAnImportedNodeHasAPort(t *testing.T) {
	g := workflowtest.Sketch("a:python_script c:condition b:end", "a.retry>c a.Done>b c.True>b")
	d := layout.New(catalog, g, nil)
	for id, want := range map[string][]string{"a": {"", "retry", "Done", "error"}, "c": {"true", "false", "error"}} {
		var labels []string
		for _, port := range d.Box(id).Outputs {
			labels = append(labels, port.Label)
		}
		if !slices.Equal(labels, want) {
			t.Errorf("%s has the ports %q, want %q", id, labels, want)
		}
	}
}

func TestANoteKeepsAllItsTextWithinItsWidth(t *testing.T) {
	for text, want := range map[string][]string{
		strings.Repeat("word ", 10):       {strings.Repeat("word ", 7) + "word", "word word"},
		strings.Repeat("x", 50) + "\n\ny": {strings.Repeat("x", 42), strings.Repeat("x", 8), "", "y"},
		"a " + strings.Repeat("学", 30):    {"a " + strings.Repeat("学", 20), strings.Repeat("学", 10)},
		strings.Repeat("学", 21) + "。":     {strings.Repeat("学", 20), "学。"},
		strings.Repeat("line\n", 50):      append(slices.Repeat([]string{"line"}, 40), "…"),
	} {
		g := workflowtest.Sketch("n:note", "")
		g.Nodes[0].Config["text"] = text
		if got := layout.Measure(catalog, g).Boxes[0].Lines; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAChineseTitleGetsTheRoomOfTwiceAsManyLetters(t *testing.T) {
	g := workflowtest.Sketch("a:end b:end", "")
	g.Nodes[0].Label, g.Nodes[1].Label = "实验结束了", "It is over"
	if d := layout.Measure(catalog, g); d.Boxes[0].Width() != d.Boxes[1].Width() {
		t.Errorf("it is %v wide, want %v", d.Boxes[0].Width(), d.Boxes[1].Width())
	}
}

func BenchmarkArrange1000(b *testing.B) {
	g := workflowtest.Large(1000)
	for b.Loop() {
		layout.Arrange(catalog, g)
	}
}

func BenchmarkRoute1000(b *testing.B) {
	g := arranged(workflowtest.Large(1000))
	for b.Loop() {
		layout.New(catalog, g, nil)
	}
}

// BenchmarkRouteTangle1000 is the worst case: every wire is long, and no two nodes line up.
func BenchmarkRouteTangle1000(b *testing.B) {
	g, random := workflowtest.Large(1000), rand.New(rand.NewPCG(1, 2))
	for _, node := range g.Nodes {
		node.Position = layout.Point{X: 9000 * random.Float64(), Y: 6000 * random.Float64()}
	}
	for b.Loop() {
		layout.New(catalog, g, nil)
	}
}
