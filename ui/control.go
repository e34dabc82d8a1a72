package ui

import (
	"cultivar/core"
	"cultivar/core/project"
	"cultivar/core/store"
	"cultivar/ui/style"
)

func (w *workspace) send(command core.Command) {
	w.background("The run did not take the command", func() error { return w.session.Send(command) }, nil)
}

// steer sends a command to this window's run, or the same as a request to another process's.
func (w *workspace) steer(command core.Command, action string) {
	w.steerThen(command, core.Request{Action: action}, nil)
}

func (w *workspace) steerThen(command core.Command, request core.Request, taken func()) {
	p, foreign := w.project, w.state.Foreign
	w.background("The run did not take the command", func() error {
		if foreign {
			return request.Send(p)
		}
		return w.session.Send(command)
	}, taken)
}

func (w *workspace) answer(question core.Question, approve bool, note string) {
	request, done := core.Request{Action: core.RequestReject, Question: question.Text, Comment: note}, "Rejected"
	if approve {
		request.Action, done = core.RequestApprove, "Approved"
	}
	// A workflow may ask the same again at once, and then nothing else shows that the answer was taken.
	w.steerThen(core.Answer{ID: question.ID, Approve: approve, Text: note}, request, func() { w.shell.toasts.show(done + ": " + question.Text) })
}

func (w *workspace) step() { w.send(core.Step{}) }
func (w *workspace) stop() { w.steer(core.Stop{}, core.RequestStop) }

func (w *workspace) pause() {
	w.held = true
	w.steer(core.Pause{}, core.RequestPause)
}

func (w *workspace) resume() { w.steer(core.Resume{}, core.RequestResume) }

func (w *workspace) run() {
	switch {
	case !w.phase.canRun():
	case w.phase.state == store.Paused:
		w.resume()
	default:
		w.withSaved(func(p *project.Project) { w.prepare(p, false) })
	}
}

func (w *workspace) runAfresh() { w.withSaved(func(p *project.Project) { w.prepare(p, true) }) }

// branch begins a new run of a variant of the project.
func (w *workspace) branch(variant *project.Project) {
	if w.phase.state.Live() {
		style.Ask(w.window, "A run is going", "A project has one run at a time. Stop this one, then branch.", style.Choice{Label: "Close"})
		return
	}
	w.permit(func() { w.prepare(variant, true) })
}

// background works off the UI goroutine. It then calls next, which may be nil, or says what failed.
func (w *workspace) background(failure string, work func() error, next func()) {
	style.Try(w.do, work, func(err error) {
		if style.ShowError(w.window, failure, err); err == nil && next != nil {
			next()
		}
	})
}
