package agents

import (
	"context"
	"fmt"
	"strings"

	"cultivar/sandbox"
)

// Exit statuses with a conventional meaning.
const (
	exitTemporaryFailure = 75
	exitNotExecutable    = 126
	exitNotFound         = 127
)

func init() {
	register(Backend{Name: commandBackend, Title: "Any command", anyVendor: true, ask: askCommand})
}

// askCommand runs the user's command with the prompt on stdin and the answer on stdout.
func askCommand(ctx context.Context, c *call, prompt string) (string, error) {
	prompt, err := c.withHistory(c.withImages(prompt))
	if err != nil {
		return "", err
	}
	command := c.command(sandbox.Shell(c.choice.Command)...)
	command.Env = append(command.Env, "CULTIVAR_MODEL="+c.choice.Model)
	if variable := c.keyVariable(); variable != "" {
		key, err := c.agent.key(ctx, variable)
		if err != nil {
			return "", err
		}
		command.Env = append(command.Env, variable+"="+key)
	}
	var answer strings.Builder
	var stderr capture
	command.Stdin, command.Stderr = strings.NewReader(prompt), &stderr
	command.Stdout = writerFunc(func(data []byte) {
		if answer.Len()+len(data) > maxAnswerBytes {
			c.abort(errTooLong)
			return
		}
		answer.Write(data)
		c.keepRaw(data)
		c.stream(string(data))
		c.count(estimateUsage(len(prompt), answer.Len()))
	})
	if err := c.meter.admit(c.Allowance, estimateUsage(len(prompt), 0)); err != nil { // now with its history
		return "", err
	}
	c.sent(prompt)
	exit, err := sandbox.Run(ctx, command)
	c.emit(EventNotice, stderr.String())
	text := withoutThoughts(strings.ToValidUTF8(sandbox.WithoutColour(answer.String()), "\uFFFD"))
	if err == nil || ctx.Err() != nil {
		c.count(estimateUsage(len(prompt), answer.Len()))
	}
	switch {
	case ctx.Err() != nil:
		return text, ctx.Err()
	case err != nil:
		return "", fatal("", "cannot start the command: %v", err)
	case !exit.OK():
		failure := c.commandFailure(exit, stderr.String(), command.Policy)
		if failure.Kind != Failed { // what it printed is no model's work
			c.count(Usage{})
		}
		return text, failure
	}
	c.joinRecorded()
	return text, nil
}

func (c *call) commandFailure(exit sandbox.Exit, stderr string, policy sandbox.Policy) *Error {
	message := fmt.Sprintf("the command %v", exit)
	if stderr = strings.TrimSpace(stderr); stderr != "" {
		message += ": " + clip(stderr, maxEventBytes)
	}
	switch exit.Code {
	case exitNotFound, exitNotExecutable:
		return fatal("check agent.command, which runs in the experiment's folder", "%s", message)
	case exitTemporaryFailure:
		return &Error{Kind: Unavailable, Message: message, RetryAfter: retryAfterInText(stderr)}
	}
	// Only the last line is read: a traceback may mention anything.
	failure := c.classify(0, sandbox.LastLine(stderr))
	failure.Message = strings.TrimSpace(message + "\n" + sandbox.Explain(stderr, policy))
	return failure
}
