package results

import (
	"os"
	"strings"

	"fyne.io/fyne/v2"

	"cultivar/core"
	"cultivar/core/project"
	"cultivar/core/report/figure"
	"cultivar/ui/style"
)

// actionBar holds what can be done with the selected experiment.
type actionBar struct {
	branch, again, note, terminal, more *style.Button
	evaluating                          bool
}

func (d *detail) newActions() fyne.CanvasObject {
	a := &d.actions
	a.branch = style.NewButton("Branch", style.IconBranch, d.askBranch).WithTip("Start a new run from this experiment")
	a.note = style.NewButton("Note", style.IconEdit, d.askNote).WithTip("Add a note, or a hint for the next step")
	a.again = style.IconButton(style.IconRefresh, "Evaluate again", func() { d.view.options.Permit(d.evaluateAgain) })
	a.terminal = style.IconButton(style.IconTerminal, "Open in terminal", func() {
		d.inFolder(func(dir string) { d.view.options.OpenTerminal(dir) })
	})
	export := style.IconButton(style.IconExport, "Export: copy its folder to another place", d.askExport)
	a.more = style.IconButton(style.IconMore, "More", func() { a.more.ShowMenu(d.moreActions()...) })
	return style.Row(style.Tight, a.branch, a.note, style.Grow(), a.again, export, a.terminal, a.more)
}

func (d *detail) updateActions() {
	if d.shown == nil {
		return
	}
	a, writable := &d.actions, !d.view.readOnly
	style.SetVisible(a.branch, d.view.project.Candidate.Kind == "files")
	a.branch.SetEnabled(writable && d.shown.Dir != "" && d.shown.Done())
	a.note.SetEnabled(writable)
	a.again.SetEnabled(writable && d.shown.Done() && !a.evaluating)
}

func (d *detail) moreActions() []*fyne.MenuItem {
	e := d.shown
	copyText := func(text string) func() { return func() { fyne.CurrentApp().Clipboard().SetContent(text) } }
	return []*fyne.MenuItem{
		{Label: "Show in Files", Action: func() { d.inFolder(d.view.options.ShowFiles) }},
		{Label: "Continue the Conversation", Disabled: !e.resumable, Action: func() { d.view.options.Permit(d.continueConversation) }},
		fyne.NewMenuItemSeparator(),
		{Label: "Copy the Name", Action: copyText(e.ID)},
		{Label: "Copy the Candidate", Disabled: d.view.project.Candidate.Kind == "files", Action: copyText(figure.Text(e.Candidate))},
	}
}

// folderJob returns a job that finds the shown experiment's folder, making it if need be.
func (d *detail) folderJob() func() (string, error) {
	p, e := d.view.project, d.shown
	return func() (string, error) { return core.Folder(p, e.snapshot.Run.ID, e.Experiment) }
}

func (d *detail) inFolder(use func(dir string)) {
	style.Go(d.view.options.Do, d.folderJob(), func(dir string, err error) {
		if style.ShowError(d.view.options.Window, "Cannot open the experiment's folder", err); err == nil {
			use(dir)
		}
	})
}

func (d *detail) continueConversation() {
	program, err := os.Executable()
	if style.ShowError(d.view.options.Window, "Cannot continue the conversation", err); err == nil {
		d.inFolder(func(dir string) {
			d.view.options.OpenTerminal(dir, program, "chat", "--project", d.view.project.File, dir)
		})
	}
}

// send gives the engine a command, then reads the experiment again.
func (d *detail) send(command core.Command, failure string, done func(error)) {
	style.Try(d.view.options.Do, func() error { return d.view.options.Send(command) }, func(err error) {
		style.ShowError(d.view.options.Window, failure, err)
		done(err)
		d.reader.Hurry()
		d.show()
	})
}

func (d *detail) evaluateAgain() {
	busy := func(evaluating bool) {
		d.actions.evaluating = evaluating
		d.showBadges()
		d.updateActions()
	}
	busy(true)
	command := core.Reevaluate{Project: d.view.project, Run: d.shown.snapshot.Run.ID, Seq: d.shown.Seq}
	d.send(command, "Cannot evaluate it again", func(error) { busy(false) })
}

func newTextArea(placeholder string) *style.Entry {
	entry := style.NewEntry("", placeholder)
	entry.MultiLine, entry.Wrapping = true, fyne.TextWrapWord
	return entry
}

func (d *detail) askNote() {
	e, comment, hint := d.shown, newTextArea("What you noticed"), newTextArea("What to try, or to avoid")
	form := style.Column(style.Margin, style.Field("Note", comment, "Kept with the experiment."))
	if run := e.snapshot.Run; run.Calls > 0 || run.Kind == "files" {
		form.Add(style.Field("Hint for the next step", hint, "Agents see it in the prompts that follow."))
	}
	style.ShowDialog(d.view.options.Window, "Note on "+e.ID, style.DialogWidth, form, style.Cancel, style.Choice{Label: "Add", Do: func() {
		command := core.Annotate{
			Project: d.view.project, Run: e.snapshot.Run.ID, Seq: e.Seq,
			Comment: strings.TrimSpace(comment.Text), Hint: strings.TrimSpace(hint.Text),
		}
		if command.Comment != "" || command.Hint != "" {
			d.send(command, "Cannot add the note", func(err error) { keepIfLost(err, command.Comment+"\n"+command.Hint) })
		}
	}})
}

// keepIfLost leaves what the user typed on the clipboard if it could not be saved.
func keepIfLost(err error, text string) {
	if err != nil {
		fyne.CurrentApp().Clipboard().SetContent(strings.TrimSpace(text))
	}
}

func (d *detail) askBranch() {
	e, name, hint := d.shown, style.NewEntry("", "Optional"), newTextArea("What this branch should explore")
	form := style.Column(style.Margin, style.Field("Hint", hint, "A new run starts from a copy of this experiment's files."))
	if e.onLadder() {
		form.Add(style.Field("Name", name, ""))
	}
	style.ShowDialog(d.view.options.Window, "Branch from "+e.ID, style.DialogWidth, form, style.Cancel, style.Choice{Label: "Start", Do: func() {
		p, err := branched(d.view.project, e, strings.TrimSpace(name.Text), strings.TrimSpace(hint.Text))
		if style.ShowError(d.view.options.Window, "Cannot branch from here", err); err == nil {
			d.view.options.Branch(p)
		}
	}})
}

func (e *evidence) onLadder() bool { return e.snapshot.Run.Branch != 0 || e.snapshot.Run.Imported }

// branched returns a copy of the project that starts from an experiment: as a
// new branch of a ladder or, since a population has none, as its seed.
func branched(p *project.Project, e *evidence, name, hint string) (_ *project.Project, err error) {
	changes := [][2]string{{"mode", "new"}, {"parent_exp", e.Dir}, {"branch_name", name}, {"branch_hint", hint}}
	if !e.onLadder() {
		changes = [][2]string{{"candidate.seed", e.Dir}, {"task", strings.TrimSpace(p.Task + "\n\n" + hint)}}
	}
	for _, change := range changes {
		if p, err = p.With(change[1], strings.Split(change[0], ".")...); err != nil {
			return nil, err
		}
	}
	return p, nil
}
