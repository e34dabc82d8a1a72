package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"cultivar/agents/secret"
	"cultivar/core/evaluate"
	"cultivar/core/ledger"
	"cultivar/sandbox"
	"cultivar/sandbox/guard"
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

// evaluateByShell runs a script that scores an experiment by itself, as in
// AgentCommander. A candidate that alters a program in its folder, or prints a
// second result, leaves the workflow nothing to read a score from.
func (l *Lab) evaluateByShell(ctx context.Context, place Place, script Script) (Output, error) {
	rules := guard.Rules{Mode: guard.Open, Logs: true}
	watch, err := l.vault.Watch(place.Dir, rules)
	if err != nil {
		return Output{}, err
	}
	output, err := l.runScript(ctx, place, script)
	report, guarding := watch.FinishWith(func(change guard.Change) guard.Verdict {
		if altersProgram(change) {
			return guard.Revert
		}
		return rules.Judge(change)
	})
	if err = cmp.Or(guarding, err); err != nil {
		return output, err
	}
	refusal := conflictIn(place.Dir, output.Stdout)
	if slices.ContainsFunc(report.Reverted, altersProgram) {
		refusal = "programs were altered during the evaluation, and have been restored"
	}
	if refusal != "" {
		output = Output{Stdout: refusal, Code: 1, Failure: errors.New(refusal)}
		err = guard.WriteFile(place.Dir, evaluatorOutput, guard.Content{Data: []byte(refusal + "\n")})
	}
	return output, cmp.Or(err, l.Ledger.Do(func(book *ledger.Book) error { return l.noteReverted(book, place, report.Reverted) }))
}

const evaluatorOutput = "eval_out.txt"

func altersProgram(change guard.Change) bool {
	return change.Action != guard.Created && slices.Contains([]string{".py", ".sh", ".pbs", ".R", ".jl", ".js"}, path.Ext(change.Path))
}

// conflictIn says so if the result lines of an evaluation disagree.
func conflictIn(dir, printed string) string {
	parser := evaluate.NewParser()
	if strings.Contains(printed, "Best metric") {
		_, _ = io.WriteString(parser.Stdout, printed) // a parser takes anything
	} else if file, err := guard.OpenFile(dir, evaluatorOutput); err == nil {
		defer file.Close()
		_, _ = io.Copy(parser.Stdout, file) // what cannot be read holds no result
	}
	if parser.Result().Cause == evaluate.CauseConflict {
		return "the evaluation printed results that disagree, so none of them counts"
	}
	return ""
}
