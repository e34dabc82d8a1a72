package ui

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"cultivar/core"
	"cultivar/core/jsonfile"
	"cultivar/core/report"
	"cultivar/core/store"
	"cultivar/ui/live"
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
		wanted = append(wanted, banner{text, ink, text, func() (buttons []fyne.CanvasObject) {
			for _, action := range actions {
				buttons = append(buttons, style.NewButton(action.Label, "", action.Do))
			}
			return buttons
		}})
	}
	brief := func(err error) string { return abridge(w.brief(err)) }
	for _, question := range state.Status.Questions {
		wanted = append(wanted, b.question(question))
	}
	if err := state.ConfigErr; err != nil {
		add(style.Failure, brief(err), style.Choice{Label: "Mend it", Do: func() { w.mend(placeOf(err)) }})
	}
	if state.RecordErr != nil {
		add(style.Failure, brief(state.RecordErr))
	}
	run := state.Latest
	identity := fmt.Sprint(run.ID, run.State, run.Elapsed)
	switch {
	case state.Foreign:
		add(style.Running, abridge("Another process controls this run, so the window only follows it. "+run.Message))
	case b.dismissed == identity:
	case run.State == store.Failed:
		add(style.Failure, "The run failed: "+brief(errors.New(run.Message)), style.Choice{Label: "Dismiss", Do: func() {
			b.dismissed = identity
			b.update()
		}})
	case run.State == store.Paused && run.Message != "" && len(state.Status.Questions) == 0:
		add(style.Warning, run.Message)
	}
	return wanted
}

func abridge(text string) string {
	return style.Abridge(strings.Join(strings.Fields(text), " "), bannerLength)
}

func placeOf(err error) string {
	if problem, ok := errors.AsType[*jsonfile.Problem](err); ok {
		return problem.Place
	}
	return ""
}

func (b *banners) question(question core.Question) banner {
	return banner{fmt.Sprint("question ", question.ID), style.Warning, abridge(question.Text), func() []fyne.CanvasObject {
		w, reply := b.workspace, style.NewEntry("", "A note, if you like")
		answer := func(approve bool) func() {
			return func() { w.send(core.Answer{ID: question.ID, Approve: approve, Text: reply.Text}) }
		}
		whole := style.IconButton(style.IconFile, "Read it in full", func() {
			style.ShowDialog(w.window, "The run asks", 720, style.Excerpt(style.Prose(question.Text), 380), style.Choice{Label: "Close"})
		})
		return []fyne.CanvasObject{whole, style.Sized(220, 0, reply), style.NewButton("Reject", "", answer(false)), style.NewButton("Approve", "", answer(true)).Primary()}
	}}
}

// announce tells the user of what is new since an earlier state.
func (w *workspace) announce(before *live.State) {
	s, title, now := w.shell, w.project.Title(), w.state.Status
	for _, notice := range now.Notices {
		if !slices.Contains(before.Status.Notices, notice) {
			s.announce(notice.Title, notice.Text)
		}
	}
	for _, question := range now.Questions {
		if !slices.Contains(before.Status.Questions, question) {
			s.alert(title+" waits for your approval", question.Text)
		}
	}
	run, was := w.state.Latest, before.Latest
	if before.Runs == nil && now.Run.ID == 0 || run.ID == was.ID && run.State == was.State && run.Evaluations == was.Evaluations || !run.Own() {
		return
	}
	if !run.State.Live() {
		fmt.Fprintf(w.console, "Run %d: %s. %s", run.ID, run.State, run.Message)
	}
	switch {
	case run.State == store.Finished && run.Best != 0:
		summary := "The best score is " + report.Number(run.BestFitness)
		s.announce(title+" has finished", summary, style.Choice{Label: "Show it", Do: w.showBest})
	case run.State == store.Finished:
		s.announce(title+" has finished", "Nothing was scored")
	case run.State == store.Failed:
		s.alert(title+" has failed", run.Message)
	case run.State == store.Paused && was.State != store.Paused && run.Message != "":
		s.alert(title+" is paused", run.Message)
	}
}
