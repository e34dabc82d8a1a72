package layout

import (
	"cmp"
	"slices"
)

// A stretch is a straight part of a detour.
type stretch struct {
	ends     []Point // two of the wire's corners
	upright  bool
	line     float64
	from, to float64
	pinned   bool // it touches a port
	target   Point
	outward  float64 // 1 or -1: the side away from where the wire came
}

func (s *stretch) shifted(offset float64) (Point, Point) {
	across := Point{Y: 1}
	if s.upright {
		across = Point{X: 1}
	}
	return along(s.ends[0], across, offset), along(s.ends[1], across, offset)
}

// separate draws the detours, moving apart those that would lie on one another.
// Wires to the same node may merge.
func (d *Diagram) separate() {
	wires := d.Wires
	var stretches []stretch
	corners := make([][]Point, len(wires))
	for i, wire := range wires {
		corners[i] = slices.Clone(wire.corners)
		for j := 1; j < len(corners[i]); j++ {
			r := span(corners[i][j-1], corners[i][j])
			s := stretch{corners[i][j-1 : j+1], false, r.Top, r.Left, r.Right, j == 1 || j == len(corners[i])-1, wire.To.At, 1}
			if r.Width() == 0 {
				s.upright, s.line, s.from, s.to = true, r.Left, r.Top, r.Bottom
			}
			if came := minus(corners[i][j-1], corners[i][max(j-2, 0)]); came.X+came.Y < 0 {
				s.outward = -1
			}
			stretches = append(stretches, s)
		}
	}
	d.spread(stretches)
	for i, wire := range wires {
		if corners[i] != nil {
			wire.Points = rounded(corners[i])
		}
	}
}

// trackOffsets are tried in order. Short stretches choose first, so that loops nest.
var trackOffsets = [...]float64{0, 8, 16, -8, -16}

func (d *Diagram) spread(stretches []stretch) {
	rank := map[bool]int{true: 0, false: 1}
	slices.SortStableFunc(stretches, func(a, b stretch) int {
		if a.line != b.line {
			return cmp.Compare(a.line, b.line)
		}
		return cmp.Or(rank[a.upright]-rank[b.upright], rank[a.pinned]-rank[b.pinned], cmp.Compare(a.to-a.from, b.to-b.from))
	})
	tracks := map[float64][]*stretch{}
	for i := range stretches {
		s := &stretches[i]
		if i > 0 && (s.line != stretches[i-1].line || s.upright != stretches[i-1].upright) {
			clear(tracks)
		}
		clashes := func(o *stretch) bool { return o.target != s.target && o.from <= s.to && s.from <= o.to }
		track := slices.IndexFunc(trackOffsets[:], func(offset float64) bool {
			offset *= s.outward
			return s.pinned || !slices.ContainsFunc(tracks[offset], clashes) && (offset == 0 || len(d.Within(span(s.shifted(offset)).Grow(2))) == 0)
		})
		if track < 0 {
			continue
		}
		offset := trackOffsets[track] * s.outward
		tracks[offset] = append(tracks[offset], s)
		s.ends[0], s.ends[1] = s.shifted(offset)
	}
}
