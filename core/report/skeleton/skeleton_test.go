package skeleton

import (
	"encoding/xml"
	"strings"
	"testing"

	"cultivar/core/candidates/molecule/picture"
	"cultivar/core/report/plot"
)

var view = plot.View{Width: 200, Height: 100, Scale: 1, Theme: plot.Light}

// iminium is C=NH2+, lying along the x axis.
func iminium(edited bool) picture.Picture {
	return picture.Picture{
		Atoms: []picture.Atom{{Element: "C", Hydrogens: 2}, {Element: "N", X: 1.5, Hydrogens: 2, Charge: 1}},
		Bonds: []picture.Bond{{From: 0, To: 1, Order: 2, Edited: edited}},
	}
}

func TestADoubleBondIsTwoLinesAndAnEditGlowsBetweenThem(t *testing.T) {
	for _, edited := range []bool{false, true} {
		drawn := Draw(iminium(edited), view)
		if above, between, below := drawn.RGBAAt(95, 47).A, drawn.RGBAAt(95, 50).A, drawn.RGBAAt(95, 52).A; above < 0xc0 || below < 0xc0 || between > 0 != edited {
			t.Errorf("edited %v: the opacities are %d, %d and %d", edited, above, between, below)
		}
	}
}

func TestLabelsStayText(t *testing.T) {
	p := iminium(false)
	p.Atoms[0].Element, p.Atoms[0].Hydrogens = "<script>", 0
	var svg struct {
		Texts []string `xml:"text"`
	}
	if err := xml.Unmarshal([]byte(SVG(p, view)), &svg); err != nil || strings.Join(svg.Texts, " ") != "<script> N H 2 +" {
		t.Errorf("got %q, %v", svg.Texts, err)
	}
}
