// Package manual shows the product's documentation in a window of its own.
package manual

import (
	"bytes"
	"cmp"
	"image"
	"image/png"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"cultivar/ui/markdown"
	"cultivar/ui/style"
)

// leading pages come first in the list, in this order. The rest follow by title.
var leading = []string{
	"getting-started.md", "installing.md", "projects.md", "window.md", "editor.md", "results.md", "workflows.md", "nodes.md", "templates.md",
	"search.md", "formulas.md", "files.md", "molecules.md", "evaluators.md", "agents.md", "sandbox.md", "clusters.md", "moving.md",
}

type page struct {
	name, title string
	text        []byte
}

// Manual is a list of pages beside the one that is open.
type Manual struct {
	// Content is what to put in a window.
	Content fyne.CanvasObject

	files      fs.FS
	do         style.Dispatcher
	pages      []page
	current    string
	query      string
	list, body *fyne.Container
}

// New reads the Markdown pages at the top of files, and opens the first.
func New(files fs.FS, do style.Dispatcher) *Manual {
	m := &Manual{files: files, do: do, pages: readPages(files), list: style.Column(2), body: container.NewStack()}
	search := style.NewEntry("", "Search the manual")
	search.OnChanged = func(query string) {
		m.query = strings.ToLower(strings.TrimSpace(query))
		m.drawList()
	}
	side := style.Frame(style.Pad(style.Gap, style.Gap, search), nil, nil, nil, container.NewVScroll(style.Pad(style.Gap, 0, m.list)))
	m.Content = style.Drawer(style.LeftEdge, 240, style.On(style.Panel, side), m.body)
	m.Open(leading[0])
	return m
}

func readPages(files fs.FS) (pages []page) {
	names, _ := fs.Glob(files, "*.md") // the pattern is valid
	for _, name := range names {
		if text, err := fs.ReadFile(files, name); err == nil {
			first, _, _ := bytes.Cut(text, []byte("\n"))
			pages = append(pages, page{name, strings.Trim(string(first), "# `"), text})
		}
	}
	rank := func(p page) uint { return uint(slices.Index(leading, p.name)) } // -1 becomes the largest
	slices.SortFunc(pages, func(a, b page) int { return cmp.Or(cmp.Compare(rank(a), rank(b)), strings.Compare(a.title, b.title)) })
	return pages
}

// Open shows a page by its file name, if there is one.
func (m *Manual) Open(name string) {
	if at := slices.IndexFunc(m.pages, func(p page) bool { return p.name == name }); at >= 0 {
		m.current = name
		style.Replace(m.body, markdown.Page{Source: m.pages[at].text, Follow: m.follow, Image: m.image}.View(m.do))
	}
	m.drawList()
}

func (m *Manual) drawList() {
	var entries []fyne.CanvasObject
	for _, p := range m.pages {
		if !bytes.Contains(bytes.ToLower(p.text), []byte(m.query)) {
			continue
		}
		entry := style.NewPressable(style.Pad(style.Gap, 6, style.NewText(p.title).Elided()), func() { m.Open(p.name) })
		if p.name == m.current {
			entry.Fill = style.Selection
		}
		entries = append(entries, entry)
	}
	if entries == nil {
		entries = append(entries, style.Pad(style.Gap, style.Gap, style.Caption("No page has those words.")))
	}
	style.Replace(m.list, entries...)
}

func (m *Manual) follow(target string) {
	link, err := url.Parse(target)
	if err != nil {
		return
	}
	if link.Scheme == "" {
		m.Open(path.Base(link.Path))
	} else if err := fyne.CurrentApp().OpenURL(link); err != nil {
		fyne.LogError("Cannot open "+target, err)
	}
}

func (m *Manual) image(name string) image.Image {
	data, _ := fs.ReadFile(m.files, path.Clean(name)) // a picture that is not embedded gives way to its description
	decoded, _ := png.Decode(bytes.NewReader(data))
	return decoded
}
