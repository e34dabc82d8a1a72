package results

import (
	"fmt"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"cultivar/core/report"
	"cultivar/core/report/plot"
	"cultivar/core/store"
	"cultivar/ui/style"
	"cultivar/ui/tree"
)

// browser shows the experiments as a tree or a table, under one search field.
type browser struct {
	content   fyne.CanvasObject
	view      *View
	mode      *style.Segments
	modes     *fyne.Container
	showcase  *showcase
	search    *style.Entry
	count     *style.Text
	follow    *style.Button
	more      *style.Button
	tree      *tree.Tree
	table     *table
	lister    style.Refresher[*listing]
	filter    filter
	molecules bool
}

func newBrowser(v *View) *browser {
	b := &browser{view: v, tree: tree.New(v.options.Do), count: style.Caption("")}
	b.lister = style.Refresher[*listing]{Do: v.options.Do, Rest: quickRefresh}
	b.tree.OnSelect = v.pick
	b.table = newTable(v.pick, b.relistNow)
	b.table.content.Hide()
	b.showcase, b.modes = newShowcase(v.pick), container.NewStack()
	b.offerModes(false)
	b.search = style.NewEntry("", "Search, or filter as in fitness<1")
	b.search.OnChanged = func(text string) {
		b.filter = parseFilter(text)
		b.relistNow()
	}
	b.search.OnSubmitted = func(string) { b.nextMatch() }
	var filters *style.Button
	filters = style.IconButton(style.IconDown, "Filters", func() { filters.ShowMenu(b.filterMenu()...) })
	b.follow = style.NewButton("Best", style.IconTarget, func() {
		v.followBest()
		b.tree.ZoomToSelected()
	}).Quiet().WithTip("Go to the best, and keep the best selected")
	b.more = style.IconButton(style.IconMore, "Zoom and fold", func() { b.more.ShowMenu(b.treeMenu()...) })
	bar := style.Toolbar(b.modes, style.Sized(style.Tight, 0, style.Grow()), style.Grow(style.Sized(110, 0, b.search)), filters, style.Grow(b.count.Elided()), b.follow, b.more)
	b.content = style.Frame(bar, nil, nil, nil, container.NewStack(b.tree, b.table.content, b.showcase.content))
	return b
}

// offerModes starts at the tree, and adds a gallery if there are molecules to draw.
func (b *browser) offerModes(molecules bool) {
	modes := []string{"Tree", "Table"}
	if b.molecules = molecules; molecules {
		modes = append(modes, "Gallery")
	}
	b.mode = style.NewSegments(modes, b.switchTo)
	style.Replace(b.modes, b.mode)
}

func (b *browser) switchTo(mode int) {
	style.SetVisible(b.tree, mode == 0)
	style.SetVisible(b.table.content, mode == 1)
	style.SetVisible(b.showcase.content, mode == 2)
	b.more.SetEnabled(mode == 0)
	b.show(b.view.snapshot)
	b.showSelection()
	b.reveal()
}

// show spares the one of tree and table that is hidden.
func (b *browser) show(s *store.Snapshot) {
	if report.HasMolecules(s.Run) != b.molecules {
		b.offerModes(!b.molecules)
		b.switchTo(0)
	}
	if b.tree.Visible() {
		b.tree.SetSnapshot(s)
	}
	b.relist()
}

func (b *browser) relistNow() {
	b.lister.Hurry()
	b.relist()
}

func (b *browser) relist() {
	s, filter, order := b.view.snapshot, b.filter, b.table.order
	if filter == nil {
		b.tree.SetMatches(nil)
		b.count.SetText(counted(s))
	}
	if filter == nil && b.tree.Visible() {
		return
	}
	b.lister.Run(func() (*listing, error) { return list(s, filter, order), nil }, func(l *listing, err error) {
		if err != nil {
			style.ShowError(b.view.options.Window, "Cannot list the experiments", err)
			return
		}
		b.table.show(l)
		b.showcase.show(l.molecules)
		if b.filter != nil {
			b.tree.SetMatches(l.matches)
			b.count.SetText(fmt.Sprintf("%s of %s", plot.Whole.Format(float64(len(l.rows))), report.Count(s.Len(), "experiment")))
		}
	})
}

// counted says so if the run keeps only some of what it tried.
func counted(s *store.Snapshot) string {
	text := report.Count(s.Len(), "experiment")
	if s.Run.Kind != "files" && s.Run.Evaluations > 2*s.Len() {
		text += ", improvements only"
	}
	return text
}

func (b *browser) showSelection() {
	b.tree.Select(b.view.selected)
	b.table.setSelected(b.view.selected)
	b.showcase.setSelected(b.view.selected)
	ink := style.Muted
	if b.view.following {
		ink = style.Accent
	}
	if ink != b.follow.Ink {
		b.follow.Ink = ink
		b.follow.Refresh()
	}
}

func (b *browser) reveal() {
	if b.tree.Visible() {
		b.tree.ShowSelected()
	} else {
		b.table.reveal()
	}
}

// nextMatch selects the next experiment that the search found, best first.
func (b *browser) nextMatch() {
	if l := b.table.listing; b.filter != nil && len(l.rows) > 0 {
		b.view.pick(int(l.rows[(l.rowOf(b.view.selected)+1)%len(l.rows)]))
		b.tree.ZoomToSelected()
	}
}

func (b *browser) filterMenu() (items []*fyne.MenuItem) {
	add := func(label, term string) {
		items = append(items, fyne.NewMenuItem(label, func() { b.search.SetText(term) }))
	}
	add("Everything", "")
	for _, status := range []string{"Scored", "Failed", "Pending", "Queued", "Infeasible", "Unconfirmed"} {
		add(status, "status="+strings.ToLower(status))
	}
	if e := b.view.Selected(); e != nil {
		items = append(items, fyne.NewMenuItemSeparator())
		add("The selected generation", fmt.Sprint("generation=", e.Generation))
		if e.Status == store.StatusScored {
			add("At least as good as the selected", "fitness"+map[bool]string{false: "<=", true: ">="}[b.view.snapshot.Run.Maximize]+report.Exact(e.Fitness))
		}
	}
	return items
}

func (b *browser) treeMenu() []*fyne.MenuItem {
	return []*fyne.MenuItem{
		fyne.NewMenuItem("Fit the Tree (1)", b.tree.Fit),
		fyne.NewMenuItem("Zoom to the Selected (.)", b.tree.ZoomToSelected),
		fyne.NewMenuItem("Zoom In (+)", func() { b.tree.TypedRune('+') }),
		fyne.NewMenuItem("Zoom Out (-)", func() { b.tree.TypedRune('-') }),
		fyne.NewMenuItemSeparator(),
		fyne.NewMenuItem("Collapse or Expand the Selected (Return)", func() { b.tree.Toggle(b.view.selected) }),
		fyne.NewMenuItem("Collapse All but the Path to the Best", b.tree.FoldSideBranches),
		fyne.NewMenuItem("Expand All", b.tree.UnfoldAll),
	}
}
