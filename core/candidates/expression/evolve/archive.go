package evolve

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"cultivar/core/candidates/expression/fit"
	"cultivar/optimizers"
)

// member is a scored formula that may become a parent.
type member struct {
	fit.Candidate
	Ref        optimizers.Ref
	Complexity int
	Shape      uint64
}

// promise is a fitness with a higher price on symbols. A long approximation seldom leads to a law.
func (m member) promise() float64 { return m.Fitness - 0.03*float64(m.Complexity) }

// front holds the formulas that no simpler one matches, simplest first.
type front []member

func (f *front) offer(m member) {
	err := max(m.Error, fit.ErrorFloor)
	if slices.ContainsFunc(*f, func(o member) bool { return o.Complexity <= m.Complexity && max(o.Error, fit.ErrorFloor) <= err }) {
		return
	}
	*f = slices.DeleteFunc(*f, func(o member) bool { return o.Complexity >= m.Complexity && max(o.Error, fit.ErrorFloor) >= err })
	at, _ := slices.BinarySearchFunc(*f, m, func(a, b member) int { return a.Complexity - b.Complexity })
	*f = slices.Insert(*f, at, m)
}

const (
	largestShape  = 20
	shapesPerSize = 10
)

// shelves hold, for each size of shape, the most promising formula of each of the
// best shapes. They keep a structure alive while a rival with more parts fits better.
type shelves [largestShape][]member

func (s *shelves) offer(m member, size int) {
	shelf := &s[min(max(size, 1), largestShape)-1]
	if at := slices.IndexFunc(*shelf, func(o member) bool { return o.Shape == m.Shape }); at >= 0 {
		if (*shelf)[at].promise() >= m.promise() {
			return
		}
		*shelf = slices.Delete(*shelf, at, at+1)
	}
	at, _ := slices.BinarySearchFunc(*shelf, m, func(a, b member) int { return cmp.Compare(b.promise(), a.promise()) })
	*shelf = slices.Insert(*shelf, at, m)
	*shelf = (*shelf)[:min(len(*shelf), shapesPerSize)]
}

// pick favours small shapes, and the fitter of one size. It returns nil if it meets only empty shelves.
func (s *shelves) pick(rng *rand.Rand) *member {
	for range 20 {
		if shelf := s[int(4.5*rng.ExpFloat64())%largestShape]; len(shelf) > 0 {
			return &shelf[int(2.5*rng.ExpFloat64())%len(shelf)]
		}
	}
	return nil
}

func (s *shelves) count() (members int) {
	for _, shelf := range s {
		members += len(shelf)
	}
	return members
}
