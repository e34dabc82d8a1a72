// Package settings edits a project's config.json, and the user's own preferences.
package settings

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"github.com/goccy/go-json"

	"cultivar/core/candidates"
	"cultivar/core/jsonfile"
	"cultivar/core/project"
	"cultivar/ui/style"
)

// Options connect the page to its window.
type Options struct {
	Window fyne.Window
	Do     style.Dispatcher
	// File is the config to edit. If it is empty the page has only the user's preferences.
	File string
	// OnSaved is given the project after it is saved, under its own name or another.
	OnSaved func(*project.Project)
	OnDirty func()
	// Permit calls next once the user trusts the project to run its programs.
	Permit func(next func())
	// SetUpPython creates the saved project's Python environment.
	SetUpPython func()
}

// section is one entry of the page's list.
type section struct {
	title string
	glyph style.Glyph
	about string
	// keys are the config's fields that it edits.
	keys  []string
	build func(*Page, form) fyne.CanvasObject
}

// Page is the Settings view. It belongs to the UI goroutine.
type Page struct {
	Options
	// Content is what to put in a window.
	Content *fyne.Container

	draft    *draft
	saved    []byte
	root     string
	problem  error
	checker  style.Loader[*project.Project]
	machine  *machine
	sections []section
	current  int
	// aside and chosenEvaluator remember choices that the draft cannot hold.
	aside           map[string]json.RawMessage
	chosenEvaluator string

	list, body, status, footer *fyne.Container
	scroll                     *container.Scroll
	save, revert               *style.Button
}

// New reads the config, however broken it is, and shows where its first problem lies.
func New(options Options) *Page {
	p := &Page{
		Options: options, checker: style.Loader[*project.Project]{Do: options.Do}, root: filepath.Dir(options.File),
		list: style.Column(2), body: style.Column(fieldGap), status: container.NewStack(), sections: computerSections, aside: map[string]json.RawMessage{},
	}
	p.draft, p.machine = &draft{[]byte("{}"), p.changed}, &machine{page: p}
	p.save = style.NewButton("Save", "", func() { p.SaveThen(func() {}) }).Primary()
	p.revert = style.NewButton("Revert", "", p.Reload)
	buttons := style.Row(style.Gap, style.Grow(p.status), style.NewButton("Load…", "", p.load).Quiet(), style.NewButton("Save as…", "", p.saveAs).Quiet(), p.revert, p.save)
	p.footer = style.Column(0, style.Rule(), style.On(style.Panel, style.Pad(style.Wide, style.Gap, buttons)))
	var page fyne.CanvasObject
	page, p.scroll = style.FormPage(720, p.body)
	side := style.On(style.Panel, style.Sized(210, 0, container.NewVScroll(style.Pad(style.Gap, style.Tight, p.list))))
	p.Content = style.Frame(nil, nil, style.Frame(nil, nil, nil, style.Rule(), side), nil, style.Frame(nil, p.footer, nil, nil, page))
	if p.File == "" {
		p.draw()
		return p
	}
	p.sections = slices.Concat(projectSections, computerSections)
	p.Reload()
	p.showProblem()
	return p
}

// Reload drops any edits and reads the file again.
func (p *Page) Reload() {
	data, err := jsonfile.Read(p.File)
	if err != nil {
		data, _ = os.ReadFile(p.File) // to be mended as text; if it cannot be read either, the page starts empty
	}
	p.saved = data
	p.replace(data)
}

func (p *Page) replace(data []byte) {
	p.draft.data = data
	p.changed()
	p.draw()
}

// Adopt takes over a change that was saved from elsewhere in the app, and keeps the edits to other fields.
func (p *Page) Adopt(saved *project.Project) {
	before, after := draft{data: p.saved}, draft{data: saved.Raw}
	old, _ := jsonfile.Members(before.data)
	now, _ := jsonfile.Members(after.data)
	if !p.Dirty() {
		p.draft.data = saved.Raw
	} else if p.wellFormed() {
		for _, member := range slices.Concat(old, now) {
			if value := after.get(member.Key); value == nil {
				p.draft.put([]string{member.Key}, nil)
			} else if spell(value) != before.text(member.Key) {
				p.draft.put([]string{member.Key}, value)
			}
		}
	}
	p.saved = saved.Raw
	p.replace(p.draft.data)
}

// Dirty reports whether there are edits that are not saved.
func (p *Page) Dirty() bool {
	return p.File != "" && !bytes.Equal(p.draft.data, p.saved) && spell(p.draft.data) != spell(p.saved)
}

// Show opens the section with a title.
func (p *Page) Show(title string) {
	if at := slices.IndexFunc(p.sections, func(s section) bool { return s.title == title }); at >= 0 {
		p.current = at
		p.draw()
		p.scroll.ScrollToTop()
	}
}

// ShowField opens the section that edits a field of the config, such as "budget.usd".
func (p *Page) ShowField(field string) {
	key, _, _ := strings.Cut(strings.ReplaceAll(field, "[", "."), ".")
	title := jsonTitle
	for _, s := range p.sections {
		if slices.Contains(s.keys, key) {
			title = s.title
		}
	}
	p.Show(title)
}

// Tour describes the view.
func (p *Page) Tour() []style.TourStop {
	return []style.TourStop{
		{Target: p.list, Title: "Sections", Text: "The project's sections edit its config.json. Those of this computer hold your default agent, keys and appearance."},
		{Target: p.footer, Title: "Checked as you type", Text: "A problem is shown here, and nothing invalid is saved. " +
			"Changes apply from the next Run; variables also reach a run that is going."},
	}
}

func (p *Page) wellFormed() bool {
	_, err := jsonfile.Members(p.draft.data)
	return err == nil && jsonfile.CheckSyntax(p.File, p.draft.data) == nil
}

func (p *Page) draw() {
	var entries []fyne.CanvasObject
	for i, s := range p.sections {
		if heading, ok := listHeadings[s.title]; ok {
			entries = append(entries, style.Pad(style.Gap, 0, style.Sized(0, 36, style.Row(0, style.Heading(heading)))))
		}
		entries = append(entries, p.listEntry(s, i == p.current))
	}
	style.Replace(p.list, entries...)
	s := p.sections[p.current]
	style.SetVisible(p.footer, s.keys != nil || s.title == jsonTitle)
	var body fyne.CanvasObject
	if _, err := jsonfile.Members(p.draft.data); err != nil && s.keys != nil {
		body = style.Callout(style.Warning, "The file is not valid JSON. Mend it first.", style.NewButton("Show the JSON", "", func() { p.Show(jsonTitle) }))
	} else {
		body = s.build(p, form{p.draft, p.Window, p.root, p.draw, p.scroll.Scrolled})
	}
	style.Replace(p.body, style.Column(style.Tight, style.NewText(s.title).Sized(20).Bold(), style.NewParagraph(s.about, style.Muted)), body)
	p.scroll.Refresh()
}

func (p *Page) listEntry(s section, current bool) fyne.CanvasObject {
	ink, fill := style.Muted, style.ColorName("")
	if current {
		ink, fill = style.Accent, style.Selection
	}
	entry := style.NewPressable(style.Pad(style.Gap, 6, style.Row(style.Gap+2, style.Picture(s.glyph.In(ink), 16), style.NewText(s.title))), func() { p.Show(s.title) })
	entry.Fill = fill
	return entry
}

func parse(file string, data []byte) (*project.Project, error) {
	if err := jsonfile.CheckSyntax(file, data); err != nil {
		return nil, err
	}
	return project.Parse(file, data)
}

// changed checks the draft: its form at once, and what its candidate refers to in the background.
func (p *Page) changed() {
	p.checker.Cancel()
	parsed, err := parse(p.File, p.draft.data)
	p.setProblem(err, style.Failure)
	p.save.SetEnabled(p.Dirty() && err == nil)
	p.revert.SetEnabled(p.Dirty())
	p.OnDirty()
	if err != nil {
		return
	}
	p.root = parsed.Root
	p.checker.Load(func(ctx context.Context) (*project.Project, error) {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(typingPause):
		}
		kind, err := candidates.Open(parsed)
		if err == nil {
			candidates.Close(kind)
		}
		return parsed, err
	}, func(_ *project.Project, err error) { p.setProblem(err, style.Warning) })
}

// typingPause keeps a large data file from being read again at every key.
const typingPause = 400 * time.Millisecond

func (p *Page) setProblem(err error, ink style.ColorName) {
	if p.problem = err; err == nil {
		style.Replace(p.status, style.Caption(style.ShortPath(p.File)).Elided())
		return
	}
	text := strings.ReplaceAll(err.Error(), p.File+": ", "")
	line := style.Row(style.Gap, style.Picture(style.IconWarning.In(ink), 16), style.Grow(style.NewParagraph(text, ink)))
	style.Replace(p.status, style.NewPressable(style.Pad(style.Tight, style.Tight, line), p.showProblem))
}

func (p *Page) showProblem() {
	if problem, ok := errors.AsType[*jsonfile.Problem](p.problem); ok {
		p.ShowField(problem.Place)
	}
}
