package report

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/goccy/go-json"

	"cultivar/core/candidates/molecule/spectrum"
	"cultivar/core/project"
	"cultivar/core/report/document"
	"cultivar/core/report/figure"
	"cultivar/core/report/plot"
	"cultivar/core/store"
	"cultivar/sandbox"
)

// author writes the document of one run.
type author struct {
	*store.Snapshot
	// project is as the run was started with, which its file may no longer be.
	project *project.Project
	reader  *store.Reader
	data    figure.Data
	best    *store.Experiment // nil if nothing was scored
}

func build(p *project.Project, reader *store.Reader, run int) (*document.Document, error) {
	snapshot, err := reader.Snapshot(run)
	if err != nil {
		return nil, err
	}
	a := &author{Snapshot: snapshot, project: p, reader: reader, best: snapshot.At(snapshot.Run.Best)}
	if definition, err := reader.Definition(run); err == nil {
		if started, err := project.Parse(p.File, definition.Config); err == nil {
			a.project = started
		}
	} else if !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	a.data = figure.DataOf(a.project)
	winner, err := a.winner()
	if err != nil {
		return nil, err
	}
	d := &document.Document{Title: a.project.Title(), Subtitle: a.subtitle()}
	for _, section := range []document.Section{
		a.headline(), a.objective(), winner, a.gallery(), a.charts(), a.formulas(), a.path(), a.hypotheses(), a.failures(), a.cost(), a.reproduction(),
	} {
		if len(section.Blocks) > 0 {
			d.Sections = append(d.Sections, section)
		}
	}
	return d, nil
}

func (a *author) subtitle() string {
	text := fmt.Sprintf("Run %d, started %s: %s.", a.Run.ID, a.Run.Started.Format("2 January 2006 at 15:04"), a.Run.State)
	return strings.TrimSpace(text + " " + a.Run.Message)
}

// MaxHeadline is the most tiles that Headline gives.
const MaxHeadline = 5

// Headline is a run's best, baseline, holdout, effort and cost, as far as it has them.
func Headline(s *store.Snapshot) document.Tiles {
	run, best, baseline := s.Run, s.At(s.Run.Best), s.At(s.Run.Baseline)
	tiles := document.Tiles{{Name: "Best", Value: "none", Remark: figure.Direction(run.Maximize)}}
	if best != nil {
		tiles[0].Value, tiles[0].Remark = Number(best.Fitness), best.ID
		if best.Infeasible {
			tiles[0].Remark += ", infeasible"
		}
	}
	if baseline != nil {
		tile := document.Fact{Name: "Baseline", Value: Outcome(baseline)}
		if best == baseline {
			tile.Remark = "not beaten"
		} else if best != nil && baseline.Status == store.StatusScored {
			tile.Remark = "best is " + Gain(baseline.Fitness, best.Fitness, run.Maximize)
		}
		tiles = append(tiles, tile)
	}
	tiles = append(tiles, holdout(s)...)
	tiles = append(tiles, document.Fact{
		Name: "Evaluations", Value: whole(run.Evaluations),
		Remark: fmt.Sprintf("%s failed, in %s", whole(run.Failures), plot.Seconds.Format(run.Elapsed.Seconds())),
	})
	if run.Imported {
		tiles[len(tiles)-1] = document.Fact{Name: "Experiments", Value: whole(run.Experiments), Remark: "imported"}
	}
	if run.Calls > 0 {
		tile := document.Fact{Name: "Cost", Value: Cost(run), Remark: Count(run.Tokens, "token")}
		if run.Unpriced > 0 && run.USD > 0 {
			tile.Value, tile.Remark = "over "+plot.Dollars.Format(run.USD), Count(run.Unpriced, "call")+" of unknown cost"
		}
		tiles = append(tiles, tile)
	}
	if best != nil && best.Evaluation > 0 && !run.Imported && len(tiles) < MaxHeadline {
		remark := "evaluation " + whole(best.Evaluation)
		tiles = append(tiles, document.Fact{Name: "Best found after", Value: plot.Seconds.Format(best.Elapsed.Seconds()), Remark: remark})
	}
	return tiles
}

func holdout(s *store.Snapshot) document.Tiles {
	if result, of := s.Run.Holdout, s.At(s.Run.HoldoutOf); result != nil && of != nil {
		tile := document.Fact{Name: "Holdout", Value: Number(result.Fitness), Remark: "of " + of.ID}
		if result.Failed() {
			tile.Value = "failed"
		} else if result.Infeasible {
			tile.Remark += ", infeasible"
		}
		return document.Tiles{tile}
	}
	if best := s.At(s.Run.Best); best != nil {
		if miss, ok := best.Metrics["holdout_error"].(float64); ok {
			return document.Tiles{{Name: "Held-out error", Value: plot.Number(100*miss, 3) + "%", Remark: "on unseen rows"}}
		}
		if nm, ok := best.Metrics[spectrum.Absorption].(float64); ok {
			return document.Tiles{{Name: "Predicted peak", Value: fmt.Sprintf("%.0f nm", nm), Remark: "target " + figure.AimOf(s).Band.String()}}
		}
	}
	return nil
}

func (a *author) headline() (section document.Section) {
	section.Add(Headline(a.Snapshot))
	if a.best == nil {
		section.Add(document.Warning("No experiment has been scored."))
		return section
	}
	section.Add(caveats(a.Snapshot, a.best)...)
	if result := a.Run.Holdout; result != nil && result.Failed() {
		section.Add(document.Warning("The holdout evaluation failed: " + firstLine(result.Error)))
	} else if result != nil && a.Run.HoldoutOf != a.Run.Best {
		section.Add(document.Warning("The holdout score belongs to an earlier best, not to " + a.best.ID + "."))
	} else if result != nil && result.Infeasible {
		section.Add(document.Warning(a.best.ID + " is infeasible on the holdout."))
	}
	return section
}

func (a *author) objective() document.Section {
	section, p := document.Section{Title: "Objective"}, a.project
	for _, text := range []string{p.Description, p.Task} {
		if text != "" {
			section.Add(document.Paragraph(text))
		}
	}
	var facts document.Facts
	facts.Add("Fitness", figure.Direction(a.Run.Maximize))
	facts.Add("Candidates", a.Run.Kind)
	aim := figure.AimOf(a.Snapshot)
	facts.Add("Aim", aim.Goal)
	facts.Add("Spectra", aim.Method)
	facts.Add("Evaluator", evaluatorOf(p.Evaluator))
	if step := p.Evaluator.Holdout; step != nil {
		facts.Add("Holdout", evaluatorOf(project.Evaluator{Command: step.Command, Score: step.Score}))
	}
	facts.Add("Noise", noise(a.Run))
	facts.Add("Budget", budgetOf(a.Run.Budget))
	section.Add(facts)
	if figure.HasFormulas(a.Snapshot) {
		if data, err := a.data(); err == nil { // the chart of the fit says why not
			section.Add(document.Remark(strings.Join(data.Notes(), "; ") + "."))
		}
	}
	return section
}

func noise(run store.Run) string {
	if run.Noise == 0 {
		return ""
	}
	return "± " + plot.Number(run.Noise, 3) + " (standard deviation)"
}

func evaluatorOf(e project.Evaluator) string {
	switch {
	case e.Score != "":
		return fmt.Sprintf("%s, then %s (sealed)", e.Command, e.Score)
	case e.Command != "":
		return e.Command
	case e.Worker != "":
		return e.Worker + " (worker)"
	default:
		return strings.TrimSpace("built-in " + e.Builtin)
	}
}

func budgetOf(b project.Budget) string {
	var limits []string
	add := func(set bool, limit string) {
		if set {
			limits = append(limits, limit)
		}
	}
	add(b.Evaluations > 0, Count(b.Evaluations, "evaluation"))
	add(b.Minutes > 0, plot.Seconds.Format(b.Minutes*60))
	add(b.Tokens > 0, Count(b.Tokens, "token"))
	add(b.USD > 0, plot.Dollars.Format(b.USD))
	return strings.Join(limits, ", ")
}

func (a *author) winner() (document.Section, error) {
	section := document.Section{Title: "The best experiment"}
	if a.best == nil {
		return section, nil
	}
	notes, err := NotesOf(a.reader, a.Run.ID, a.best)
	d := dossier{a.Snapshot, a.best, notes}
	predicted, _ := d.spectrum()
	for _, part := range []document.Section{d.candidate(), predicted, d.scores(), d.hypothesis(), d.reverted()} {
		if len(part.Blocks) > 0 {
			section.Add(document.Subheading(part.Title))
			section.Add(part.Blocks...)
		}
	}
	return section, err
}

func (a *author) charts() document.Section {
	section := document.Section{Title: "Charts"}
	for _, f := range figure.For(a.Snapshot) {
		if p, err := f.Build(figure.Source{Snapshot: a.Snapshot, Data: a.data}); err != nil {
			section.Add(document.Remark(fmt.Sprintf("%s could not be drawn: %v", f.Title, err)))
		} else if !p.Empty() {
			section.Add(document.Chart{Title: f.Title, Caption: f.Caption, Plot: p})
		}
	}
	return section
}

func (a *author) cost() document.Section {
	run := a.Run
	var facts document.Facts
	facts.Add("Time", plot.Seconds.Format(run.Elapsed.Seconds()))
	facts.Add("Evaluations", whole(run.Evaluations))
	facts.Add("From the cache", whole(run.CacheHits))
	facts.Add("Confirming repeats", whole(run.Repeats))
	facts.Add("Agent calls", whole(run.Calls))
	if run.Calls > 0 {
		facts.Add("Tokens", whole(run.Tokens))
		facts.Add("Cost", Cost(run))
	}
	return document.Section{Title: "Cost", Blocks: []document.Block{facts}}
}

func (a *author) reproduction() document.Section {
	section := document.Section{Title: "How to reproduce it"}
	if !a.Run.Imported {
		advice := fmt.Sprintf("With the config below, this starts the search again from seed %d.", a.Run.Seed)
		if a.Run.Calls > 0 {
			advice += " Agents do not answer the same way twice, so its path will differ."
		}
		section.Add(document.Paragraph(advice), document.Code{Text: "cultivar run " + sandbox.Quote(a.project.File) + " --new"})
	}
	if e := a.project.Evaluator; a.best != nil && a.best.Dir != "" && e.Command != "" {
		commands := []string{
			"cd " + sandbox.Quote(a.project.Path(a.best.Dir)), "export CULTIVAR_PROJECT=" + sandbox.Quote(a.project.Root) + ` CULTIVAR_EXPERIMENT="$PWD"`, e.Command, e.Score,
		}
		section.Add(document.Paragraph("This scores the best experiment without the app."), document.Code{Text: strings.TrimSpace(strings.Join(commands, "\n"))})
	}
	var config bytes.Buffer
	if json.Indent(&config, a.project.Raw, "", "  ") == nil {
		section.Add(document.Subheading("Config"), document.Code{Text: clipped(config.String(), 200)})
	}
	return section
}
