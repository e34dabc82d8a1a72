package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"cultivar/agents/secret"
	"cultivar/sandbox"
)

const (
	outputKept = 256 << 10 // of each stream, for a variable
	errorShown = 600
)

// Script is a shell node's command.
type Script struct {
	Text    string
	Env     []string
	Timeout time.Duration
	// Evaluates says that it runs the project's evaluator, whose files are then protected.
	Evaluates bool
}

// Output is how a script ended.
type Output struct {
	Stdout, Stderr string
	Code           int
	Failure        error // nil if it succeeded
}

// Shell runs a script in the sandbox.
func (l *Lab) Shell(ctx context.Context, place Place, script Script) (output Output, err error) {
	vacate, err := l.folders.take(ctx, place.Dir)
	if err != nil {
		return output, err
	}
	defer vacate()
	if script.Evaluates && l.Files != nil && place.Dir != "" {
		output, err = l.evaluateByShell(ctx, place, script)
	} else {
		output, err = l.runScript(ctx, place, script)
	}
	return output, fatal(ctx, err)
}

func (l *Lab) runScript(ctx context.Context, place Place, script Script) (Output, error) {
	policy := l.Project.Policy()
	if policy.Trusted = l.Files == nil; place.Dir != "" {
		policy.Writable = append(policy.Writable, place.Dir)
	}
	console := l.output(FromShell, place.ID)
	defer console.Close()
	stdout, _ := sandbox.CreateLog("", 2*outputKept) // without a file it cannot fail
	stderr, _ := sandbox.CreateLog("", 2*outputKept)
	exit, err := sandbox.Run(ctx, sandbox.Command{
		Args: sandbox.Shell(script.Text), Dir: cmp.Or(place.Dir, l.Project.Root), Timeout: script.Timeout, Policy: policy,
		Env:    slices.Concat(l.env, script.Env, []string{"CULTIVAR_PROJECT=" + l.Project.Root, "CULTIVAR_EXPERIMENT=" + place.Dir}),
		Stdout: io.MultiWriter(stdout, console), Stderr: io.MultiWriter(stderr, console),
	})
	output := Output{Stdout: secret.Redact(stdout.Tail(outputKept)), Stderr: secret.Redact(stderr.Tail(outputKept)), Code: exit.Code}
	if exit.TimedOut {
		output.Stdout = "" // half an answer could pass for a whole one
	}
	if !exit.OK() {
		said := secret.Redact(cmp.Or(stderr.Tail(errorShown), stdout.Tail(errorShown)))
		output.Failure = errors.New(strings.TrimSpace(fmt.Sprintf("the command %s\n%s\n%s", exit, strings.TrimSpace(said), sandbox.Explain(said, policy))))
	}
	return output, err
}
