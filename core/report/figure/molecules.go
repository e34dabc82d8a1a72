package figure

import (
	"cmp"
	"slices"

	"cultivar/core/candidates/molecule"
	"cultivar/core/candidates/molecule/spectrum"
	"cultivar/core/report/plot"
	"cultivar/core/store"
)

// Wavelength is the chart of a search for molecules.
var Wavelength = &Figure{
	Name: "wavelength", Title: "Wavelength", Caption: "Where each molecule absorbs, with the target band shaded.",
	Measures: []Measure{Evaluations, Time, Cost, Tokens}, Subject: wholeRun, Build: wavelengths, applies: hasWavelengths,
}

func hasWavelengths(s *store.Snapshot) bool {
	return s.Run.Kind == molecule.Name && slices.ContainsFunc(s.Experiments, func(e *store.Experiment) bool {
		_, metric := spectrum.Wavelength(e.Metrics)
		return metric != ""
	})
}

// AimOf returns what a run of molecules was looking for, which its baseline records.
func AimOf(s *store.Snapshot) molecule.Aim {
	if baseline := s.At(s.Run.Baseline); baseline != nil && s.Run.Kind == molecule.Name {
		return *cmp.Or(molecule.ReadGenome(baseline.Genome).Aim, &molecule.Aim{})
	}
	return molecule.Aim{}
}

func wavelengths(s Source) (*plot.Plot, error) {
	band, label := AimOf(s.Snapshot).Band, "Absorption, nm"
	trusted := plot.Layer{Name: "Molecules", Mark: plot.Dots}
	doubted := plot.Layer{Name: "Out of the model's domain", Mark: plot.Rings, Ink: plot.Muted}
	best := plot.Layer{Name: "Best", Mark: plot.Beads, Ink: 2}
	end := max(1, s.Along.total(s.Run))
	for e := range s.All() {
		nm, metric := spectrum.Wavelength(e.Metrics)
		if metric == spectrum.Absorption {
			label = "Predicted absorption, nm"
		}
		switch p := pointOf(e, s.Along.at(&s.Run, e), nm); {
		case metric == "" || e.Free && e.Seq != s.Run.Baseline && e.Seq != s.Run.Best:
		case e.Seq == s.Run.Best:
			best.Points = append(best.Points, p)
		case e.Metrics[spectrum.InDomain] == false:
			doubted.Points = append(doubted.Points, p)
		default:
			trusted.Points = append(trusted.Points, p)
		}
	}
	target := plot.Layer{
		Name: "Target " + band.String(), Mark: plot.Band, Ink: plot.Bad,
		Points: []plot.Point{{Y: band.Low}, {X: end, Y: band.Low}}, Upper: []float64{band.High, band.High},
	}
	layers := slices.DeleteFunc([]plot.Layer{target, doubted, trusted, best}, func(l plot.Layer) bool { return l.Points == nil })
	return &plot.Plot{X: s.Along.axis(s.Run), Y: plot.Axis{Label: label}, Layers: layers}, nil
}

// Ranked returns the distinct scored candidates among some experiments, best first.
func Ranked(experiments []*store.Experiment, maximize bool) (ranked []*store.Experiment) {
	seen := map[string]bool{}
	for _, e := range experiments {
		if e.Status == store.StatusScored && !seen[string(e.Candidate)] {
			seen[string(e.Candidate)], ranked = true, append(ranked, e)
		}
	}
	slices.SortFunc(ranked, func(a, b *store.Experiment) int {
		if first, second := a.Score(maximize), b.Score(maximize); first.Better(second) {
			return -1
		} else if second.Better(first) {
			return 1
		}
		return cmp.Compare(a.Seq, b.Seq)
	})
	return ranked
}
