// Package picture holds a molecule laid out in two dimensions, so that it can be
// drawn and exported without Python.
package picture

import (
	"fmt"
	"strings"
)

// Atom is an atom's label and place, in units that make a bond 1.5 long. The keys are
// short because every experiment stores a picture.
type Atom struct {
	Element   string  `json:"e"`
	X         float64 `json:"x"`
	Y         float64 `json:"y"`
	Hydrogens int     `json:"h,omitempty"`
	Charge    int     `json:"q,omitempty"`
	Isotope   int     `json:"i,omitempty"`
	Edited    bool    `json:"new,omitempty"`
}

// Bond joins two atoms, by their indices, in a Kekulé form.
type Bond struct {
	From   int  `json:"a"`
	To     int  `json:"b"`
	Order  int  `json:"n"`
	Stereo int  `json:"s,omitempty"` // as in a molfile
	Edited bool `json:"new,omitempty"`
}

// Dative is the Order of a bond to a metal, as in a molfile.
const Dative = 9

// The values of Bond.Stereo that are drawn.
const (
	Wedge = 1
	Hash  = 6
)

// Picture marks as edited whatever differs from the reference.
type Picture struct {
	Atoms []Atom `json:"atoms"`
	Bonds []Bond `json:"bonds"`
}

const mostInV2000 = 999

// Molfile writes the picture in the V2000 format, or in V3000 if it is too large for that.
func (p Picture) Molfile(title string) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s\n  Cultivar          2D\n\n", strings.Join(strings.Fields(title), " "))
	if max(len(p.Atoms), len(p.Bonds)) > mostInV2000 {
		p.writeV3000(&out)
	} else {
		p.writeV2000(&out)
	}
	return out.String() + "M  END\n"
}

func (p Picture) writeV2000(out *strings.Builder) {
	fmt.Fprintf(out, "%3d%3d  0  0  0  0  0  0  0  0999 V2000\n", len(p.Atoms), len(p.Bonds))
	for _, a := range p.Atoms {
		fmt.Fprintf(out, "%10.4f%10.4f    0.0000 %-3s 0  0  0  0  0  0  0  0  0  0  0  0\n", a.X, a.Y, a.Element)
	}
	for _, b := range p.Bonds {
		fmt.Fprintf(out, "%3d%3d%3d%3d\n", b.From+1, b.To+1, b.Order, b.Stereo)
	}
	for i, a := range p.Atoms {
		if a.Charge != 0 {
			fmt.Fprintf(out, "M  CHG  1%4d%4d\n", i+1, a.Charge)
		}
		if a.Isotope != 0 {
			fmt.Fprintf(out, "M  ISO  1%4d%4d\n", i+1, a.Isotope)
		}
	}
}

func (p Picture) writeV3000(out *strings.Builder) {
	configurations := map[int]int{Wedge: 1, 3: 2, Hash: 3}
	fmt.Fprintf(out, "  0  0  0  0  0  0  0  0  0  0999 V3000\nM  V30 BEGIN CTAB\nM  V30 COUNTS %d %d 0 0 0\nM  V30 BEGIN ATOM\n", len(p.Atoms), len(p.Bonds))
	for i, a := range p.Atoms {
		fmt.Fprintf(out, "M  V30 %d %s %.2f %.2f 0 0 CHG=%d MASS=%d\n", i+1, a.Element, a.X, a.Y, a.Charge, a.Isotope)
	}
	out.WriteString("M  V30 END ATOM\nM  V30 BEGIN BOND\n")
	for i, b := range p.Bonds {
		fmt.Fprintf(out, "M  V30 %d %d %d %d CFG=%d\n", i+1, b.Order, b.From+1, b.To+1, configurations[b.Stereo])
	}
	out.WriteString("M  V30 END BOND\nM  V30 END CTAB\n")
}
