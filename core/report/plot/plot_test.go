package plot

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image/png"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var view = View{Width: 400, Height: 240, Scale: 1, Theme: Light}

func dots(axis Axis, values ...float64) *Plot {
	layer := Layer{Mark: Dots}
	for i, value := range values {
		layer.Points = append(layer.Points, Point{X: float64(i), Y: value, Seq: int32(i + 1)})
	}
	return &Plot{Y: axis, Layers: []Layer{layer}}
}

func drawn(t testing.TB, p *Plot, view View) *Drawing {
	t.Helper()
	d, err := p.Draw(view)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestAFarOutlierDoesNotFlattenTheRest(t *testing.T) {
	for name, c := range map[string]struct {
		axis   Axis
		values []float64
	}{
		"a penalty":       {Axis{Worst: High, Scaling: Auto}, []float64{1, 2, 3, 4, 5, 1e9}},
		"maximising":      {Axis{Worst: Low}, []float64{1, 2, 3, 4, 5, -1e300}},
		"many penalties":  {Axis{Worst: High, Scaling: Auto}, []float64{1, 2, 3, 4, 5, 3, 1e6, 1e6, 1e6}},
		"on a log axis":   {Axis{Worst: High, Scaling: Log}, []float64{1, 2, 3, 4, 5, 1e200}},
		"among thousands": {Axis{Worst: High}, append(slices.Repeat([]float64{1, 2, 3, 4, 5}, 9001), 1e9)},
	} {
		d := drawn(t, dots(c.axis, c.values...), view)
		if share := d.Window.Y.Fraction(5) - d.Window.Y.Fraction(1); share < 0.8 {
			t.Errorf("%s: the others get %.2f of the height", name, share)
		}
		if _, pinned := d.Locate(len(c.values)); !pinned {
			t.Errorf("%s: the outlier is not shown at the edge", name)
		}
	}
}

func TestAPenaltyDoesNotHalveALogAxis(t *testing.T) {
	if y := drawn(t, dots(Axis{Worst: High, Scaling: Auto}, 1e-4, 1e-3, 0.1, 1, 30, 1e12), view).Window.Y; !y.Log || y.Max > 3 {
		t.Errorf("the span is %+v", y)
	}
}

func TestALongTailDoesNotFlattenTheProgress(t *testing.T) {
	for worst, sign := range map[End]float64{High: 1, Low: -1} {
		var values []float64
		for i := range 200 {
			values = append(values, sign*(16+240*math.Pow(float64(i)/200, 14)))
		}
		p := dots(Axis{Worst: worst}, values...)
		p.Layers = append(p.Layers, Layer{Mark: Beads, Points: []Point{{Y: sign * 18}, {Y: sign * 16}}})
		y := drawn(t, p, view).Window.Y
		if share := math.Abs(y.Fraction(sign*18) - y.Fraction(sign*16)); share < 0.2 || share > 1 {
			t.Errorf("the progress gets %.2f of the height", share)
		}
	}
}

func TestAFarBestStaysOnTheScale(t *testing.T) {
	d := drawn(t, dots(Axis{Worst: Low}, 0.801, 0.802, 0.803, 0.802, 0.95), view)
	if at := d.Window.Y.Fraction(0.95); at > 1 {
		t.Errorf("it is at %v", at)
	}
}

func TestAutoIsLogarithmicOnlyAcrossDecades(t *testing.T) {
	for want, all := range map[bool][][]float64{true: {{100, 1, 0.1, 1e-4, 0}}, false: {{1, 2, 3}, {-1, 1e-3, 1, 1e3}, {0, 0}}} {
		for _, values := range all {
			if got := drawn(t, dots(Axis{Scaling: Auto}, values...), view).Window.Y.Log; got != want {
				t.Errorf("%v: log is %v", values, got)
			}
		}
	}
}

func TestAPointIsPaintedAndFoundWhereItIsLocated(t *testing.T) {
	twice := view
	twice.Scale = 2
	d := drawn(t, dots(Axis{}, 3, 1, 4, 1.5, 9), twice)
	place, _ := d.Locate(3)
	if pixel := d.Image.RGBAAt(int(2*place.X), int(2*place.Y)); pixel.G <= pixel.R+30 {
		t.Errorf("the pixel there is %v", pixel)
	}
	if hit, _ := d.Nearest(place.X+3, place.Y-3, 10); hit.Point.Seq != 3 {
		t.Errorf("found %+v", hit)
	}
	if hit, found := d.Nearest(place.X+30, place.Y, 10); found {
		t.Errorf("found %+v in empty space", hit)
	}
	twice.Zoom = &Window{d.Window.X, Span{Min: 0, Max: 2}}
	if _, found := drawn(t, d.Plot, twice).Locate(3); found {
		t.Error("a point outside the zoom is shown")
	}
}

func TestAnyFiniteValuesDrawWithDistinctTicks(t *testing.T) {
	value := rapid.OneOf(rapid.Float64(), rapid.Float64Range(-2, 2), rapid.SampledFrom([]float64{0, 1, 1 + 1e-15, math.MaxFloat64, -math.MaxFloat64, 5e-324}))
	rapid.Check(t, func(t *rapid.T) {
		p := dots(Axis{Scaling: Scaling(rapid.IntRange(0, 2).Draw(t, "scaling")), Worst: End(rapid.IntRange(0, 2).Draw(t, "worst"))},
			rapid.SliceOfN(value, 1, 12).Draw(t, "values")...)
		p.Layers[0].Mark = Mark(rapid.IntRange(0, int(Strands)).Draw(t, "mark"))
		d, err := p.Draw(view)
		if err != nil {
			t.Fatal(err)
		}
		if y := d.Window.Y; !(y.Min < y.Max) || math.IsInf(y.Max-y.Min, 0) {
			t.Fatalf("the span is %+v", y)
		}
		labels := map[string]bool{}
		for _, tick := range p.Y.ticks(d.Window.Y, 5) {
			if labels[tick.Label] {
				t.Fatalf("two ticks say %s", tick.Label)
			}
			labels[tick.Label] = true
		}
	})
}

func TestExportsAreWellFormedWhateverTheText(t *testing.T) {
	p := dots(Axis{Label: `</text><script>&"` + "\x00\xff"}, 1, 2)
	var svg, picture bytes.Buffer
	if err := errors.Join(p.WriteSVG(&svg, view), p.WritePNG(&picture, view)); err != nil {
		t.Fatal(err)
	}
	if strings.Contains(svg.String(), "<script") {
		t.Error("text became markup")
	}
	for decoder := xml.NewDecoder(&svg); ; {
		if _, err := decoder.Token(); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
	}
	if size, err := png.DecodeConfig(&picture); err != nil || size.Width != 400 {
		t.Errorf("got %+v, %v", size, err)
	}
}

func TestFormats(t *testing.T) {
	for got, want := range map[string]string{
		Real.Format(5e-05): "5e-5", Real.Format(-3.2e20): "-3.2e20", Whole.Format(12345): "12,345", Dollars.Format(1234.5): "$1,234.50",
		Dollars.Format(0.0012): "$0.0012", Seconds.Format(0.25): "250 ms", Seconds.Format(59.7): "1 min", Seconds.Format(3900): "1 h 5 min",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestLabelsAreDrawnInAnyScriptThatTheMachineHas(t *testing.T) {
	if !Light.Font.Glyph('学').Borrowed {
		t.Skip("no font here has Chinese")
	}
	for place, with := range map[string]func(string) Axis{
		"title": func(text string) Axis { return Axis{Label: text} },
		"tick":  func(text string) Axis { return Axis{Names: []string{text}} },
	} {
		first, second := dots(Axis{}, 1), dots(Axis{}, 1)
		first.X, second.X = with("学习"), with("深度")
		if bytes.Equal(drawn(t, first, view).Image.Pix, drawn(t, second, view).Image.Pix) {
			t.Errorf("two different words look the same in a %s", place)
		}
	}
}

func TestNamesAreCutToTheirColumns(t *testing.T) {
	p := dots(Axis{}, 1, 2, 3, 4, 5)
	p.X.Names = []string{"WWWWWWWWWW", "iiiiiiiiiiiiiiii", "c", "d", "e"}
	var svg strings.Builder
	if err := p.WriteSVG(&svg, view); err != nil {
		t.Fatal(err)
	}
	if text := svg.String(); !strings.Contains(text, ">WWWWW…<") || !strings.Contains(text, p.X.Names[1]) {
		t.Errorf("got %s", text)
	}
}

func TestLabelsBelowABareAxisClearTheNamesInALowChart(t *testing.T) {
	for _, height := range []float64{160, 240, 600} {
		p := dots(Axis{Bare: true}, 0, 1)
		p.X.Names = []string{"a", "b"}
		d := drawn(t, p, View{Width: 400, Height: height, Scale: 1, Theme: Light})
		if lowest, _ := d.Locate(1); float64(d.box.Max.Y)-lowest.Y < fontSize+4 {
			t.Errorf("at %v high, the lowest point is at %v and the axis at %v", height, lowest.Y, d.box.Max.Y)
		}
	}
}
