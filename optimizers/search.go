package optimizers

import "cmp"

// Search returns the strategy that the settings name, auto if they name none,
// with defaults that suit numbers.
func (b Box) Search(s Settings) (Strategy[Point], error) {
	if err := s.Validate(); err != nil {
		return nil, err
	}
	switch s.Algorithm {
	case Random:
		return NewRandom(s, b.Random)
	case PSO:
		s.Topology = cmp.Or(s.Topology, Global)
		return NewPSO(s, b)
	}
	s.Replacement = cmp.Or(s.Replacement, ReplaceBest)
	s.Crossover = cmp.Or(s.Crossover, new(0.9))
	return NewGA(s, b)
}
