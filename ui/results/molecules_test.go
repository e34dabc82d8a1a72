package results

import (
	"fmt"
	"slices"
	"testing"

	"fyne.io/fyne/v2/test"

	"cultivar/core/candidates/molecule/spectrum"
	"cultivar/core/report/reporttest"
	"cultivar/core/store"
	"cultivar/ui/style"
)

func TestTheGalleryShowsEachOfTheBestMoleculesOnceAndSelects(t *testing.T) {
	record := reporttest.New(t, `{"candidate": {"kind": "molecule", "smiles": "C"}}`)
	record.Run.Kind, record.Run.Maximize, record.Run.Baseline = "molecule", true, 1
	for _, nm := range []float64{400, 650, 500, 650} {
		result := spectrum.Band{Low: 620, High: 750}.Reward(nm, 0, 0, true)
		record.Put(store.Experiment{
			Candidate: fmt.Appendf(nil, `"[%.0fCH4]"`, nm), Fitness: result.Fitness, Infeasible: result.Infeasible,
			Metrics: map[string]any{spectrum.Absorption: nm},
			Genome:  []byte(`{"picture": {"atoms": [{"e": "C", "h": 4}]}, "aim": {"band": {"Low": 620, "High": 750}}}`),
		})
	}
	r := newRig(t, record).update()
	r.browser.switchTo(2)
	r.settle()
	var titles []string
	for _, object := range inView(r.browser.showcase.content) {
		if text, ok := object.(*style.Text); ok && text.Style.Bold {
			titles = append(titles, text.Text)
		}
	}
	if want := []string{"650 nm predicted", "500 nm predicted", "400 nm predicted"}; !slices.Equal(titles, want) {
		t.Fatalf("the gallery shows %q", titles)
	}
	if test.Tap(r.browser.showcase.grid.Objects[1].(*style.Pressable)); r.Selected().Seq != 3 {
		t.Errorf("selected %d", r.Selected().Seq)
	}
	r.settle()
	if chart := r.charts.Chart.Drawing().Plot; chart.Y.Label != "Predicted absorption, nm" || chart.Layers[0].Upper[0] != 750 {
		t.Errorf("the chart is %+v", chart)
	}
}
