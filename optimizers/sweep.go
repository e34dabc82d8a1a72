package optimizers

import (
	"math"
	"slices"
)

// sweep searches the whole length of each axis in turn, through the best point.
// It keeps each line's profile when the best moves along another axis, which is
// exact if the parameters act independently and a fair guess if they nearly do.
type sweep struct {
	Base    observation
	Lines   []line
	Probes  []probe // unanswered
	Turn    int
	Stalled int // results since the last gain worth the name
	// Of the tests whether two axes' effects add up, how many were made and passed.
	Tested, Additive int
}

type probe struct {
	Ticket, Axis int // Axis is -1 for a test of additivity
	X            float64
	// Offset turns the probe's loss into a height or, for a test, into its surprise.
	Offset, Tolerance float64
}

const (
	// A sweep ends after this many rounds of the axes without a gain.
	shallowSweep = 5
	deepSweep    = 25 // if the axes' effects add up

	additivityTests = 2
	worthwhile      = 1e-3 // of a line's depth: the least gain that counts
	beforeParabolas = 5    // samples of a line
)

func (a *auto) newSweep() *sweep {
	s := &sweep{Base: observe(&a.Best)}
	for _, x := range s.Base.Point {
		s.Lines = append(s.Lines, line{Samples: []sample{{x, 0}}})
	}
	return s
}

func (a *auto) sweepStep(p *Proposal[Point]) bool {
	s, n := a.Sweep, len(a.box)
	patience := shallowSweep
	if s.Additive == additivityTests || n == 1 {
		patience = deepSweep
	}
	if s.Stalled > patience*n || a.closing(sweepSteps) {
		return false
	}
	p.Operator, p.Parents = "sweep", refs(s.Base.Ref)
	if s.Turn >= 2*n && s.Tested < additivityTests && n > 1 && a.testAdditivity(p) {
		return true
	}
	for range 4 * n {
		i := s.Turn % n
		s.Turn++
		l := &s.Lines[i]
		x, ok := l.next(a.box[i], a.rng)
		if !ok {
			continue
		}
		at, _ := l.find(x)
		l.Samples = slices.Insert(l.Samples, at, sample{x, math.NaN()})
		point := slices.Clone(s.Base.Point)
		if point[i] = x; !a.known(point) {
			p.Candidate = point
			s.Probes = append(s.Probes, probe{Ticket: p.Ticket, Axis: i, X: x, Offset: l.Base - s.Base.Score.Loss})
			return true
		}
	}
	return false
}

// testAdditivity moves every axis at once to a place already tried alone.
func (a *auto) testAdditivity(p *Proposal[Point]) bool {
	s := a.Sweep
	s.Tested++
	point, test := slices.Clone(s.Base.Point), probe{Ticket: p.Ticket, Axis: -1, Offset: -s.Base.Score.Loss}
	for i, l := range s.Lines {
		if tried := l.Samples[a.rng.IntN(len(l.Samples))]; !math.IsNaN(tried.Height) {
			point[i] = tried.X
			test.Offset -= tried.Height - l.Base
			test.Tolerance += 0.02 * math.Abs(tried.Height-l.Base)
		}
	}
	if a.known(point) {
		s.Additive++
		return false
	}
	p.Candidate, s.Probes = point, append(s.Probes, test)
	return true
}

func (a *auto) sweepLearn(o observation) {
	s := a.Sweep
	at := slices.IndexFunc(s.Probes, func(p probe) bool { return p.Ticket == o.Ticket })
	if at < 0 {
		return
	}
	p := s.Probes[at]
	s.Probes = slices.Delete(s.Probes, at, at+1)
	s.Stalled++
	if o.Score.Failed || o.Score.Infeasible != s.Base.Score.Infeasible {
		return
	}
	height := o.Score.Loss + p.Offset
	if p.Axis < 0 {
		if math.Abs(height) <= p.Tolerance {
			s.Additive++
		}
		return
	}
	l := &s.Lines[p.Axis]
	if o.Point[p.Axis] != p.X || !finite(height) {
		return
	}
	at, _ = l.find(p.X)
	l.Samples[at].Height = height
	if o.Score.Better(s.Base.Score) {
		if s.Base.Score.Loss-o.Score.Loss > worthwhile*l.depth() {
			s.Stalled = 0
		}
		s.rebase(o)
	}
}

func (s *sweep) rebase(o observation) {
	s.Base = o
	for i, x := range o.Point {
		if at, found := s.Lines[i].find(x); found && !math.IsNaN(s.Lines[i].Samples[at].Height) {
			s.Lines[i].Base = s.Lines[i].Samples[at].Height
		}
	}
}
