package results

import (
	"reflect"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"cultivar/agents"
	"cultivar/core/report"
	"cultivar/core/report/document"
	"cultivar/core/store"
	"cultivar/ui/style"
)

// The tabs of the detail pane.
const (
	overviewTab = "Overview"
	changesTab  = "Changes"
	agentTab    = "Agent"
	outputTab   = "Output"
	imagesTab   = "Images"
)

// evidence is what the record and the folder hold on one experiment.
type evidence struct {
	snapshot *store.Snapshot
	*store.Experiment
	sections             []document.Section
	conversation, output []report.Entry
	images               []string
	resumable            bool // an agent's conversation can be continued
}

func gather(s *store.Snapshot, e *store.Experiment) *evidence {
	notes, err := read(s.Root, func(r *store.Reader) ([]store.Note, error) { return report.NotesOf(r, s.Run.ID, e) })
	found := &evidence{
		snapshot: s, Experiment: e, sections: report.Describe(s, e, notes),
		conversation: report.Conversation(notes), output: report.Output(notes), images: imagesOf(s.Root, e),
		resumable: slices.ContainsFunc(notes, reopens),
	}
	if err != nil {
		found.sections = slices.Insert(found.sections, 0, document.Section{Blocks: []document.Block{document.Warning(err.Error())}})
	}
	return found
}

// reopens reports whether a note is of a conversation that a coding program can go on with.
func reopens(note store.Note) bool {
	return note.Call != nil && note.Call.Conversation != "" &&
		slices.ContainsFunc(agents.Backends(), func(b agents.Backend) bool { return b.Name == note.Call.Backend && b.Install != "" })
}

func (e *evidence) tabs() []string {
	tabs := []string{overviewTab, changesTab}
	for i, count := range []int{len(e.conversation), len(e.output), len(e.images)} {
		if count > 0 {
			tabs = append(tabs, []string{agentTab, outputTab, imagesTab}[i])
		}
	}
	return tabs
}

func (e *evidence) sameExperiment(other *evidence) bool {
	return other != nil && e.Seq == other.Seq && e.snapshot.Run.ID == other.snapshot.Run.ID && e.snapshot.Root == other.snapshot.Root
}

// detail is the pane of the selected experiment.
type detail struct {
	content fyne.CanvasObject
	view    *View
	reader  style.Refresher[*evidence]
	shown   *evidence
	tab     string

	name, score   *style.Text
	badges        *fyne.Container
	actions       actionBar
	tabBar, pages *fyne.Container
	overview      *fyne.Container
	scroll        *container.Scroll
	changes       *changes
	agent, output *transcript
	gallery       *gallery
	filled, empty fyne.CanvasObject
}

func newDetail(v *View) *detail {
	d := &detail{
		view: v, tab: overviewTab, name: style.Title("").Elided(), score: style.NewText("").Sized(style.TitleSize).Bold(),
		badges: style.Row(style.Tight), tabBar: style.Row(0), pages: container.NewStack(), overview: style.Column(style.Margin + 2),
		changes: newChanges(v), agent: newTranscript(style.Prose), output: newTranscript(style.Plain), gallery: newGallery(v.options.Do),
	}
	d.reader = style.Refresher[*evidence]{Do: v.options.Do, Rest: slowRefresh}
	d.scroll = container.NewVScroll(style.Pad(style.Margin+2, style.Margin, d.overview))
	title := style.Column(3, style.Row(style.Gap, style.Grow(d.name), d.score), style.Sized(0, 20, d.badges))
	top := style.Column(0,
		style.Sized(0, headerHeight, style.Pad(style.Margin+2, style.Gap, title)), style.Rule(),
		style.Pad(style.Margin, style.Gap, style.Column(style.Gap, d.newActions(), d.tabBar)))
	d.filled = style.Frame(top, nil, nil, nil, d.pages)
	d.empty = style.Empty(style.IconFlask, "No experiment yet", "The first appears here as soon as it is proposed.")
	d.filled.Hide()
	d.content = style.On(style.Panel, container.NewStack(d.empty, d.filled))
	return d
}

// show reads the selected experiment again: at once if it is another, and otherwise at leisure.
func (d *detail) show() {
	s, e := d.view.snapshot, d.view.Selected()
	style.SetVisible(d.empty, e == nil)
	if e == nil {
		d.filled.Hide()
		return
	}
	if !d.view.following && (d.shown == nil || d.shown.Seq != e.Seq) {
		d.reader.Hurry()
	}
	d.reader.Run(func() (*evidence, error) { return gather(s, e), nil }, func(found *evidence, err error) {
		if style.ShowError(d.view.options.Window, "Cannot read the experiment", err); err == nil && d.view.Selected() != nil {
			d.present(found)
		}
	})
}

func (d *detail) present(e *evidence) {
	old := d.shown
	other := !e.sameExperiment(old)
	d.shown = e
	style.SetVisible(d.filled, true)
	d.name.SetText(e.ID)
	d.score.SetText(fitnessText(e.Experiment))
	if other || !slices.Equal(badgesOf(e), badgesOf(old)) {
		d.showBadges()
	}
	if other || !reflect.DeepEqual(e.sections, old.sections) {
		views := &overviewer{window: d.view.options.Window}
		style.Replace(d.overview, append(views.sections(e.sections), d.parents()...)...)
	}
	if other {
		d.scroll.ScrollToTop()
	}
	if other || !slices.Equal(e.tabs(), old.tabs()) {
		d.showTabs()
	}
	d.agent.show(e.conversation, other)
	d.output.show(e.output, other)
	d.showPage()
	d.updateActions()
}

type badge struct {
	text string
	ink  style.ColorName
}

func badgesOf(e *evidence) (badges []badge) {
	add := func(applies bool, text string, ink style.ColorName) {
		if applies {
			badges = append(badges, badge{text, ink})
		}
	}
	run := e.snapshot.Run
	add(e.Seq == run.Best, "best", style.Best)
	add(e.Seq == run.Baseline, "baseline", style.Muted)
	add(true, report.Standing(e.Experiment), statusInk(e.Experiment))
	add(e.Verdict != "", e.Verdict, verdictInk(e.Experiment))
	add(e.Unsealed, "not sealed", style.Warning)
	return badges
}

func (d *detail) showBadges() {
	var views []fyne.CanvasObject
	for _, b := range badgesOf(d.shown) {
		views = append(views, style.Badge(b.text, b.ink))
	}
	if d.actions.evaluating {
		views = append(views, style.Badge("evaluating…", style.Running))
	}
	style.Replace(d.badges, views...)
}

// parents links to the experiment's parents.
func (d *detail) parents() []fyne.CanvasObject {
	links := style.Column(style.Tight, style.Heading("Parents"))
	for _, seq := range d.shown.Parents {
		if parent := d.shown.snapshot.At(seq); parent != nil {
			line := style.Row(style.Gap, style.Grow(style.NewText(parent.ID).In(style.Accent).Elided()), style.NewText(report.Outcome(parent)))
			link := style.NewPressable(style.Pad(style.Gap, 5, line), func() { d.view.pick(seq) })
			link.Stroke = style.Border
			links.Add(link)
		}
	}
	if len(links.Objects) == 1 {
		return nil
	}
	return []fyne.CanvasObject{links}
}

// page is the tab that the user chose or, if this experiment lacks it, the overview.
func (d *detail) page() string {
	if slices.Contains(d.shown.tabs(), d.tab) {
		return d.tab
	}
	return overviewTab
}

func (d *detail) showTabs() {
	tabs := d.shown.tabs()
	segments := style.NewSegments(tabs, func(i int) { d.switchTo(tabs[i]) })
	segments.Selected = slices.Index(tabs, d.page())
	style.Replace(d.tabBar, segments)
}

func (d *detail) switchTo(tab string) {
	d.tab = tab
	d.showPage()
}

func (d *detail) showPage() {
	page := map[string]fyne.CanvasObject{
		overviewTab: d.scroll, changesTab: d.changes.content, agentTab: d.agent.content, outputTab: d.output.content, imagesTab: d.gallery.content,
	}[d.page()]
	switch d.page() {
	case changesTab:
		d.changes.show(d.shown)
	case imagesTab:
		d.gallery.show(d.shown)
	}
	if len(d.pages.Objects) == 0 || d.pages.Objects[0] != page {
		style.Replace(d.pages, page)
	}
}
