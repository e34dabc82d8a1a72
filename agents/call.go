package agents

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"cultivar/agents/edit"
	"cultivar/agents/secret"
)

const (
	maxAttempts    = 3
	defaultTimeout = 10 * time.Minute
)

// call is the state of one Agent.Call.
type call struct {
	Request
	agent   *Agent
	choice  Choice
	backend Backend

	conversation *Conversation
	earlier      []Turn // nil until they are needed
	refused      []Turn // this call's attempts so far
	interrupted  bool   // a program had begun the work when its provider failed
	breaks       int    // how many replies of an endpoint broke off
	reply        Reply
	abort        context.CancelCauseFunc // ends the current attempt

	mu      sync.Mutex // guards what a back end reports while it runs
	meter   meter
	raw     capture
	partial []byte // text that has not reached the end of its line
	waiting bool   // OnWait has been told of a wait, and not of its end
}

func (c *call) run(ctx context.Context) error {
	if fault := c.choice.validate(); fault != nil {
		return fatal("correct the node's or the project's agent", "%v", fault)
	}
	if err := c.ensureDir(); err != nil {
		return err
	}
	release := c.claimConversation()
	defer release()
	c.meter.price = c.choice.Price
	prompt, err := c.firstPrompt()
	if err != nil {
		return err
	}
	for {
		answer, err := c.askPatiently(ctx, prompt)
		c.reply.Text = secret.Redact(answer)
		if err != nil {
			return err
		}
		fault, err := c.accept(answer)
		if fault == nil || err != nil {
			return err
		}
		c.refused = append(c.refused, Turn{prompt, c.reply.Text})
		if len(c.refused) == maxAttempts {
			reason, _, _ := strings.Cut(fault.Error(), "\n\n") // the rest instructs the model
			return failed("no usable reply in %d attempts: %s", maxAttempts, reason)
		}
		c.emit(EventNotice, "reply sent back: "+fault.Error())
		prompt = fmt.Sprintf("Your reply could not be used: %v\n\nCorrect this and give the whole reply again.", fault)
	}
}

func (c *call) firstPrompt() (string, error) {
	prompt := c.Prompt
	if c.backend.noTools && len(c.Files) > 0 || c.editsByText() {
		files, err := c.folder().Describe()
		if errors.Is(err, edit.ErrNothingToEdit) {
			return "", fatal("make it a smaller or a UTF-8 text file in the seed, or choose a coding program as the agent", "%v", err)
		} else if err != nil {
			return "", err
		}
		prompt += "\n\n" + files
	}
	if len(c.Schema) > 0 {
		if _, err := c.agent.schemas.compile(c.Schema); err != nil {
			return "", fatal("correct the node's schema", "the JSON Schema is invalid: %v", err)
		}
		prompt += "\n\n" + schemaInstructions + string(c.Schema)
	}
	return prompt, nil
}

func (c *call) editsByText() bool { return c.backend.noTools && c.MayWrite != nil && !c.ReadOnly }

func (c *call) folder() edit.Folder {
	folder := edit.Folder{Dir: c.Dir, Shown: c.Files, Required: c.NeedEdit}
	if c.editsByText() {
		folder.MayWrite = c.MayWrite
	}
	return folder
}

// accept checks an answer and makes its edits. A fault is for the agent to correct.
func (c *call) accept(answer string) (fault, err error) {
	reply := c.snapshot()
	if len(c.Schema) > 0 {
		if reply.Value, fault = c.agent.schemas.extract(c.Schema, reply.Text); fault != nil {
			return fault, nil
		}
	}
	var change edit.Change
	if c.editsByText() {
		if change, err = c.folder().Apply(answer); errors.As(err, new(edit.Refusal)) {
			return err, nil
		} else if err != nil {
			return nil, err
		}
	}
	reply.Edited = change.Paths
	if c.Check != nil {
		if fault = c.Check(reply); fault != nil {
			return fault, change.Undo()
		}
	}
	c.reply.Value, c.reply.Edited = reply.Value, reply.Edited
	return nil, nil
}

// ask makes one attempt, within the timeout and the allowance.
func (c *call) ask(ctx context.Context, prompt string) (string, error) {
	if err := c.meter.admit(c.Allowance, estimateUsage(len(prompt), 0)); err != nil {
		return "", err
	}
	timeout := cmp.Or(max(c.Timeout, 0), defaultTimeout)
	ctx, c.abort = context.WithCancelCause(ctx)
	defer c.abort(nil)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, failed("no complete reply within the timeout of %v", timeout))
	defer cancel()

	keys := c.watchKeys(ctx)
	answer, err := c.backend.ask(ctx, c, prompt)
	c.flushText()
	c.meter.settle()
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if leak := keys.blank(); leak != nil {
		err = cmp.Or[error](err, failed("the agent wrote a key into a file, and it cannot be removed: %v", leak))
	}
	return answer, err
}

// sent records the exact text that a back end is about to send.
func (c *call) sent(prompt string) {
	prompt = secret.Redact(prompt)
	if last := len(c.reply.Prompts) - 1; last < len(c.refused) || c.reply.Prompts[last] != prompt {
		c.reply.Prompts = append(c.reply.Prompts, prompt)
	}
}

func (c *call) snapshot() Reply {
	reply := c.reply
	reply.Model = c.choice.Label()
	reply.Conversation = c.conversation
	reply.Raw = secret.Redact(c.raw.String())
	reply.Usage, reply.USD = c.meter.total()
	return reply
}

// explain classifies an error, names the model in it and redacts it.
func (c *call) explain(err error) error {
	if err == nil || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	explained := Error{Kind: Failed, Message: err.Error()}
	if known, ok := errors.AsType[*Error](err); ok {
		explained = *known
	}
	explained.Message = secret.Redact(c.choice.Label() + ": " + explained.Message)
	return &explained
}
