package fit

import (
	"slices"

	"cultivar/core/candidates/expression/formula"
)

// tidy makes a fitted formula's numbers plain wherever that pays.
func (s *session) tidy(f formula.Sum) formula.Sum {
	best := s.judge(f)
	if !finite(best.err) {
		return best.formula
	}
	// Slack lets numbers move that the data leave open, but hides terms smaller than it.
	slacks := []float64{1e-5 * s.Spread()}
	if best.err < 1e-4*s.Spread() {
		slacks = append(slacks, ErrorFloor)
	}
	for _, slack := range slacks {
		if hasFittedPower(best.formula) {
			s.attempt(&best, FittedNumbers, func(m *model) { m.snap(powerOffers, slack) })
		}
		if hasFittedPower(best.formula) {
			s.attempt(&best, FittedNumbers, (*model).roundPowers)
		}
		s.attempt(&best, Coefficients, func(m *model) { m.snap(coefOffers, slack) })
	}
	return best.formula
}

func hasFittedPower(f formula.Sum) (found bool) {
	f.EachFactor(func(factor *formula.Factor) { found = found || !formula.IsSimplePower(factor.Power) })
	return found
}

// attempt changes some numbers, fits the rest, and keeps the result if it is better.
func (s *session) attempt(best *verdict, freedom Freedom, change func(*model)) {
	s.memory.Reset()
	f := best.formula.Clone()
	m := s.compile(f, freedom)
	before := slices.Clone(m.theta)
	if change(m); slices.Equal(before, m.theta) {
		return
	}
	m.store()
	s.challenge(best, s.Simplify(f))
}

func (s *session) challenge(best *verdict, f formula.Sum) {
	s.refit(f, FittedNumbers, 12)
	if other := s.judge(f); other.merit >= best.merit {
		*best = other
	}
}

// polish takes the time that only a promising formula deserves.
func (s *session) polish(f formula.Sum) formula.Sum {
	if s.patience = 1e-6; !s.Exact(s.errorOf(f)) {
		s.rows = len(s.Target)
	}
	best := s.judge(f)
	s.challenge(&best, f.Clone())
	for range 3 {
		best = s.judge(s.tidy(best.formula))
		s.prune(&best)
		short := s.Shorten(best.formula, min(max(1e-9, 3*best.err), 0.02))
		if short.Hash() == best.formula.Hash() {
			break
		}
		s.challenge(&best, short)
	}
	return best.formula
}

// prune drops terms that do next to nothing. Snapping cannot see those that anchor a bracket.
func (s *session) prune(best *verdict) {
	for i := len(best.formula.Terms()) - 1; i >= 0; i-- {
		f := best.formula.Clone()
		if terms := f.Terms(); i < len(terms) {
			terms[i].Coef = 0
			if f = s.Simplify(f); s.errorOf(f) < 1.5*best.err+1e-7*s.Spread() {
				s.challenge(best, f)
			}
		}
	}
}
