package results

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"cultivar/core/report"
	"cultivar/ui/style"
)

// transcript pages through long texts: prompts and replies, or an evaluator's output.
type transcript struct {
	content        fyne.CanvasObject
	document       func(string) style.Document
	entries        []report.Entry
	at             int
	title          *style.Text
	previous, next *style.Button
	text           *style.CodeView
}

func newTranscript(document func(string) style.Document) *transcript {
	t := &transcript{document: document, title: style.Caption("").Elided(), text: style.NewCodeView()}
	t.previous = style.IconButton(style.IconBack, "Previous", func() { t.turnTo(t.at - 1) })
	t.next = style.IconButton(style.IconForward, "Next", func() { t.turnTo(t.at + 1) })
	var chooser *style.Pressable
	chooser = style.NewPressable(style.Pad(style.Gap, 6, t.title), func() { chooser.ShowMenu(t.menu()...) })
	t.content = framed(style.Row(0, t.previous, t.next, style.Grow(chooser)), t.text)
	return t
}

// framed puts a bar of controls above a view of text.
func framed(bar, text fyne.CanvasObject) fyne.CanvasObject {
	return style.Frame(style.Column(style.Tight, style.Pad(style.Gap, 0, bar), style.Rule()), nil, nil, nil, style.On(style.Background, text))
}

// show opens another experiment's texts at the last. In the same one, a reader keeps their place.
func (t *transcript) show(entries []report.Entry, other bool) {
	if !other && slices.Equal(entries, t.entries) {
		return
	}
	if t.entries = entries; other || t.at >= len(entries) || t.title.Text == "" {
		t.turnTo(len(entries) - 1)
	} else {
		t.showTitle()
	}
}

func (t *transcript) turnTo(index int) {
	const longest = 1 << 20
	if t.at = max(index, 0); index < 0 {
		t.title.SetText("")
		return
	}
	text := t.entries[index].Text
	if len(text) > longest {
		text = text[:longest] + "\n… The rest is too long to show."
	}
	t.text.SetDocument(t.document(text))
	t.showTitle()
}

func (t *transcript) showTitle() {
	entry, ink := t.entries[t.at], style.Foreground
	if entry.Failed {
		ink = style.Failure
	}
	t.title.Set(fmt.Sprintf("%d/%d  %s", t.at+1, len(t.entries), entry.Title), ink)
	t.previous.SetEnabled(t.at > 0)
	t.next.SetEnabled(t.at < len(t.entries)-1)
}

func (t *transcript) menu() (items []*fyne.MenuItem) {
	for i, entry := range t.entries {
		items = append(items, &fyne.MenuItem{Label: entry.Title, Checked: i == t.at, Action: func() { t.turnTo(i) }})
	}
	return items
}
