package lab

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cultivar/agents/hypothesis"
	"cultivar/agents/wiki"
	"cultivar/core/candidates"
	"cultivar/core/evaluate"
	"cultivar/core/ladder"
	"cultivar/core/ledger"
	"cultivar/core/store"
	"cultivar/core/template"
	"cultivar/sandbox/excerpt"
)

// Declare records a hypothesis, and the passages that it cites, before its
// experiment is evaluated.
func Declare(book *ledger.Book, seq int, node string, h hypothesis.Hypothesis, cited wiki.Hits) error {
	_, err := book.Update(seq, func(e *store.Experiment) {
		e.Title, e.Verdict = ladder.Title(h.Claim), verdictWords(hypothesis.NotTested)
	})
	prediction := store.Prediction{
		Text: strings.TrimSpace(h.Claim + "\n\n" + h.Mechanism), Metric: h.Metric, Direction: string(h.Direction),
		Size: h.Size, Percent: h.Percent, Cites: cited.IDs(),
	}
	err = cmp.Or(err, book.Note(seq, store.Note{Node: node, Prediction: &prediction}))
	if len(cited) == 0 || err != nil {
		return err
	}
	note := store.Note{Node: node}
	for _, hit := range cited {
		note.Passages = append(note.Passages, store.Passage{ID: hit.ID, File: hit.Path, Heading: hit.Heading, Text: hit.Text})
	}
	return book.Note(seq, note)
}

func verdictWords(verdict hypothesis.Verdict) string {
	return strings.ReplaceAll(string(verdict), "_", " ")
}

// judge compares an experiment's declared hypothesis with its result.
func (l *Lab) judge(book *ledger.Book, e, parent *store.Experiment) (*store.Experiment, error) {
	if e.Verdict == "" {
		return e, nil
	}
	notes, err := book.NotesOf(e.Seq)
	var declared store.Prediction
	for _, note := range notes {
		if note.Prediction != nil {
			declared = *note.Prediction
		}
	}
	seen := hypothesis.Observation{Minimize: !book.Run.Maximize, Tolerance: noiseMargin * book.Run.Noise}
	if target, ok := l.Kind.(candidates.Targeted); ok && parent != nil {
		declared.Metric, seen.Tolerance = target.Observable(parent.Metrics, e.Metrics)
	}
	seen.Parent, seen.Child = observe(parent, declared.Metric), observe(e, declared.Metric)
	judgement := hypothesis.Hypothesis{
		Metric: declared.Metric, Direction: hypothesis.Direction(declared.Direction), Size: declared.Size, Percent: declared.Percent,
	}.Judge(seen)
	verdict := store.Verdict{Outcome: verdictWords(judgement.Verdict), Change: judgement.Change, Reason: judgement.Reason}
	if err = cmp.Or(err, book.Note(e.Seq, store.Note{Verdict: &verdict})); err != nil {
		return nil, err
	}
	return book.Update(e.Seq, func(e *store.Experiment) { e.Verdict = verdict.Outcome })
}

func observe(e *store.Experiment, metric string) *float64 {
	if e == nil || e.Status != store.StatusScored {
		return nil
	}
	if metric == "" {
		return &e.Fitness
	}
	if value, isNumber := e.Metrics[metric].(float64); isNumber {
		return &value
	}
	return nil
}

// What a prompt is given of each, in characters.
const (
	failureShown  = 400
	feedbackShown = 4000
)

// Standing completes a sentence about an experiment with its result, for a prompt.
func Standing(e *store.Experiment) string {
	switch {
	case e.Status != store.StatusScored:
		return "failed (" + excerpt.Ends(cmp.Or(e.Error, "no score"), failureShown) + ")"
	case e.Infeasible:
		return fmt.Sprintf("scores %v but breaks a constraint, so any candidate that keeps them all ranks above it", e.Fitness)
	case e.Unconfirmed:
		return fmt.Sprintf("scores %v, a lead too small to tell from the evaluator's noise", e.Fitness)
	}
	return fmt.Sprintf("scores %v", e.Fitness)
}

// Feedback is what the evaluator said of an experiment, for a prompt.
func (l *Lab) Feedback(e *store.Experiment) (string, error) {
	result, err := ledger.Read(l.Ledger, func(book *ledger.Book) (evaluate.Result, error) { return recordedResult(book, e) })
	var metrics []string
	for _, name := range slices.Sorted(maps.Keys(result.Metrics)) {
		metrics = append(metrics, name+" = "+template.Text(result.Metrics[name]))
	}
	parts := slices.DeleteFunc([]string{result.Error, strings.Join(metrics, ", "), result.Feedback}, func(part string) bool { return part == "" })
	return excerpt.Ends(strings.Join(parts, "\n"), feedbackShown), err
}
