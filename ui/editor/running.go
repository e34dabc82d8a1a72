package editor

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"strings"
	"time"

	"cultivar/core"
	"cultivar/core/workflow"
	"cultivar/core/workflow/edit"
	"cultivar/core/workflow/layout"
	"cultivar/ui/editor/board"
	"cultivar/ui/editor/inspector"
	"cultivar/ui/style"
)

const maxTipLength = 600

// SetStatus shows how the run is going, and goes to the node at which it has newly paused.
func (e *Editor) SetStatus(status core.Status) {
	before := e.status
	e.status = status
	e.inspector.SetStatus(status)
	e.showStatus()
	e.showChart()
	if path := waitingAt(status); path != "" && path != waitingAt(before) && e.shown().Find(path) != nil && !e.typing() {
		e.enter(path.Parent())
		e.board.Select(e.shown().Find(path).ID)
		e.board.RevealSelection()
	}
}

// SetWatching says whether another process has a run going, of which only the chart is known.
func (e *Editor) SetWatching(watching bool) {
	e.watching = watching
	e.showChart()
}

// showChart leaves its room to a node's settings, unless the run is going.
func (e *Editor) showChart() {
	run := e.status.Run
	if shown := e.watching || run.State.Live() || run.ID != 0 && !e.oneSelected(); e.chart != nil && shown != e.chart.Visible() {
		style.SetVisible(e.chart, shown)
		style.Rearrange(e.side) // Fyne does not, when the last object of a container is hidden
	}
}

// typing reports whether the keyboard is somewhere that a change of selection would take it from.
func (e *Editor) typing() bool {
	on := e.options.Window.Canvas()
	_, text := on.Focused().(interface{ AcceptsTab() bool })
	return text && !e.board.Focused() || on.Overlays().Top() != nil
}

func waitingAt(status core.Status) (first workflow.Path) {
	for path, activity := range status.Nodes {
		if activity.Waiting && (first == "" || path < first) {
			first = path
		}
	}
	return first
}

// holder returns the node of the open level that is, or contains, the one at a path.
func (e *Editor) holder(path workflow.Path) (id string, itself bool) {
	if e.level != "" && !strings.HasPrefix(string(path), string(e.level)+"/") {
		return "", false
	}
	if ids := path.IDs()[len(e.level.IDs()):]; len(ids) > 0 {
		return ids[0], len(ids) == 1
	}
	return "", false
}

// showStatus marks the nodes with their problems, their activity and what a proposal does to them.
func (e *Editor) showStatus() {
	marks := map[string]board.Status{}
	e.markProblems(marks)
	going := e.status.Run.State.Live()
	for path, activity := range e.status.Nodes {
		id, itself := e.holder(path)
		mark := marks[id]
		if mark.Waiting = mark.Waiting || going && activity.Waiting; itself {
			mark.Active, mark.Failed, mark.Tally = going && activity.Active > 0, activity.Error != "", inspector.Tally(activity)
			if going || mark.Failed {
				output := strings.TrimSpace(cmp.Or(activity.Error, activity.Output))
				mark.Output = strings.ToValidUTF8(output[:min(len(output), maxTipLength)], "")
			}
		}
		marks[id] = mark
	}
	for id, change := range e.proposedChanges() {
		mark := marks[id]
		mark.Change = change
		marks[id] = mark
	}
	delete(marks, "")
	e.board.SetStatus(marks)
}

func (e *Editor) markProblems(marks map[string]board.Status) {
	for _, problem := range e.problems {
		id, itself := e.holder(problem.Path)
		mark, box := marks[id], e.board.Diagram().Box(id)
		if box == nil {
			continue
		}
		text := "Inside: " + problem.Message
		if itself {
			text = inspector.Explain(e.catalog, box.Node, problem)
		}
		if len(mark.Problem) < maxTipLength {
			mark.Problem = strings.TrimSpace(mark.Problem + "\n" + text)
		}
		mark.Fatal = mark.Fatal || !problem.Warning
		marks[id] = mark
	}
}

// sendBreakpoints tells a run that is going of those set or cleared, however that came about.
func (e *Editor) sendBreakpoints() {
	now := map[workflow.Path]bool{}
	for path, node := range e.Graph().All {
		if node.Breakpoint {
			now[path] = true
		}
	}
	if e.options.Send != nil && e.status.Run.State.Live() {
		for _, paths := range []map[workflow.Path]bool{now, e.breakpoints} {
			for path := range paths {
				if now[path] != e.breakpoints[path] {
					e.options.Send(core.SetBreakpoint{Path: path, On: now[path]})
				}
			}
		}
	}
	e.breakpoints = now
}

func (e *Editor) trySelected() {
	node := e.selectedNode()
	path, paid := e.level.Child(node.ID), false
	for _, part := range edit.Extract(e.shownLevel(), []string{node.ID}).All {
		paid = paid || layout.SpecOf(e.catalog, part).Paid
	}
	e.options.Permit(func() {
		if !paid {
			e.try(path)
			return
		}
		style.Ask(e.options.Window, "Call the model?", "Trying this node makes real calls, which may cost money and count against no budget.",
			style.Cancel, style.Choice{Label: "Try it", Do: func() { e.try(path) }})
	})
}

func (e *Editor) try(path workflow.Path) {
	project, graph, values, began := e.project, e.shown(), e.status.Context, time.Now()
	e.showPanel(inspectorPanel, true)
	e.inspector.ShowTrial(inspector.Trial{Path: path, Stop: func() {
		e.trial.Cancel()
		e.inspector.ShowTrial(inspector.Trial{Path: path, Done: true, Err: errStopped})
	}})
	e.trial.Load(func(ctx context.Context) (trial inspector.Trial, err error) {
		var log bytes.Buffer
		trial.Changed, err = core.TryNode(ctx, project, graph, path, values, io.MultiWriter(&log, cmp.Or(e.options.Console, io.Discard)))
		trial.Log = log.String()
		return trial, err
	}, func(trial inspector.Trial, err error) {
		trial.Path, trial.Done, trial.Took, trial.Err = path, true, time.Since(began), err
		e.inspector.ShowTrial(trial)
	})
}
