package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"cultivar/core/evaluate"
	"cultivar/core/report/document"
	"cultivar/core/report/figure"
	"cultivar/core/report/plot"
	"cultivar/core/store"
	"cultivar/sandbox/excerpt"
)

// dossier is all that the record holds on one experiment.
type dossier struct {
	snapshot *store.Snapshot
	*store.Experiment
	notes []store.Note
}

// NotesOf reads an experiment's evidence, beginning with what an earlier run holds of an inherited one.
func NotesOf(reader *store.Reader, run int, e *store.Experiment) ([]store.Note, error) {
	notes, err := reader.Notes(run, e.Seq)
	if err != nil || e.Origin == nil {
		return notes, err
	}
	earlier, err := reader.Notes(e.Origin.Run, e.Origin.Seq)
	return append(earlier, notes...), err
}

// Describe tells an experiment's scores, hypothesis, evidence and origin.
func Describe(s *store.Snapshot, e *store.Experiment, notes []store.Note) []document.Section {
	d := dossier{s, e, notes}
	spectrum, _ := d.spectrum()
	sections := []document.Section{
		{Blocks: caveats(s, e)}, d.hypothesis(), d.candidate(), spectrum, d.scores(), d.reverted(), d.remarks(), d.passages(), d.origin(),
	}
	return slices.DeleteFunc(sections, func(s document.Section) bool { return len(s.Blocks) == 0 })
}

// caveats are the reasons not to take an experiment's score at face value.
func caveats(s *store.Snapshot, e *store.Experiment) (blocks []document.Block) {
	warn := func(applies bool, text string) {
		if applies {
			blocks = append(blocks, document.Warning(text))
		}
	}
	warn(e.Status == store.StatusFailed, "Failed ("+cmp.Or(string(e.Cause), "unknown")+"): "+excerpt.Start(e.Error, 600))
	warn(e.Status == store.StatusQueued, "Its job is waiting in the cluster's queue.")
	warn(e.Infeasible, infeasibility(s, e))
	warn(e.Unconfirmed, "Unconfirmed: its lead over the best is within the noise of ± "+plot.Number(s.Run.Noise, 3)+".")
	warn(e.Unsealed, "Not sealed: the candidate's own code could have printed this score. Set evaluator.score to seal it.")
	warn(e.Retired != "", "Its lineage was retired: "+e.Retired)
	return blocks
}

func withFacts(title string, facts document.Facts) document.Section {
	if len(facts) == 0 {
		return document.Section{Title: title}
	}
	return document.Section{Title: title, Blocks: []document.Block{facts}}
}

func (d dossier) candidate() document.Section {
	if HasMolecules(d.snapshot.Run) && d.Genome != nil {
		return d.molecule()
	}
	var parameters document.Facts
	for _, parameter := range figure.ParametersOf(d.Experiment) {
		parameters.Add(parameter.Key, cmp.Or(figure.Text(parameter.Value), `""`))
	}
	if parameters != nil || hasFiles(d.snapshot.Run) || len(d.Candidate) == 0 {
		return withFacts("Parameters", parameters)
	}
	section, exact := document.Section{Title: "Candidate"}, figure.Text(d.Candidate)
	readable, _ := d.Metrics["formula"].(string)
	if section.Add(document.Code{Text: cmp.Or(readable, exact)}); readable != "" {
		section.Title = "Formula"
	}
	if readable != "" && readable != exact {
		section.Add(document.Remark("At full precision: " + exact))
	}
	return section
}

func metric(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case float64:
		return Number(value)
	default:
		return excerpt.Start(fmt.Sprint(value), 600)
	}
}

func (d dossier) scores() document.Section {
	var facts document.Facts
	if d.Status == store.StatusScored {
		facts.Add("Fitness", Exact(d.Fitness))
		if parent := d.snapshot.At(MainParent(d.snapshot, d.Experiment)); parent != nil && parent.Status == store.StatusScored {
			facts.Add("Against "+parent.ID, Gain(parent.Fitness, d.Fitness, d.snapshot.Run.Maximize))
		}
		facts.Add("Noise", noise(d.snapshot.Run))
	}
	current, earlier := d.evaluations()
	attempts, _ := listed(earlier)
	facts.Add("Repeats", repeats(current))
	facts.Add("Earlier attempts", attempts)
	if run := d.snapshot.Run; run.Holdout != nil && run.HoldoutOf == d.Seq {
		score := Exact(run.Holdout.Fitness)
		if run.Holdout.Infeasible {
			score += ", infeasible"
		}
		facts.Add("Holdout", cmp.Or(firstLine(run.Holdout.Error), score))
	}
	_, metrics := d.spectrum()
	for _, name := range slices.Sorted(maps.Keys(metrics)) {
		if name != "formula" || !figure.HasFormulas(d.snapshot) {
			facts.Add(name, metric(d.Metrics[name]))
		}
	}
	section := withFacts("Scores", facts)
	if len(current) > 0 && current[0].Feedback != "" {
		section.Add(document.Remark("Evaluator: " + excerpt.Start(current[0].Feedback, 1500)))
	}
	return section
}

// evaluations splits the results into those of the candidate as it now is, and
// those of earlier attempts, which an agent has since edited.
func (d dossier) evaluations() (current, earlier []evaluate.Result) {
	for _, note := range d.notes {
		switch e := note.Evaluation; {
		case e == nil || e.Purpose.Apart():
		case e.Purpose != store.ForRepeat:
			current, earlier = []evaluate.Result{e.Result}, append(earlier, current[:min(len(current), 1)]...)
		case current == nil: // its first score has no note of its own
			current = []evaluate.Result{{Fitness: d.Fitness, Cause: d.Cause}, e.Result}
		default:
			current = append(current, e.Result)
		}
	}
	return current, earlier
}

func listed(results []evaluate.Result) (text string, scores []float64) {
	var written []string
	for _, result := range results {
		if result.Failed() {
			written = append(written, "failed")
		} else {
			written, scores = append(written, Number(result.Fitness)), append(scores, result.Fitness)
		}
	}
	return strings.Join(written, ", "), scores
}

func repeats(results []evaluate.Result) string {
	if len(results) < 2 {
		return ""
	}
	text, scores := listed(results)
	if len(scores) > 1 {
		mean, deviation := stat.MeanStdDev(scores, nil)
		text += fmt.Sprintf(" (mean %s ± %s)", Number(mean), plot.Number(deviation, 2))
	}
	return text
}

func (d dossier) hypothesis() document.Section {
	section, statement := document.Section{Title: "Hypothesis"}, d.Title
	var facts document.Facts
	verdict := d.Verdict
	for _, note := range d.notes {
		if p := note.Prediction; p != nil {
			statement, facts = cmp.Or(p.Text, statement), predicted(p)
		}
		if v := note.Verdict; v != nil && v.Reason != "" {
			verdict = v.Outcome + ": " + v.Reason
		} else if v != nil && v.Change != nil {
			verdict = fmt.Sprintf("%s: it changed by %+.4g", v.Outcome, *v.Change)
		}
	}
	if statement != "" {
		section.Add(document.Paragraph(statement))
	}
	facts.Add("Verdict", verdict)
	section.Add(withFacts("", facts).Blocks...)
	return section
}

func predicted(p *store.Prediction) (facts document.Facts) {
	if p.Direction != "" {
		claim := cmp.Or(p.Metric, "fitness") + ": " + p.Direction
		if p.Size != 0 {
			claim += " by " + Number(p.Size)
		}
		if p.Size != 0 && p.Percent {
			claim += "%"
		}
		facts.Add("Predicted", claim)
	}
	facts.Add("Cites", strings.Join(p.Cites, ", "))
	return facts
}

func (d dossier) reverted() document.Section {
	const shown = 40
	var facts document.Facts
	seen := map[store.Reverted]bool{}
	for _, note := range d.notes {
		for _, change := range note.Reverted {
			if !seen[change] {
				facts.Add(change.Change, change.Path)
			}
			seen[change] = true
		}
	}
	section := withFacts("Reverted changes", facts[:min(len(facts), shown)])
	if len(facts) > shown {
		section.Add(document.Remark("… and " + Count(len(facts)-shown, "more change")))
	}
	return section
}

func (d dossier) remarks() document.Section {
	section := document.Section{Title: "Notes"}
	add := func(note store.Note, kind, text string) {
		if text != "" {
			section.Add(document.Subheading(kind+note.Time.Format(", 2 Jan 15:04")), document.Paragraph(text))
		}
	}
	for _, note := range d.notes {
		add(note, "Reflection", note.Reflection)
		add(note, "Note", note.Comment)
		add(note, "Hint for the next step", note.Hint)
	}
	return section
}

// passages shows what the hypothesis cites in full, and names the rest of what the agent read.
func (d dossier) passages() document.Section {
	section := document.Section{Title: "From the wiki"}
	var cited, others []string
	for _, note := range d.notes {
		if note.Prediction != nil {
			cited = append(cited, note.Prediction.Cites...)
		}
	}
	seen := map[string]bool{}
	for _, note := range d.notes {
		for _, passage := range note.Passages {
			name := strings.TrimSuffix(passage.File+": "+passage.Heading, ": ")
			switch {
			case seen[passage.ID]:
			case slices.Contains(cited, passage.ID):
				section.Add(document.Subheading(name), document.Remark(passage.Text))
			default:
				others = append(others, name)
			}
			seen[passage.ID] = true
		}
	}
	if others != nil {
		section.Add(document.Remark("Shown, but not cited: " + strings.Join(others, "; ")))
	}
	return section
}

func (d dossier) origin() document.Section {
	var facts document.Facts
	facts.Add("Search", d.Search)
	facts.Add("Made by", d.Operator)
	if d.Generation > 0 {
		facts.Add("Generation", whole(d.Generation))
	}
	if d.Evaluation > 0 {
		facts.Add("Evaluation", whole(d.Evaluation))
	}
	if d.Duration > 0 {
		facts.Add("Evaluated in", plot.Seconds.Format(d.Duration.Seconds()))
	}
	switch {
	case d.Origin != nil:
		facts.Add("Score", fmt.Sprint("from run ", d.Origin.Run))
	case d.Inherited:
		facts.Add("Score", "from before this run")
	case d.Free && d.Cause != evaluate.CauseRejected:
		facts.Add("Score", "from the cache")
	}
	if spent := spentOn(d.notes); spent.Calls > 0 {
		facts.Add("Agents", Count(spent.Calls, "call")+", "+Count(spent.Tokens, "token"))
		facts.Add("Cost", Cost(spent))
	}
	facts.Add("Folder", d.Dir)
	return withFacts("Origin", facts)
}
