// Package skeleton draws a molecule's skeletal formula, with its edits highlighted.
package skeleton

import (
	"image/color"
	"math"
	"math/cmplx"
	"slices"
	"strconv"
	"strings"

	"cultivar/core/candidates/molecule/picture"
	"cultivar/core/report/plot"
)

// Sizes, in the picture's units, in which a bond is 1.5 long.
const (
	margin      = 1.1
	stroke      = 0.085
	doubleGap   = 0.26
	labelSize   = 0.78
	labelRoom   = 0.46
	glowWidth   = 0.72
	largestUnit = 19 // logical pixels, so that a small molecule is not blown up
)

// point is x + iy.
type point = complex128

// surface takes shapes in device pixels.
type surface interface {
	// lines strokes segments, given by their ends in pairs, as one shape with round ends.
	lines(ends []point, width float64, ink color.NRGBA)
	triangle(corners [3]point, ink color.NRGBA)
	// text writes from the left end of a baseline.
	text(text string, at point, size float64, ink color.NRGBA)
}

// sketch is one picture being drawn.
type sketch struct {
	picture.Picture
	surface
	theme      plot.Theme
	unit       float64 // pixels
	at         []point
	neighbours [][]int
	orders     []int // the sum of each atom's bonds
}

func draw(p picture.Picture, on surface, view plot.View) {
	if len(p.Atoms) == 0 {
		return
	}
	s := &sketch{Picture: p, surface: on, theme: view.Theme, neighbours: make([][]int, len(p.Atoms)), orders: make([]int, len(p.Atoms))}
	s.place(view)
	for _, b := range p.Bonds {
		s.neighbours[b.From], s.neighbours[b.To] = append(s.neighbours[b.From], b.To), append(s.neighbours[b.To], b.From)
		s.orders[b.From] += b.Order
		s.orders[b.To] += b.Order
	}
	s.highlight()
	var ends []point
	for _, b := range p.Bonds {
		ends = append(ends, s.bond(b)...)
	}
	s.lines(ends, max(view.Scale*0.9, stroke*s.unit), s.theme.Text)
	for i := range p.Atoms {
		if s.labelled(i) {
			s.label(i)
		}
	}
}

// place centres the picture in the view, turned by the multiple of 30° that draws it largest.
func (s *sketch) place(view plot.View) {
	for step := range 6 {
		turn, at := cmplx.Rect(1, float64(step)*math.Pi/6), make([]point, len(s.Atoms))
		left, top, right, bottom := math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)
		for i, atom := range s.Atoms {
			at[i] = complex(atom.X, -atom.Y) * turn
			left, top, right, bottom = min(left, real(at[i])), min(top, imag(at[i])), max(right, real(at[i])), max(bottom, imag(at[i]))
		}
		unit := view.Scale * min(largestUnit, view.Width/(right-left+3*margin), view.Height/(bottom-top+2*margin))
		if unit <= 1.1*s.unit {
			continue
		}
		for i := range at {
			at[i] = (at[i]-complex(left+right, top+bottom)/2)*complex(unit, 0) + complex(view.Width*view.Scale, view.Height*view.Scale)/2
		}
		s.at, s.unit = at, unit
	}
}

func (s *sketch) units(n float64) point { return complex(n*s.unit, 0) }

func (s *sketch) highlight() {
	var ends []point
	for _, b := range s.Bonds {
		if b.Edited {
			ends = append(ends, s.at[b.From], s.at[b.To])
		}
	}
	for i, atom := range s.Atoms {
		if atom.Edited {
			ends = append(ends, s.at[i], s.at[i]+0.1)
		}
	}
	glow := s.theme.Colour(0)
	glow.A = 0x48
	s.lines(ends, glowWidth*s.unit, glow)
}

// labelled is false for a carbon that the lines already show.
func (s *sketch) labelled(i int) bool {
	atom := s.Atoms[i]
	return atom.Element != "C" || atom.Charge != 0 || atom.Isotope != 0 || len(s.neighbours[i]) == 0 || s.cumulated(i)
}

func (s *sketch) cumulated(i int) bool {
	return len(s.neighbours[i]) == 2 && s.orders[i] == 4 &&
		!slices.ContainsFunc(s.Bonds, func(b picture.Bond) bool { return b.Order == 3 && (b.From == i || b.To == i) })
}

// bond returns the ends of a bond's lines, or draws it if it is a wedge.
func (s *sketch) bond(b picture.Bond) []point {
	from, to := s.at[b.From], s.at[b.To]
	along := cmplx.Rect(1, cmplx.Phase(to-from))
	inner := [2]point{from + along*s.units(0.2), to - along*s.units(0.2)}
	if s.labelled(b.From) {
		from += along * s.units(labelRoom)
		inner[0] = from
	}
	if s.labelled(b.To) {
		to -= along * s.units(labelRoom)
		inner[1] = to
	}
	aside := along * 1i * s.units(doubleGap)
	switch side := s.innerSide(b); {
	case b.Order == 2 && side == 0:
		return []point{from + aside/2, to + aside/2, from - aside/2, to - aside/2}
	case b.Order == 2:
		return []point{from, to, inner[0] + aside*side, inner[1] + aside*side}
	case b.Order > 2 && b.Order != picture.Dative:
		return []point{from, to, inner[0] + aside, inner[1] + aside, inner[0] - aside, inner[1] - aside}
	case b.Stereo == picture.Wedge:
		s.triangle([3]point{from, to + aside*0.7, to - aside*0.7}, s.theme.Text)
		return nil
	case b.Stereo == picture.Hash:
		var rungs []point
		for part := point(0.2); real(part) < 1.1; part += 0.2 {
			rungs = append(rungs, from+(to-from+aside*0.7)*part, from+(to-from-aside*0.7)*part)
		}
		return rungs
	}
	return []point{from, to}
}

// innerSide says on which side a double bond's second line goes: inside its smallest
// ring, or else where more of its neighbours are. It is 0 to straddle the bond.
func (s *sketch) innerSide(b picture.Bond) point {
	if b.Order != 2 || len(s.neighbours[b.From]) == 1 || len(s.neighbours[b.To]) == 1 {
		return 0
	}
	around := s.ringWith(b)
	if around == nil {
		around = slices.Concat(s.neighbours[b.From], s.neighbours[b.To])
	}
	lean := 0.0
	for _, atom := range around {
		lean += imag((s.at[atom] - s.at[b.From]) / (s.at[b.To] - s.at[b.From]))
	}
	if lean < -0.01 {
		return -1
	}
	return 1
}

func (s *sketch) ringWith(b picture.Bond) []int {
	const largestRing = 8
	seen := map[int]bool{b.From: true}
	for paths := [][]int{{b.From}}; len(paths) > 0 && len(paths[0]) < largestRing; paths = paths[1:] {
		path := paths[0]
		for _, next := range s.neighbours[path[len(path)-1]] {
			if next == b.To && len(path) > 1 {
				return path
			} else if next != b.To && !seen[next] {
				seen[next], paths = true, append(paths, append(slices.Clip(path), next))
			}
		}
	}
	return nil
}

// run is a piece of a label, on the baseline or shifted down by a share of its size.
type run struct {
	text  string
	shift float64
}

func (r run) size(full float64) float64 {
	if r.shift != 0 {
		return 0.72 * full
	}
	return full
}

// label centres the element on its atom, with hydrogens on the side that has no bonds.
func (s *sketch) label(i int) {
	atom, pull := s.Atoms[i], point(0)
	for _, other := range s.neighbours[i] {
		pull += s.at[other] - s.at[i]
	}
	var before, hydrogens, charge []run
	if atom.Hydrogens > 0 {
		hydrogens = []run{{"H", 0}, {strings.TrimPrefix(strconv.Itoa(atom.Hydrogens), "1"), 0.2}}
	}
	if sign := map[bool]string{true: "+", false: "−"}[atom.Charge > 0]; atom.Charge != 0 {
		charge = []run{{strings.TrimPrefix(strconv.Itoa(max(atom.Charge, -atom.Charge)), "1") + sign, -0.4}}
	}
	if real(pull) > 0.3*s.unit {
		before, hydrogens = hydrogens, nil
	}
	if atom.Isotope != 0 {
		before = append(before, run{strconv.Itoa(atom.Isotope), -0.4})
	}
	size := labelSize * s.unit
	pen := s.at[i] + complex(-s.theme.Font.Width(atom.Element, size)/2, 0.36*size)
	for _, r := range before {
		pen -= complex(s.theme.Font.Width(r.text, r.size(size)), 0)
	}
	for _, r := range slices.Concat(before, []run{{atom.Element, 0}}, hydrogens, charge) {
		s.text(r.text, pen+complex(0, r.shift*size), r.size(size), s.ink(atom.Element))
		pen += complex(s.theme.Font.Width(r.text, r.size(size)), 0)
	}
}

func (s *sketch) ink(element string) color.NRGBA {
	inks := map[string]plot.Ink{"C": plot.Strong, "H": plot.Strong, "O": plot.Bad, "N": 3, "S": 2, "Se": 2, "P": 2, "B": 4, "Si": 1}
	if ink, usual := inks[element]; usual {
		return s.theme.Colour(ink)
	}
	return s.theme.Good // the halogens
}
