package optimizers

import "cmp"

// Search returns the strategy that the settings name, auto if they name none,
// with defaults that suit numbers.
func (b Box) Search(s Settings) (Strategy[Point], error) {
	if err := s.Validate(); err != nil {
		return nil, err
	}
	switch s.Algorithm {
	case Auto, "":
		if !s.wantsGA() && b.Size() > 1 {
			return newAuto(s, b), nil
		}
	case Random:
		return NewRandom(s, b.Random)
	case PSO:
		s.Population, s.Topology = cmp.Or(s.Population, 10), cmp.Or(s.Topology, Global)
		s.Constriction, s.Cognitive, s.Social = cmp.Or(s.Constriction, 0.53), cmp.Or(s.Cognitive, new(3.0)), cmp.Or(s.Social, new(3.0))
		return NewPSO(s, b)
	}
	s.Population = cmp.Or(s.Population, 14)
	s.Replacement, s.Crossover = cmp.Or(s.Replacement, ReplaceBest), cmp.Or(s.Crossover, new(0.9))
	return NewGA(s, b)
}
