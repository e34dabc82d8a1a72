// Package wizard turns a user's data or code into a project, in a few questions and a dry run.
package wizard

import (
	"cmp"
	"path/filepath"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"cultivar/core/scaffold"
	"cultivar/sandbox/excerpt"
	"cultivar/ui/style"
)

// Options connect the wizard to its window.
type Options struct {
	Window fyne.Window
	Do     style.Dispatcher
	// Source is a file or folder to start from, or empty.
	Source string
	// OnDone is given the new project's config file.
	OnDone   func(file string)
	OnCancel func()
}

var stepNames = []string{"Goal", "Details", "Dry run"}

// Wizard is the "New project" page. It belongs to the UI goroutine.
type Wizard struct {
	Options
	// Content is what to put in a window.
	Content fyne.CanvasObject

	steps, body, footer, problem *fyne.Container
	scroll                       *container.Scroll
	forms                        map[string]*details
	trial                        style.Loader[outcome]
}

// New opens the wizard, at the goal that suits Source if only one does.
func New(options Options) *Wizard {
	w := &Wizard{
		Options: options, steps: style.Row(style.Gap), body: style.Column(16), footer: style.Row(style.Gap), problem: container.NewStack(),
		forms: map[string]*details{}, trial: style.Loader[outcome]{Do: options.Do},
	}
	var page fyne.CanvasObject
	page, w.scroll = style.FormPage(760, w.body)
	help := style.IconButton(style.IconHelp, "A short tour of this view", func() { style.ShowTour(w.Window.Canvas(), w.Tour()) })
	title := style.Row(style.Gap, style.Picture(style.AppIcon, 28), style.NewText("New project").Sized(14).Bold())
	top := style.Header(style.Sized(180, 0, style.Pad(style.Gap, 0, title)), style.Grow(container.NewCenter(w.steps)), style.Sized(180, 0, style.Row(0, style.Grow(), help)))
	bottom := style.Column(0, style.Rule(), style.On(style.Panel, style.Pad(32, style.Margin, style.Narrow(760, w.footer))))
	w.Content = style.Frame(top, bottom, nil, nil, page)
	if suited := suitedGoals(w.Source); len(suited) == 1 {
		w.showDetails(suited[0])
	} else {
		w.showGoals()
	}
	return w
}

// Tour describes the page.
func (w *Wizard) Tour() []style.TourStop {
	return []style.TourStop{
		{Target: w.steps, Title: "Three steps", Text: "Say what you want and where your files are. A dry run then scores the starting point once, to show that it all works."},
		{Target: w.body, Title: "Your files are safe", Text: "The project works on copies, and never writes to the originals. Every answer can be changed later in Settings."},
	}
}

// Close abandons a dry run.
func (w *Wizard) Close() { w.trial.Cancel() }

func (w *Wizard) showStep(step int, title, about string, body fyne.CanvasObject, buttons ...fyne.CanvasObject) {
	var marks []fyne.CanvasObject
	for i, name := range stepNames {
		ink, label := style.Muted, style.NewText(name).In(style.Muted)
		if i == step {
			ink, label = style.Accent, style.NewText(name).Bold()
		}
		if i > 0 {
			marks = append(marks, style.Sized(36, 1, style.Rule()))
		}
		marks = append(marks, style.Badge(strconv.Itoa(i+1), ink), label)
	}
	w.Window.Canvas().Unfocus()
	style.Replace(w.steps, marks...)
	style.Replace(w.problem)
	style.Replace(w.body, style.Column(style.Tight, style.NewText(title).Sized(20).Bold(), style.NewParagraph(about, style.Muted)), body)
	w.setButtons(buttons...)
	w.scroll.ScrollToTop()
}

// setButtons puts the first on the left and the rest on the right.
func (w *Wizard) setButtons(buttons ...fyne.CanvasObject) {
	style.Replace(w.footer, append([]fyne.CanvasObject{buttons[0], style.Grow(w.problem)}, buttons[1:]...)...)
	w.scroll.Refresh()
}

func (w *Wizard) showGoals() {
	var cards []fyne.CanvasObject
	for i, g := range goals {
		needs := style.Badge("No model needed", style.Success)
		if g.needsAgent {
			needs = style.Badge("Needs an agent", style.Muted)
		}
		cards = append(cards, style.Offer(g.glyph, style.Series(i), g.title, g.about, func() { w.showDetails(g) }, needs))
	}
	about := "Pick the nearest. Everything can be changed afterwards."
	if w.Source != "" {
		about = "Starting from " + filepath.Base(w.Source) + ". " + about
	}
	w.showStep(0, "What do you want to do?", about, style.InPairs(cards), style.NewButton("Cancel", "", w.OnCancel))
}

// details is a goal's form. It keeps what was typed while the user is on another step.
type details struct {
	content     fyne.CanvasObject
	recipe      func() scaffold.Recipe
	folder      *style.PathEntry
	interpreter *style.PathEntry
	evaluations *style.Entry
	suggested   string // the folder, until the user types another
}

func (w *Wizard) newDetails(g goal) *details {
	d := &details{evaluations: style.NewEntry(strconv.Itoa(g.evaluations), ""), interpreter: style.NewPathEntry(w.Window, "", style.PickAnyFile)}
	d.folder = style.NewFolderEntry(w.Window, "")
	d.nameAfter("my-project")
	own, recipe, source := g.form(w, d.nameAfter)
	if d.recipe = recipe; g.suits(w.Source) {
		source.Entry.SetText(w.Source)
	}
	common := style.Shares(16, []float32{3, 1},
		style.Field("Folder for the project", d.folder, ""), style.Field("Evaluations", d.evaluations, ""))
	column := style.Column(16, own, style.Pad(0, style.Tight, style.Rule()), common)
	if g.python != "" {
		d.interpreter.Entry.PlaceHolder = g.python
		column.Add(style.Field("Python", d.interpreter, ""))
	}
	d.content = column
	return d
}

// nameAfter suggests a folder for the project, named for its source.
func (d *details) nameAfter(source string) {
	if d.folder.Entry.Text == d.suggested && source != "" {
		d.suggested = style.ShortPath(scaffold.FreeFolder(strings.TrimSuffix(filepath.Base(source), filepath.Ext(source))))
		d.folder.Entry.SetText(d.suggested)
	}
}

func (w *Wizard) showDetails(g goal) {
	if w.forms[g.title] == nil {
		w.forms[g.title] = w.newDetails(g)
	}
	d := w.forms[g.title]
	create := style.NewButton("Create and try it", "", func() {
		evaluations, _ := strconv.Atoi(strings.TrimSpace(d.evaluations.Text)) // 0 is refused with the remedy
		basics, recipe := scaffold.Basics{Dir: d.folder.Path(), Evaluations: evaluations, Interpreter: d.interpreter.Path()}, d.recipe()
		if err := cmp.Or(recipe.Validate(), basics.Validate()); err != nil {
			w.complain(err)
		} else {
			w.try(g, basics, recipe)
		}
	})
	w.showStep(1, g.title, g.about, d.content, style.NewButton("Back", style.IconBack, w.showGoals), create.Primary())
	style.FocusFirst(d.content, w.Window.Canvas())
}

func (w *Wizard) complain(err error) {
	style.Replace(w.problem, style.Pad(style.Gap, 0, style.Row(style.Gap,
		style.Picture(style.IconWarning.In(style.Failure), 16), style.Grow(style.NewParagraph(excerpt.Start(style.Sentence(err), 400), style.Failure)))))
	w.footer.Refresh()
}

func suitedGoals(source string) (suited []goal) {
	for _, g := range goals {
		if g.suits(source) {
			suited = append(suited, g)
		}
	}
	return suited
}
