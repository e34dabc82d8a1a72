package lab

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/goccy/go-json"

	"cultivar/agents"
	"cultivar/agents/secret"
	"cultivar/core/ledger"
	"cultivar/core/store"
	"cultivar/sandbox/excerpt"
	"cultivar/sandbox/guard"
	"cultivar/sandbox/paths"
)

const (
	intentPrefix  = "call "
	replyName     = "reply"
	rawKept       = 1 << 20
	bytesPerToken = 4
)

// Request is one call to an agent.
type Request struct {
	Place
	Prompt  string
	Model   string // empty leaves the choice to the project
	Timeout time.Duration
	Rules   guard.Rules
	// Conversation is from an earlier Reply, or LatestConversation, or empty for a new one.
	Conversation string
	Fork         bool
	Schema       []byte
	Images       []string // globs in the experiment
	NeedEdit     bool
	// Reflects also keeps the reply as the experiment's reflection.
	Reflects bool
}

// Reply is an agent's answer.
type Reply struct {
	Text         string          `json:"text"`
	Value        json.RawMessage `json:"value,omitempty"`
	Conversation string          `json:"conversation,omitempty"`
	// Folder is where it worked, relative to the project.
	Folder string `json:"folder,omitempty"`
}

// Ask calls the project's agent, and undoes what the rules forbid it. A call that
// fails leaves the folder as it was. The same Request after a crash returns the
// reply that was paid for.
func (l *Lab) Ask(ctx context.Context, request Request) (reply Reply, err error) {
	if found, err := l.Ledger.Load(request.Key+replyName, &reply); found || err != nil {
		return reply, err
	}
	if err := request.Rules.Validate(); err != nil {
		return reply, err
	}
	if err := l.idleness.count(l.Ledger.Run(), request.Seq, cap(l.calls)); err != nil {
		return reply, err
	}
	agent, err := l.agent()
	if err != nil {
		return reply, fatal(ctx, err)
	}
	vacate, err := l.folders.take(ctx, request.Dir)
	if err != nil {
		return reply, err
	}
	defer vacate()
	leave, err := occupy(ctx, l.calls)
	if err != nil {
		return reply, err
	}
	defer leave()
	for {
		c := &call{Lab: l, Request: request, agent: agent, sharers: cap(l.calls)}
		if err := c.perform(ctx); !c.outgrew || c.sharers == 1 {
			return c.reply, err
		}
		l.tight.Store(true)
	}
}

// perform sees the call through. Once the budget is too small to share, calls take
// turns, and each may have all that is left.
func (c *call) perform(ctx context.Context) error {
	if c.tight.Load() {
		leave, err := c.candidates.take(ctx, intentPrefix)
		if err != nil {
			return err
		}
		defer leave()
		c.sharers = 1
	}
	if err := c.describe(); err != nil {
		return fatal(ctx, err)
	}
	if err := c.Ledger.Commit(c.declare); err != nil {
		return err
	}
	failure, err := c.place(ctx)
	if err == nil && c.Dir != "" {
		err = cmp.Or(c.transcribe(failure), c.mirror(c.kept))
	}
	c.outgrew = err == nil && agents.KindOf(failure) == agents.Spent
	return cmp.Or(fatal(context.Background(), err), c.classify(ctx, failure))
}

// call is a Request on its way.
type call struct {
	*Lab
	Request
	agent     *agents.Agent
	outgoing  agents.Request
	answer    agents.Reply
	reply     Reply
	sharers   int  // how many calls the budget is shared among
	outgrew   bool // its share
	allowance ledger.Allowance
	number    int               // among the run's calls
	hopeless  error             // the agent has had its chances
	candidate []byte            // in the folder afterwards, if the call changed it
	kept      *store.Experiment // the best, as it was before that change
}

func (c *call) describe() (err error) {
	c.outgoing = agents.Request{
		Prompt: c.Prompt, Dir: cmp.Or(c.Dir, c.Project.Root), ReadOnly: c.Dir == "", Timeout: c.Timeout,
		Fork: c.Fork, NeedEdit: c.NeedEdit, OnEvent: c.showEvent, OnWait: c.showWait(),
	}
	if len(c.Schema) > 0 {
		c.outgoing.Schema = c.Schema
	}
	if c.Dir == "" {
		return nil
	}
	notices := []string{c.Prompt, c.Rules.Notice()}
	if edits := c.Rules.AllowNew || c.Rules.Mode != "" && c.Rules.Mode != guard.Forbid; edits {
		c.outgoing.MayWrite = func(name string) bool { return c.Rules.Allows(name, paths.Exists(filepath.Join(c.Dir, name))) }
		if c.Files != nil {
			notices = append(notices, c.Files.Notice())
		}
	}
	c.outgoing.Prompt = strings.TrimSpace(strings.Join(slices.DeleteFunc(notices, func(text string) bool { return text == "" }), "\n\n"))
	c.outgoing.Files, c.outgoing.Images, err = c.attachments()
	return err
}

// declare sets money aside for the call, and writes down that it is being made.
func (c *call) declare(book *ledger.Book) (err error) {
	if err := book.CallsSpent(); err != nil {
		return err
	}
	if c.outgoing.Model, err = c.pickModel(book); err != nil {
		return err
	}
	if err := c.findConversation(book); err != nil {
		return err
	}
	if c.allowance, err = book.Allow(c.sharers); err != nil {
		return err
	}
	c.outgoing.Allowance = agents.Allowance(c.allowance)
	choice := c.agent.Config().Resolve("", c.outgoing.Model)
	tokens := len(c.outgoing.Prompt) / bytesPerToken
	if c.allowance.Tokens > 0 {
		tokens = min(tokens, c.allowance.Tokens)
	}
	return book.Save(intentPrefix+c.Key+"\n", intent{c.Seq, c.Node, choice.Label(), tokens, choice.Price})
}

// place makes the call under guard, and records it however it ends. Its edits stay
// if and only if its reply is in the record.
func (c *call) place(ctx context.Context) (failure, err error) {
	recorded := false
	record := func(report guard.Report) error {
		if recorded = true; c.Files != nil && len(report.Changed) > 0 {
			candidate, _ := c.Files.Read(c.Dir) // one that cannot be read is not the one that was scored
			c.candidate = c.Files.Encode(candidate)
		}
		return c.Ledger.Commit(func(book *ledger.Book) error { return c.record(book, report, failure) })
	}
	if c.Dir == "" {
		c.answer, failure = c.agent.Call(ctx, c.outgoing)
		return failure, record(guard.Report{})
	}
	watch, err := c.vault.Watch(c.Dir, c.Rules)
	if err == nil {
		if c.answer, failure = c.agent.Call(ctx, c.outgoing); failure == nil {
			err = watch.Commit(record)
		} else {
			err = c.checkDisk()
			_, undoing := watch.Rollback()
			err = cmp.Or(err, undoing)
		}
	}
	if !recorded {
		failure = cmp.Or(failure, err)
		err = cmp.Or(err, record(guard.Report{}))
	}
	return failure, err
}

func (c *call) record(book *ledger.Book, report guard.Report, failure error) (err error) {
	answer := c.answer
	book.EndCall(c.allowance)
	c.number = book.Run.Calls + 1
	note := store.Call{
		Backend: c.agent.Config().Resolve("", c.outgoing.Model).Backend, Model: answer.Model,
		Prompt: strings.Join(answer.Prompts, "\n\n--- asked again ---\n\n"), Reply: answer.Text, Raw: excerpt.Ends(answer.Raw, rawKept),
		Tokens: answer.Usage.Tokens(), USD: answer.USD, Duration: answer.Duration, Continues: c.Conversation,
	}
	if note.Raw == note.Reply {
		note.Raw = ""
	}
	if asked := secret.Redact(c.outgoing.Prompt); asked != note.Prompt {
		note.Asked = asked
	}
	if failure != nil {
		note.Error = failure.Error()
	} else {
		note.Conversation = conversation{answer.Conversation, c.run, c.Seq, c.number}.token()
	}
	book.DropCheckpoints(intentPrefix + c.Key + "\n")
	if len(answer.Prompts) > 0 || note.Tokens > 0 {
		err = book.RecordCall(c.Seq, c.Node, note)
	}
	c.hopeless = c.noteSilence(book, failure)
	if failure != nil {
		return err
	}
	c.reply = Reply{Text: answer.Text, Value: answer.Value, Conversation: note.Conversation}
	if c.Dir != "" {
		c.reply.Folder, _ = filepath.Rel(c.Project.Root, c.Dir) // both are absolute
	}
	if c.Reflects {
		err = cmp.Or(err, book.Note(c.Seq, store.Note{Node: c.Node, Reflection: answer.Text}))
	}
	if err == nil {
		c.kept, err = c.supersede(book, c.Seq, c.candidate)
	}
	return cmp.Or(err, c.noteReverted(book, c.Place, report.Reverted), book.Save(c.Key+replyName, c.reply))
}

// classify turns a call's failure into what the workflow should see.
func (c *call) classify(ctx context.Context, failure error) error {
	switch agents.KindOf(failure) {
	case agents.Spent:
		return ledger.Spent("The budget for the model is spent: what is left does not cover another call.")
	case agents.Failed:
		return cmp.Or(c.hopeless, failure)
	}
	return fatal(ctx, failure)
}

func (c *call) showEvent(event agents.Event) {
	if event.Kind == agents.EventNotice {
		c.Logger(FromAgent, c.ID).Warn(event.Text)
	} else {
		c.show(FromAgent, c.ID, event.Text)
	}
}

// showWait pauses the run while its provider is down.
func (c *call) showWait() func(agents.Wait) {
	var release func()
	return func(wait agents.Wait) {
		switch {
		case wait.Over && release != nil:
			release()
			release = nil
		case wait.Paused && release == nil:
			release = c.Hold("It waits for the model's provider, and goes on when that is back: " + wait.Reason)
		case !wait.Over:
			c.Logger(FromAgent, c.ID).Warnf("Trying again in %v: %s", wait.Delay.Round(time.Second/10), wait.Reason)
		}
	}
}
