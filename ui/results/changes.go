package results

import (
	"context"
	"fmt"
	"strings"

	"fyne.io/fyne/v2"

	"cultivar/core/report"
	"cultivar/core/store"
	"cultivar/ui/style"
)

// changes shows how the selected experiment differs from its parent, or from any other.
type changes struct {
	content fyne.CanvasObject
	view    *View
	loader  style.Loader[style.Document]
	against *style.Button
	text    *style.CodeView

	shown *evidence
	// chosen is what the user asked to compare with, or 0 for the main parent. It outlasts the selection.
	chosen int
	// compared is the pair whose diff is shown.
	compared [2]*store.Experiment
}

func newChanges(v *View) *changes {
	c := &changes{view: v, loader: style.Loader[style.Document]{Do: v.options.Do}, text: style.NewCodeView()}
	c.against = style.NewButton("parent", style.IconDown, func() { c.against.ShowMenu(c.menu()...) }).Quiet()
	c.content = framed(style.Row(0, style.Pad(style.Tight+2, 0, style.Caption("Compared with")), c.against), c.text)
	return c
}

func (c *changes) show(e *evidence) {
	if c.shown != nil && c.shown.snapshot.Run.ID != e.snapshot.Run.ID {
		c.chosen = 0
	}
	c.shown = e
	s, from := e.snapshot, e.snapshot.At(c.chosen)
	if from == nil {
		from = s.At(report.MainParent(s, e.Experiment))
	}
	pair := [2]*store.Experiment{from, e.Experiment}
	if pair == c.compared && e.Done() { // until then, an agent may be editing its files
		return
	}
	again := pair == c.compared
	if c.compared = pair; from == nil {
		c.loader.Cancel()
		c.against.Set("nothing", style.IconDown)
		c.text.SetDocument(style.Prose("It has no parent on record. Choose another experiment to compare it with."))
		return
	}
	c.against.Set(from.ID, style.IconDown)
	p := c.view.project
	c.loader.Load(func(context.Context) (style.Document, error) {
		diff, err := report.Diff(p, s.Run, from, e.Experiment)
		if diff == "" {
			return style.Prose("Nothing differs."), err
		}
		return style.Diff(diff), err
	}, func(diff style.Document, err error) {
		if err != nil {
			diff = style.Prose("The changes cannot be shown: " + err.Error())
		}
		if again {
			c.text.Update(diff)
		} else {
			c.text.SetDocument(diff)
		}
	})
}

func (c *changes) compareWith(seq int) {
	c.chosen = seq
	c.show(c.shown)
}

func (c *changes) menu() []*fyne.MenuItem {
	s := c.shown.snapshot
	items := []*fyne.MenuItem{{Label: "Its parent", Checked: c.chosen == 0, Action: func() { c.compareWith(0) }}}
	add := func(role string, seq int) {
		if other := s.At(seq); other != nil && seq != report.MainParent(s, c.shown.Experiment) && seq != c.shown.Seq {
			items = append(items, &fyne.MenuItem{Label: role + ", " + other.ID, Checked: c.chosen == seq, Action: func() { c.compareWith(seq) }})
		}
	}
	for _, seq := range c.shown.Parents {
		add("Its other parent", seq)
	}
	add("The baseline", s.Run.Baseline)
	add("The best", s.Run.Best)
	return append(items, fyne.NewMenuItemSeparator(),
		fyne.NewMenuItem("Compare What I Select Next with This", func() { c.compareWith(c.shown.Seq) }),
		fyne.NewMenuItem("Another Experiment…", func() {
			style.AskText(c.view.options.Window, "Compare with which experiment?", "", "Compare", c.compareWithNamed)
		}))
}

func (c *changes) compareWithNamed(id string) {
	s := c.shown.snapshot
	for e := range s.All() {
		if strings.EqualFold(e.ID, strings.TrimSpace(id)) {
			c.compareWith(e.Seq)
			return
		}
	}
	style.ShowError(c.view.options.Window, "Cannot compare", fmt.Errorf("this run has no experiment %q; give a name from the table, such as %s", id, c.shown.ID))
}
