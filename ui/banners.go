package ui

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"cultivar/core"
	"cultivar/core/jsonfile"
	"cultivar/core/store"
	"cultivar/sandbox/excerpt"
	"cultivar/ui/style"
)

// These keep long messages, and many questions as from a parallel loop, from filling the window.
const (
	maxBanners   = 3
	bannerLength = 400
)

// banner is a standing message above the views.
type banner struct {
	key     string // the same for as long as it says the same
	ink     style.ColorName
	text    string
	actions func() []fyne.CanvasObject
}

// banners shows what needs the user, for as long as it does.
type banners struct {
	workspace *workspace
	column    *fyne.Container
	keys      []string
	drawn     map[string]fyne.CanvasObject
	dismissed string
}

func newBanners(w *workspace) *banners { return &banners{workspace: w, column: style.Column(0)} }

func (b *banners) update() {
	wanted := b.wanted()
	wanted = wanted[:min(len(wanted), maxBanners)]
	if slices.EqualFunc(wanted, b.keys, func(one banner, key string) bool { return one.key == key }) {
		return
	}
	drawn := map[string]fyne.CanvasObject{}
	b.keys, b.column.Objects = nil, nil
	for _, one := range wanted {
		if drawn[one.key] = b.drawn[one.key]; drawn[one.key] == nil { // one that stays keeps what was typed into it
			drawn[one.key] = style.Column(0, style.Pad(6, 6, style.Callout(one.ink, one.text, one.actions()...)), style.Rule())
		}
		b.keys, b.column.Objects = append(b.keys, one.key), append(b.column.Objects, drawn[one.key])
	}
	b.drawn = drawn
	b.workspace.content.Refresh()
}

func (b *banners) wanted() (wanted []banner) {
	w, state := b.workspace, &b.workspace.state
	add := func(ink style.ColorName, text string, actions ...style.Choice) {
		wanted = append(wanted, banner{text, ink, abridge(text), func() (buttons []fyne.CanvasObject) {
			if len(text) > bannerLength {
				buttons = append(buttons, b.inFull("The whole message", text))
			}
			for _, action := range actions {
				buttons = append(buttons, style.NewButton(action.Label, "", action.Do))
			}
			return buttons
		}})
	}
	for _, question := range state.Questions() {
		wanted = append(wanted, b.question(question))
	}
	if err := state.ConfigErr; err != nil {
		add(style.Failure, w.brief(err), style.Choice{Label: "Mend it", Do: func() { w.mend(placeOf(err)) }})
	}
	if state.RecordErr != nil {
		add(style.Failure, w.brief(state.RecordErr))
	}
	run := state.Latest
	identity := fmt.Sprint(run.ID, run.State, run.Elapsed)
	switch {
	case w.phase.asking, b.dismissed == identity:
	case state.Foreign:
		add(style.Running, "This run belongs to another process. "+cmp.Or(run.Message, "It goes on if you close the window."))
	case run.State == store.Failed:
		var actions []style.Choice
		if strings.Contains(run.Message, withNewFlag) {
			actions = append(actions, style.Choice{Label: "Start a new run", Do: w.runAfresh})
		}
		add(style.Failure, "The run failed: "+w.brief(errors.New(run.Message)), append(actions, style.Choice{Label: "Dismiss", Do: func() {
			b.dismissed = identity
			b.update()
		}})...)
	case run.State == store.Paused && run.Message != "" && !w.held:
		add(style.Warning, run.Message)
	}
	return wanted
}

var unendedLine = regexp.MustCompile(`([^\s.:;?!,…])\s*\n`)

// abridge makes one paragraph of a message's start and its end, which holds the remedy.
func abridge(text string) string {
	text = unendedLine.ReplaceAllString(strings.TrimSpace(text), "$1. ")
	return strings.Join(strings.Fields(excerpt.Ends(text, bannerLength)), " ")
}

func (b *banners) inFull(title, text string) fyne.CanvasObject {
	return style.IconButton(style.IconFile, "Read it in full", func() { style.ShowText(b.workspace.window, title, text) })
}

func placeOf(err error) string {
	if problem, ok := errors.AsType[*jsonfile.Problem](err); ok {
		return problem.Place
	}
	return ""
}

func (b *banners) question(question core.Question) banner {
	return banner{fmt.Sprint("question ", question.ID, question.Text), style.Warning, abridge(question.Text), func() []fyne.CanvasObject {
		w, reply := b.workspace, style.NewEntry("", "A note, if you like")
		answer := func(approve bool) func() {
			return func() {
				w.answer(question, approve, reply.Text)
				reply.SetText("") // another process may ask the same again before this banner has gone
			}
		}
		whole := b.inFull("The run asks", question.Text)
		return []fyne.CanvasObject{whole, style.Sized(220, 0, reply), style.NewButton("Reject", "", answer(false)), style.NewButton("Approve", "", answer(true)).Primary()}
	}}
}
