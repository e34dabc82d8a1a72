package report

import (
	"bufio"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"cultivar/core/candidates/molecule"
	"cultivar/core/candidates/molecule/spectrum"
	"cultivar/core/jsonfile"
	"cultivar/core/report/document"
	"cultivar/core/report/figure"
	"cultivar/core/store"
	"cultivar/sandbox"
)

const gallerySize = 12

// HasMolecules reports whether a run's candidates can be drawn.
func HasMolecules(run store.Run) bool { return run.Kind == molecule.Name }

// absorption words a molecule's wavelength, or is empty if it has none.
func absorption(e *store.Experiment) string {
	switch nm, metric := spectrum.Wavelength(e.Metrics); metric {
	case "":
		return ""
	case spectrum.Absorption:
		return fmt.Sprintf("%.0f nm predicted", nm)
	default:
		return fmt.Sprintf("%.0f nm", nm)
	}
}

// CardOf sums a molecule up for a gallery.
func CardOf(e *store.Experiment) document.Card {
	card := document.Card{Picture: molecule.ReadGenome(e.Genome).Picture, Title: cmp.Or(absorption(e), Outcome(e))}
	if low, bounded := e.Metrics[spectrum.Absorption+spectrum.Low].(float64); bounded {
		card.Lines = append(card.Lines, fmt.Sprintf("90%% interval %.0f-%.0f nm", low, e.Metrics[spectrum.Absorption+spectrum.High]))
	}
	card.Lines = append(card.Lines, e.ID+", fitness "+Number(e.Fitness))
	if e.Metrics[spectrum.InDomain] == false {
		card.Lines = append(card.Lines, "Out of the model's domain")
	} else if similarity, known := e.Metrics[spectrum.NearestSimilarity].(float64); known {
		card.Lines = append(card.Lines, fmt.Sprintf("Nearest measured dye: %.2f", similarity))
	}
	if nm, checked := e.Metrics[store.CheckPrefix+spectrum.Absorption].(float64); checked {
		card.Lines = append(card.Lines, fmt.Sprintf("%.0f nm by TDDFT", nm))
	}
	return card
}

func (a *author) gallery() document.Section {
	section := document.Section{Title: "The best molecules"}
	if !HasMolecules(a.Run) || a.best == nil {
		return section
	}
	var cards document.Gallery
	ranked := figure.Ranked(a.Experiments, a.Run.Maximize)
	for _, e := range ranked[:min(len(ranked), gallerySize)] {
		cards = append(cards, CardOf(e))
	}
	section.Add(document.Paragraph(tally(ranked, figure.AimOf(a.Snapshot).Band)+" What differs from the reference is highlighted."), cards)
	return section
}

func tally(molecules []*store.Experiment, band spectrum.Band) string {
	inBand, doubted, verb := 0, 0, "absorb"
	for _, e := range molecules {
		nm, metric := spectrum.Wavelength(e.Metrics)
		if metric == spectrum.Absorption {
			verb = "are predicted to absorb"
		}
		if metric != "" && band.Distance(nm) == 0 {
			if inBand++; e.Metrics[spectrum.InDomain] == false {
				doubted++
			}
		}
	}
	text := fmt.Sprintf("Of %s, %d %s at %v", Count(len(molecules), "distinct molecule"), inBand, verb, band)
	if doubted > 0 {
		text += fmt.Sprintf("; %d of those are out of the model's domain", doubted)
	}
	return text + "."
}

// infeasibility says why an experiment is infeasible, as far as the record does.
func infeasibility(s *store.Snapshot, e *store.Experiment) string {
	nm, metric := spectrum.Wavelength(e.Metrics)
	switch band := figure.AimOf(s).Band; {
	case !HasMolecules(s.Run) || metric != spectrum.Absorption:
		return "Infeasible: it breaks a constraint, and ranks below every feasible experiment."
	case band.Distance(nm) > 0:
		return fmt.Sprintf("Not a hit: it is predicted to absorb %.1f nm outside %v.", band.Distance(nm), band)
	}
	return "Not a hit: it is predicted to be in the band, but is out of the model's domain."
}

func (d dossier) molecule() document.Section {
	section, genome := document.Section{Title: "Molecule"}, molecule.ReadGenome(d.Genome)
	section.Add(document.Molecule{Picture: genome.Picture, Program: genome.Genes.String()}, document.Code{Text: figure.Text(d.Candidate)})
	return section
}

// spectrum words a molecule's predictions, and returns the metrics that it leaves out.
func (d dossier) spectrum() (section document.Section, rest map[string]any) {
	if _, predicted := d.Metrics[spectrum.Absorption]; !predicted || !HasMolecules(d.snapshot.Run) {
		return section, d.Metrics
	}
	r := reading{maps.Clone(d.Metrics)}
	var facts document.Facts
	facts.Add("Absorption", r.estimate(spectrum.Absorption, "%.0f", " nm"))
	facts.Add("Emission", r.estimate(spectrum.Emission, "%.0f", " nm"))
	facts.Add("Quantum yield", r.estimate(spectrum.PLQY, "%.2f", ""))
	facts.Add("log ε", r.estimate(spectrum.LogEpsilon, "%.2f", ""))
	facts.Add("Oscillator strength", r.estimate(spectrum.Strength, "%.3f", ""))
	facts.Add("In the domain", map[string]string{"true": "yes", "false": "no: treat it as a guess"}[r.text(spectrum.InDomain)])
	facts.Add("Synthesizability", r.estimate(spectrum.Synthesizability, "%.1f", ", from 1 (easy) to 10"))
	facts.Add("Nearest measured", r.text(spectrum.NearestSMILES))
	facts.Add("Its similarity", r.estimate(spectrum.NearestSimilarity, "%.2f", ""))
	facts.Add("It absorbs at", r.estimate(spectrum.NearestAbsorption, "%.0f", " nm in "+spectrum.SolventName(r.text(spectrum.NearestSolvent))))
	facts.Add("Its reference", r.text(spectrum.NearestSource))
	if method := r.text(store.CheckedBy); method != "" {
		found := r.estimate(store.CheckPrefix+spectrum.Absorption, "%.0f", " nm in the gas phase") + r.text(store.CheckRemark)
		facts.Add("Second-stage check", method+": "+found)
		facts.Add("Its strength", r.estimate(store.CheckPrefix+spectrum.Strength, "%.3f", ""))
	}
	return withFacts("Predicted spectrum", facts), r.metrics
}

// reading uses metrics up as it words them.
type reading struct{ metrics map[string]any }

func (r reading) take(name string) any {
	defer delete(r.metrics, name)
	return r.metrics[name]
}

func (r reading) text(name string) string { return metric(r.take(name)) }

func (r reading) estimate(name, format, unit string) string {
	value, known := r.take(name).(float64)
	if !known {
		return ""
	}
	text := fmt.Sprintf(format, value) + unit
	if low, bounded := r.take(name + spectrum.Low).(float64); bounded {
		text += fmt.Sprintf(" (90%%: "+format+"-"+format+")", low, r.take(name+spectrum.High))
	}
	return text
}

// writeSDF writes each distinct scored molecule, best first, with its scores and genes as data.
func (r records) writeSDF(w *bufio.Writer) error {
	if !HasMolecules(r.run) {
		return &jsonfile.Problem{Message: fmt.Sprintf("SDF holds molecules, and run %d has none; use another format", r.run.ID)}
	}
	snapshot, err := r.reader.Snapshot(r.run.ID)
	if err != nil {
		return err
	}
	field := func(name, value string) { // a blank line would end the field, and $$$$ the record
		fmt.Fprintf(w, ">  <%s>\n%s\n\n", oneLine(strings.NewReplacer("<", "", ">", "").Replace(name)), strings.TrimLeft(oneLine(value), "$ "))
	}
	for _, e := range figure.Ranked(snapshot.Experiments, r.run.Maximize) {
		genome := molecule.ReadGenome(e.Genome)
		fmt.Fprint(w, genome.Picture.Molfile(e.ID))
		field("smiles", figure.Text(e.Candidate))
		field("fitness", Exact(e.Fitness))
		field("feasible", strconv.FormatBool(!e.Infeasible))
		for _, name := range slices.Sorted(maps.Keys(e.Metrics)) {
			field(name, fmt.Sprint(e.Metrics[name]))
		}
		field("genes", genome.Genes.String())
		fmt.Fprintln(w, "$$$$")
	}
	return nil
}

func oneLine(text string) string { return strings.Join(strings.Fields(sandbox.Printable(text)), " ") }
