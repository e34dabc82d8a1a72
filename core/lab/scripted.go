package lab

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"cultivar/core/evaluate"
	"cultivar/core/ledger"
	"cultivar/core/store"
	"cultivar/sandbox/guard"
)

const (
	chargedName      = "charged"
	evaluatorOutput  = "eval_out.txt"
	longestRewritten = 64 << 20
)

// evaluateByShell runs a script that scores an experiment by itself, as in
// AgentCommander. A candidate that alters a program in its folder, prints a
// second result or makes the script fail leaves the workflow no score to read.
func (l *Lab) evaluateByShell(ctx context.Context, place Place, script Script) (Output, error) {
	if err := l.Ledger.Commit(func(book *ledger.Book) error { return chargeShell(book, place) }); err != nil {
		return Output{}, err
	}
	if err := l.Files.RemoveOutputs(place.Dir, evaluatorOutput); err != nil {
		return Output{}, err
	}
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
	if err = cmp.Or(guarding, l.Files.NoteOutputs(place.Dir, report), err); err != nil {
		return output, err
	}
	if err := l.Ledger.Drop(place.Key + chargedName); err != nil { // a retry is another evaluation
		return output, err
	}
	refusal := conflictIn(place.Dir, output.Stdout)
	if slices.ContainsFunc(report.Reverted, altersProgram) {
		refusal = "programs were altered during the evaluation, and have been restored"
	}
	if refusal != "" {
		output = Output{Stdout: refusal, Code: 1, Failure: errors.New(refusal)}
		err = guard.WriteFile(place.Dir, evaluatorOutput, guard.Content{Data: []byte(refusal + "\n")})
	} else {
		rewrite := spellOut
		if output.Failure != nil { // the rest is kept, to tell an agent what went wrong
			rewrite = strings.NewReplacer("Best metric", "Not counted, as the command failed").Replace
		}
		output.Stdout, err = rewrite(output.Stdout), rewriteOutputFile(place.Dir, rewrite)
	}
	return output, cmp.Or(err, l.Ledger.Do(func(book *ledger.Book) error { return l.noteReverted(book, place, report.Reverted) }))
}

// chargeShell counts a script's evaluation as it begins, once even if a crash cuts it
// short. The first of an experiment that holds no reservation, a baseline, is free.
func chargeShell(book *ledger.Book, place Place) error {
	if found, err := book.Load(place.Key+chargedName, new(bool)); found || err != nil {
		return err
	}
	e, err := book.Get(place.Seq)
	if err == nil && (e.Reserved || e.Scripted) {
		if err = book.Reserve(e); err == nil {
			book.Spend(e)
		}
	}
	if err != nil {
		return err
	}
	e.Scripted = true
	_, err = book.Update(e.Seq, func(stored *store.Experiment) { *stored = *e })
	return cmp.Or(err, book.Save(place.Key+chargedName, true))
}

var exponentResult = regexp.MustCompile(`(Best metric:\s*)([-+]?[\d.]+[eE][-+]?\d+)`)

// spellOut writes results without an exponent, where AgentCommander's graphs stop reading.
func spellOut(text string) string {
	return exponentResult.ReplaceAllStringFunc(text, func(line string) string {
		parts := exponentResult.FindStringSubmatch(line)
		if number, err := strconv.ParseFloat(parts[2], 64); err == nil {
			return parts[1] + strconv.FormatFloat(number, 'f', -1, 64)
		}
		return parts[1] + "inf"
	})
}

func rewriteOutputFile(dir string, rewrite func(string) string) error {
	file, err := guard.OpenFile(dir, evaluatorOutput)
	if err != nil {
		return nil // the graph reads the output instead
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, longestRewritten))
	rewritten := rewrite(string(text))
	if err != nil || len(text) == longestRewritten || rewritten == string(text) {
		return err
	}
	return guard.WriteFile(dir, evaluatorOutput, guard.Content{Data: []byte(rewritten)})
}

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
