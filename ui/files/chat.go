package files

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"cultivar/agents"
	"cultivar/core"
	"cultivar/core/folder"
	"cultivar/sandbox/guard"
	"cultivar/ui/markdown"
	"cultivar/ui/style"
)

// chat is the pane for talking to an agent about a folder.
type chat struct {
	view         *View
	root, drawer *fyne.Container
	talk         *folder.Chat
	caller       style.Loader[answer]
	waiting      bool

	title, activity *style.Text
	messages        *fyne.Container
	scroll          *container.Scroll
	entry           *style.Entry
	allow           *widget.Check
	send            *style.Button
}

type answer struct {
	reply  agents.Reply
	report guard.Report
}

func newChat(v *View) *chat {
	c := &chat{
		view: v, caller: style.Loader[answer]{Do: v.Do}, title: style.NewText("").Bold().Elided(), activity: style.Caption("").Elided(),
		messages: style.Column(style.Margin), entry: style.NewEntry("", "Ask about this folder"), allow: widget.NewCheck("Allow edits", nil),
	}
	c.send = style.NewButton("Send", "", c.sendOrStop).Primary()
	c.entry.OnSubmitted = func(string) { c.submit() }
	c.scroll = container.NewVScroll(style.Pad(style.Margin, style.Margin, c.messages))
	heading := style.Toolbar(style.Grow(style.Pad(style.Tight, 0, c.title)), style.IconButton(style.IconClose, "Close the chat", func() { c.show(false) }))
	composer := style.Pad(style.Margin, style.Gap, style.Column(style.Tight, c.activity, c.entry, style.Row(0, c.allow, style.Grow(), c.send)))
	c.root = style.On(style.Panel, style.Frame(heading, composer, nil, nil, c.scroll))
	c.root.Hide()
	return c
}

func (v *View) openChat() {
	c, dir := v.chat, v.Dir()
	if c.talk == nil || c.talk.Dir != dir {
		c.stop()
		c.talk = &folder.Chat{Dir: dir}
		c.title.SetText("Chat about " + filepath.Base(dir))
		c.allow.SetChecked(false)
		style.SetVisible(c.allow, dir != string(v.folder))
		style.Replace(c.messages, style.Help("The project's agent answers from the files in this folder. Its calls are not counted in a run's budget."))
	}
	c.show(true)
	v.Window.Canvas().Focus(c.entry)
}

func (c *chat) show(shown bool) {
	style.SetVisible(c.root, shown)
	style.Rearrange(c.drawer)
}

func (c *chat) add(message fyne.CanvasObject) {
	c.messages.Add(message)
	c.messages.Refresh()
	c.scroll.Refresh()
	c.scroll.ScrollToBottom()
}

func (c *chat) sendOrStop() {
	if !c.waiting {
		c.submit()
		return
	}
	c.stop()
	c.talk = &folder.Chat{Dir: c.talk.Dir} // the abandoned call may still hold the old one
	c.add(style.Help("Stopped. The next message begins a new conversation."))
}

func (c *chat) stop() {
	c.caller.Cancel()
	c.waiting = false
	c.send.Set("Send", "")
	c.activity.SetText("")
}

func (c *chat) submit() {
	if text := strings.TrimSpace(c.entry.Text); text != "" && !c.waiting {
		c.view.Permit(func() { c.ask(text) })
	}
}

func (c *chat) ask(text string) {
	c.waiting = true
	c.entry.SetText("")
	c.send.Set("Stop", "")
	c.activity.SetText("Waiting for the agent…")
	c.add(container.NewStack(style.Wash(style.Accent, style.Radius), style.Pad(style.Margin, style.Gap, style.NewParagraph(text, style.Foreground))))
	progress := style.Latest(c.view.Do, func(event agents.Event) {
		if c.waiting {
			c.activity.SetText(event.Text)
		}
	})
	p, talk, question := c.view.Project(), c.talk, folder.Question{Text: text, AllowEdits: c.allow.Checked, OnEvent: progress}
	c.caller.Load(func(ctx context.Context) (got answer, err error) {
		agent, err := core.OpenAgent(p)
		if err == nil {
			got.reply, got.report, err = talk.Ask(ctx, p, agent, question)
		}
		return got, err
	}, c.answered)
}

func (c *chat) answered(got answer, err error) {
	c.stop()
	switch text := got.reply.Text; {
	case err != nil:
		c.add(style.Callout(style.Failure, style.Sentence(err)))
	case len(text) > maxMarkdown:
		c.add(style.Excerpt(style.Prose(text), 400))
	default:
		c.add(markdown.Page{Source: []byte(text), Follow: c.view.preview.follow}.Blocks())
	}
	if len(got.report.Changed) > 0 {
		c.add(style.Callout(style.Success, "Changes: "+guard.Describe(got.report.Changed)))
	}
	if len(got.report.Reverted) > 0 {
		c.add(style.Callout(style.Warning, "Undone, as not allowed: "+guard.Describe(got.report.Reverted)))
	}
	if got.reply.USD != nil {
		c.activity.SetText(fmt.Sprintf("%s · $%.4f", got.reply.Model, *got.reply.USD))
	}
}
