package files

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cultivar/core/evaluate"
	"cultivar/sandbox/guard"
	"cultivar/sandbox/paths"
)

// Configure completes the options of an evaluator that Evaluate will be given.
func (k *Kind) Configure(options evaluate.Options) evaluate.Options {
	options.CandidateIsCode, options.Seed, options.Originals = true, k.seed, k.originals()
	options.AfterCandidate = func(job evaluate.Job) (evaluate.Result, error) {
		running, ok := k.running.Load(job.Dir)
		if !ok {
			return evaluate.Result{}, fmt.Errorf("%w: %s is being evaluated unguarded", evaluate.ErrBroken, job.Dir)
		}
		e := running.(*evaluation)
		report, err := e.watch.Enforce(e.judge)
		return e.review(report), err
	}
	options.Protected = func(job evaluate.Job) []string {
		running, ok := k.running.Load(job.Dir)
		if !ok {
			return nil
		}
		names := slices.AppendSeq(slices.Collect(maps.Keys(k.inSeed)), maps.Keys(k.layout.Shared))
		return slices.DeleteFunc(names, func(name string) bool {
			e := running.(*evaluation)
			return isRecord(name) || e.isInnocent(guard.Change{Path: name, Action: guard.Edited}) || e.outputs[name] != ""
		})
	}
	return options
}

// originals lists the seed's editable files, and Python's compiled copies of them.
func (k *Kind) originals() (files []string) {
	const most = 200 // each costs rules in the sandbox, and any one of them gives the mistake away
	if k.project.MayWrite(k.seed) {
		return nil // a process cannot read the files that it makes beside a hidden path
	}
	names := sortedNames(k.editable)
	for _, name := range names[:min(len(names), most)] {
		files = append(files, filepath.Join(k.seed, name))
		if cache := filepath.Join(k.seed, path.Dir(name), "__pycache__"); !slices.Contains(files, cache) && paths.Exists(cache) {
			files = append(files, cache)
		}
	}
	return files
}

// Evaluate prepares the job's folder and scores it under guard. A candidate that alters
// a protected file fails, and the file is restored. After an error the folder is as it
// was before.
func (k *Kind) Evaluate(ctx context.Context, evaluator evaluate.Evaluator, job evaluate.Job) (evaluate.Result, error) {
	seed, err := k.pinned()
	if err != nil {
		return evaluate.Result{}, err
	}
	prepared, err := k.Prepare(job.Dir)
	if err != nil {
		return evaluate.Result{}, err
	} else if prepared.Rejection != "" {
		return evaluate.Result{Cause: evaluate.CauseRejected, Error: prepared.Rejection}, nil
	}
	job.Candidate = []byte(prepared.Candidate)
	e := &evaluation{Kind: k, seed: seed, outputs: seed.outputs.get(), isBaseline: prepared.Baseline, written: written{}}
	return e.run(ctx, evaluator, job)
}

// evaluation is one guarded run of the evaluator.
type evaluation struct {
	*Kind
	seed       *pinnedSeed
	outputs    written
	isBaseline bool
	watch      *guard.Watch
	written    written
}

var anyOutput = guard.Rules{Mode: guard.Open, Logs: true}

func (e *evaluation) run(ctx context.Context, evaluator evaluate.Evaluator, job evaluate.Job) (result evaluate.Result, err error) {
	if e.watch, err = e.vault.Watch(job.Dir, guard.Rules{}); err != nil {
		return result, err
	}
	e.running.Store(job.Dir, e)
	result, err = evaluator.Evaluate(ctx, job)
	e.running.Delete(job.Dir)
	if err != nil {
		_, undoErr := e.watch.FinishWith(discardAllButLogs)
		return result, errors.Join(err, undoErr)
	}
	report, err := e.watch.FinishWith(e.judge)
	if verdict := e.review(report); verdict.Failed() {
		result = evaluate.Result{Cause: verdict.Cause, Error: verdict.Error, Output: result.Output, Duration: result.Duration, Unsealed: result.Unsealed}
	} else if result.Failed() {
		result.Error = e.explain(result.Error, report)
	}
	return result, errors.Join(err, e.remember(job.Dir, report))
}

func discardAllButLogs(change guard.Change) guard.Verdict {
	if evaluatorLog.MatchString(change.Path) {
		return guard.Allow
	}
	return guard.Discard
}

func (e *evaluation) judge(change guard.Change) guard.Verdict {
	name := change.Path
	switch {
	case change.Action == guard.Created || isRecord(name) || isIncidental(name):
		return anyOutput.Judge(change)
	case e.isExpected(change) && e.inSeed[name] && !e.editable.has(name):
		return anyOutput.Judge(change)
	default:
		return guard.Revert
	}
}

// isExpected reports whether the baseline's evaluation does the same.
func (e *evaluation) isExpected(change guard.Change) bool {
	learned := e.outputs[change.Path]
	return change.Action != guard.Replaced && (e.isBaseline || e.options.Keep.Match(change.Path) || learned == guard.Edited || learned == change.Action)
}

// isInnocent reports whether a change that had to be undone is no fault of the candidate.
func (e *evaluation) isInnocent(change guard.Change) bool {
	isProtected := e.inSeed[change.Path] && !isIncidental(change.Path) || e.isShared(change.Path) || change.Action == guard.Replaced
	return !isProtected || change.Action == guard.Created || e.isExpected(change)
}

// review fails the candidate if it altered a protected file.
func (e *evaluation) review(report guard.Report) evaluate.Result {
	for _, name := range report.Rewritten {
		e.written[name] = guard.Edited
	}
	for _, change := range slices.Concat(report.Changed, report.Reverted) {
		if change.Action != guard.Replaced {
			e.written[change.Path] = change.Action
		}
	}
	tampered := slices.DeleteFunc(slices.Clone(report.Reverted), e.isInnocent)
	if len(tampered) == 0 {
		return evaluate.Result{}
	}
	return evaluate.Result{Cause: evaluate.CauseTampered, Error: "protected files were altered during the evaluation, and have been restored: " + guard.Describe(tampered) +
		`. If the evaluator itself writes them, list them in "candidate.keep"`}
}

// remember notes the outputs that the next Prepare or Clone could not tell from other files.
func (e *evaluation) remember(dir string, report guard.Report) error {
	if e.isBaseline {
		maps.DeleteFunc(e.written, func(name string, _ guard.Action) bool {
			return isRecord(name) || isIncidental(name) || isLog(name) && !e.inSeed[name]
		})
		if err := e.seed.outputs.learn(e.written); err != nil {
			return err
		}
	}
	leftovers, outputs := written{}, e.seed.outputs.get()
	for _, change := range report.Changed {
		name := change.Path
		if change.Action == guard.Created && !change.Folder && !isRecord(name) && (outputs[name] == "" || e.mayAdd(name)) {
			leftovers[name] = guard.Created
		}
	}
	return e.noteLeftovers(dir, leftovers)
}

// explain adds to a failure how the app's handling of files may have caused it.
func (e *evaluation) explain(failure string, report guard.Report) string {
	if slices.ContainsFunc(e.originals(), func(file string) bool { return strings.Contains(failure, file) }) {
		failure, _, _ = strings.Cut(failure, "\nThe sandbox hides")
		return failure + "\nThe evaluator reads the seed's copy of that file, and would never score a candidate. Have it use the one in its " +
			"working folder: undo any \"pip install -e\" of the seed, and avoid absolute paths. If it is only a reference, list it in \"sandbox.readable\"."
	}
	if strings.Contains(failure, guard.HistoryFile) && slices.ContainsFunc(report.Reverted, func(c guard.Change) bool { return c.Path == guard.HistoryFile }) {
		return failure + "\n" + guard.HistoryFile + " is the app's own file; have the evaluator use another name."
	}
	for _, name := range e.staleOutputs(e.seed) {
		if !e.isBaseline && strings.Contains(failure, path.Base(name)) {
			return failure + fmt.Sprintf("\nThe seed's %s was removed first, because the evaluator writes it. If the evaluator also needs to read it, list it in candidate.keep.", name)
		}
	}
	return failure
}
