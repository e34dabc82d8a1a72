package editor

import (
	"cmp"
	"fmt"
	"strings"

	"fyne.io/fyne/v2"

	"cultivar/core/workflow"
	"cultivar/core/workflow/edit"
	"cultivar/core/workflow/layout"
	"cultivar/ui/editor/board"
	"cultivar/ui/editor/inspector"
	"cultivar/ui/style"
)

// nextSpot is where a node goes that nobody pointed at a place for: after the
// selected node or in the selected wire, or else at the pointer or mid-view.
func (e *Editor) nextSpot(atPointer bool) board.Spot {
	at, inside := e.board.Pointer()
	if !inside || !atPointer {
		middle := e.board.Seen().Center()
		at = workflow.Point{X: float64(middle.X) - layout.NodeWidth/2, Y: float64(middle.Y)}
	}
	if wire := e.board.SelectedWire(); wire != nil {
		return board.Spot{At: at, Source: wire.Source, Port: wire.Label, Beside: true}
	}
	if node := e.selectedNode(); node != nil {
		if outputs := e.board.Diagram().Box(node.ID).Outputs; len(outputs) > 0 {
			port := outputs[0]
			for _, other := range outputs[1:] {
				if port.Wired && !other.Wired && other.Label != workflow.ErrorPort {
					port = other
				}
			}
			return board.Spot{At: port.At, Source: node.ID, Port: port.Label, Beside: true}
		}
	}
	return board.Spot{At: at}
}

func (e *Editor) titleOf(id string) string {
	box := e.board.Diagram().Box(id)
	return box.Spec.NodeTitle(box.Node)
}

func (e *Editor) searchTypes(spot board.Spot) {
	prompt := "Add a node"
	if spot.Source != "" {
		prompt = strings.TrimSpace(fmt.Sprintf("Add after “%s” %s", e.titleOf(spot.Source), spot.Port))
	} else if spot.Target != "" {
		prompt = fmt.Sprintf("Add before “%s”", e.titleOf(spot.Target))
	}
	var options []option
	for _, spec := range e.catalog.Sorted() {
		if spot.Source != "" && spec.NoInput || spot.Target != "" && spec.NoOutput {
			continue
		}
		glyph, ink := board.Look(spec)
		options = append(options, option{glyph, ink, spec.Title, spec.Help, spec.Type + " " + string(spec.Group), func() { e.add(spec, spot) }})
	}
	e.choose(prompt, e.board.Screen(spot.At).AddXY(style.Gap, style.Gap), options)
}

// add puts a new node at a spot, its input where the spot is, and selects it.
func (e *Editor) add(spec *workflow.Spec, spot board.Spot) {
	var id string
	corner := workflow.Point{X: spot.At.X, Y: spot.At.Y - layout.Grid}
	if spot.Target != "" {
		corner.X -= layout.NewBox(spec, spec.NewNode(""), nil).Width()
	}
	added := e.edit("Add "+spec.Title, func(d *edit.Draft) (err error) {
		if id, err = d.Add(spec.Type, layout.Snap(corner)); err != nil {
			return err
		}
		return e.attach(d, id, spec, spot)
	})
	if added {
		e.board.Select(id)
		e.board.RevealSelection()
	}
	e.Focus()
}

func (e *Editor) attach(d *edit.Draft, id string, spec *workflow.Spec, spot board.Spot) (err error) {
	switch {
	case spot.Wire != nil:
		return d.Insert(id, *spot.Wire)
	case spot.Target != "":
		err = d.Connect(id, spec.Outputs(d.Node(id))[0], spot.Target)
	case spot.Source != "" && !spec.NoInput:
		err = d.Follow(id, spot.Source, spot.Port)
	}
	if spot.Beside && err == nil && !spec.NoInput {
		d.PlaceAfter(id, spot.Source)
	} else {
		d.Settle(id)
	}
	return err
}

// find searches every level, by name and by what the settings say.
func (e *Editor) find() {
	var options []option
	within := map[workflow.Path]string{}
	for path, node := range e.shown().All {
		spec := layout.SpecOf(e.catalog, node)
		glyph, ink := board.Look(spec)
		if node.Body != nil {
			within[path] = within[path.Parent()] + spec.NodeTitle(node) + " › "
		}
		keywords := []string{node.ID, node.Type}
		for key := range node.Config {
			keywords = append(keywords, node.Config.Text(key))
		}
		options = append(options, option{glyph, ink, spec.NodeTitle(node), within[path.Parent()] + board.Summary(spec, node),
			strings.Join(keywords, " "), func() { e.Reveal(path) }})
	}
	e.choose("Find a node, or words in its settings", e.chooserPlace(), options)
}

// connectByKeyboard asks which output of the selected node, if it has several, and then where to.
func (e *Editor) connectByKeyboard() {
	box := e.board.Diagram().Box(e.selectedNode().ID)
	var options []option
	for _, port := range box.Outputs {
		detail := "Not connected"
		if wire := e.wireFrom(port); wire != nil {
			detail = "Leads to “" + e.titleOf(wire.Edge.Target) + "”"
		}
		options = append(options, option{style.IconLink, style.Muted, cmp.Or(port.Label, "next"), detail, "", func() { e.chooseTarget(box, port) }})
	}
	if len(options) == 1 {
		options[0].pick()
	} else if len(options) > 1 {
		e.choose("Connect which output?", e.chooserPlace(), options)
	}
}

func (e *Editor) wireFrom(port layout.Port) *layout.Wire {
	for _, wire := range e.board.Diagram().Wires {
		if wire.From == port {
			return wire
		}
	}
	return nil
}

func (e *Editor) chooseTarget(source *layout.Box, port layout.Port) {
	var options []option
	for _, box := range e.board.Diagram().Boxes {
		if edit.Refusal(source, port.Label, box) == nil {
			glyph, ink := board.Look(box.Spec)
			options = append(options, option{glyph, ink, box.Spec.NodeTitle(box.Node), board.Summary(box.Spec, box.Node), box.Node.ID, func() {
				e.edit("Connect", func(d *edit.Draft) error { return d.Connect(source.Node.ID, port.Label, box.Node.ID) })
			}})
		}
	}
	if wire := e.wireFrom(port); wire != nil {
		options = append(options, option{style.IconClose, style.Failure, "Disconnect", "Remove the wire", "", func() { e.disconnect(wire.Edge) }})
	}
	e.choose("Connect to…", e.chooserPlace(), options)
}

// selectToward selects the nearest node in a direction, or with none selected the start.
func (e *Editor) selectToward(way fyne.Delta, extend bool) {
	selection := e.board.Selection()
	next := e.shownLevel().Start()
	if area, any := e.board.SelectionArea(); any {
		next = e.board.Diagram().Toward(area, workflow.Point{X: float64(way.DX), Y: float64(way.DY)})
	} else if next == nil && len(e.shownLevel().Nodes) > 0 {
		next = e.shownLevel().Nodes[0]
	}
	if next == nil {
		return
	}
	if !extend {
		selection = nil
	}
	e.board.Select(append(selection, next.ID)...)
	e.board.RevealSelection()
}

// nextProblem goes to the node with a problem that follows the selected one.
func (e *Editor) nextProblem() {
	if len(e.problems) == 0 {
		return
	}
	next := e.problems[0]
	for i, problem := range e.problems {
		if node := e.selectedNode(); node != nil && problem.Path == e.level.Child(node.ID) {
			next = e.problems[(i+1)%len(e.problems)]
		}
	}
	e.board.Select()
	e.showPanel(inspectorPanel, true)
	e.inspector.ShowTab(inspector.SettingsTab)
	e.Reveal(next.Path)
}
