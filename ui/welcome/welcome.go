// Package welcome is the page that shows while no project is open.
package welcome

import (
	"cmp"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"

	"cultivar/core"
	"cultivar/core/project"
	"cultivar/core/scaffold"
	"cultivar/examples"
	"cultivar/ui/prefs"
	"cultivar/ui/style"
)

// Options connect the page to its window.
type Options struct {
	Window fyne.Window
	Do     style.Dispatcher
	Open   func(path string)

	Browse, Create, Settings, Manual, Tour func()
}

// Page is the welcome page.
type Page struct {
	// Content is what to put in a window.
	Content fyne.CanvasObject

	options                   Options
	actions, recent, examples fyne.CanvasObject
}

// New lists the examples and the recent projects.
func New(options Options) *Page {
	p := &Page{options: options}
	p.actions = style.Column(style.Gap,
		style.Sized(0, 36, style.NewButton("New project", style.IconAdd, options.Create).Primary()),
		style.Sized(0, 36, style.NewButton("Open a project", style.IconFolder, options.Browse)))
	p.recent, p.examples = p.recentList(), p.exampleCards()
	brand := style.Row(style.Margin, style.Picture(style.AppIcon, 52), style.Column(0, style.NewText("Cultivar").Sized(22).Bold(), style.Caption("Propose, score, keep the best")))
	links := style.Row(0, style.NewButton("Manual", style.IconManual, options.Manual).Quiet(), style.NewButton("Settings", style.IconSettings, options.Settings).Quiet(),
		style.Grow(), style.IconButton(style.IconHelp, "A short tour of this view", options.Tour))
	top := style.Pad(style.Wide, style.Wide, style.Column(24, style.Pad(0, style.Gap, brand), p.actions))
	side := style.On(style.Chrome, style.Sized(300, 0, style.Frame(top, style.Pad(style.Margin, style.Margin, links), nil, nil, p.recent)))
	heading := style.Column(style.Tight, style.NewText("Start with an example").Sized(style.DisplaySize).Bold(),
		style.NewParagraph("Each is a complete project. Open one, press Run, and watch the search. Or drop a project, a data file or your own code on this window.", style.Muted))
	main := style.Pad(40, 40, style.Narrow(880, style.Column(24, heading, p.examples, layout.NewSpacer())))
	p.Content = style.Frame(nil, nil, style.Frame(nil, nil, nil, style.Rule(), side), nil, container.NewVScroll(main))
	return p
}

// Tour describes the page.
func (p *Page) Tour() []style.TourStop {
	return []style.TourStop{
		{Target: p.examples, Title: "Examples", Text: "The quickest way in. Those that are ready to run need no model, key or Python."},
		{Target: p.actions, Title: "Your own problem", Text: "A few questions turn a table of data, a script or your own code into a project, and a dry run shows that it works."},
		{Target: p.recent, Title: "Recent projects", Text: "A project is a plain folder. It reopens with all its runs, and a stopped run goes on from where it was."},
	}
}

func (p *Page) recentList() fyne.CanvasObject {
	list := style.Column(2, style.Pad(style.Gap, 6, style.Heading("Recent")))
	for _, file := range prefs.Recent() {
		title := filepath.Base(filepath.Dir(file))
		if loaded, err := project.Load(file); err == nil {
			title = loaded.Title()
		}
		text := style.Column(0, style.NewText(title).Elided(), style.Caption(style.ShortPath(filepath.Dir(file))).Elided())
		row := style.Row(style.Margin, style.Picture(style.IconFolder.In(style.Muted), 18), style.Grow(text))
		list.Add(style.NewPressable(style.Pad(style.Gap, 6, row), func() { p.options.Open(file) }))
	}
	if len(list.Objects) == 1 {
		list.Add(style.Pad(style.Gap, 0, style.Help("Projects that you open are listed here.")))
	}
	return container.NewVScroll(style.Pad(style.Margin, 0, list))
}

var exampleGlyphs = map[string]style.Glyph{
	"orbits": style.IconFormula, "rastrigin": style.IconTarget, "tune": style.IconSettings,
	"circle-packing": style.IconCode, "diabetes": style.IconChart, "parallel": style.IconBranch, "formula": style.IconAgent, "cluster": style.IconCluster,
}

func (p *Page) exampleCards() fyne.CanvasObject {
	var cards []fyne.CanvasObject
	for i, example := range examples.List() {
		needs := style.Badge("Ready to run", style.Success)
		if example.Needs != "" {
			needs = style.Badge("Needs "+example.Needs, style.Muted)
		}
		about, _, _ := strings.Cut(example.Description, " Needs ") // the badge says that
		glyph := cmp.Or(exampleGlyphs[example.Name], style.IconFlask)
		cards = append(cards, style.Offer(glyph, style.Series(i), example.Title, about, func() { p.offer(example) }, needs))
	}
	return style.InPairs(cards)
}

func (p *Page) offer(example examples.Example) {
	window := p.options.Window
	folder := style.NewFolderEntry(window, scaffold.FreeFolder(example.Name))
	body := style.Column(style.Margin, style.NewParagraph(example.Description, style.Foreground),
		style.Field("Folder", folder, "The example is copied here, and is then yours to change."))
	style.ShowDialog(window, example.Title, style.DialogWidth+60, body, style.Cancel, style.Choice{Label: "Create and open", Do: func() {
		err := copyExample(example.Name, folder.Path())
		if style.ShowError(window, "Cannot copy the example", err); err == nil {
			p.options.Open(folder.Path())
		}
	}})
}

func copyExample(name, folder string) error {
	if err := examples.Copy(name, folder); err != nil {
		return err
	}
	p, err := project.Load(folder)
	if err != nil {
		return err
	}
	return core.Trust(p)
}
