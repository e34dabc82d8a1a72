package evolve

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"errors"
	"fmt"
	"slices"

	"cultivar/core/candidates/expression/fit"
	"cultivar/optimizers"
)

const (
	defaultPopulation = 128
	// The search ends once an exact formula has outlasted so many others for each of its symbols.
	triesPerSymbol = 100
	// checkpointVersion is a checkpoint's first byte. A gob value follows.
	checkpointVersion = 1
)

// New returns the strategy that the settings name. It ends by itself once a formula is exact.
func New(problem *fit.Problem, settings optimizers.Settings) (optimizers.Strategy[fit.Candidate], error) {
	if err := settings.Validate(); err != nil {
		return nil, err
	}
	settings.Population, settings.Async, settings.Founders = cmp.Or(settings.Population, defaultPopulation), false, nil
	s := &search{breeder: breeder{problem: problem, seen: new(memory)}, niches: len(settings.Niches) > 0}
	var err error
	switch {
	case settings.Algorithm == optimizers.PSO:
		err = &optimizers.SettingError{Field: "algorithm", Message: `a swarm moves through numbers and cannot build formulas; use "auto" or "ga"`}
	case s.niches && !slices.Equal(settings.Niches, []string{"complexity"}):
		err = &optimizers.SettingError{Field: "niches", Message: `the only niche of formulas is "complexity"`}
	case settings.Algorithm == optimizers.Random:
		s.Strategy, err = optimizers.NewRandom(settings, s.Random)
	case settings.Algorithm == optimizers.GA || settings.Lifecycle || settings.Islands > 1 || s.niches:
		settings.Crossover = cmp.Or(settings.Crossover, new(0.2))
		s.Strategy, err = optimizers.NewGA(settings, s.breeder)
	default:
		s.Strategy = newAuto(s.breeder, settings)
	}
	s.Name = fmt.Sprintf("%s, population %d", cmp.Or(settings.Algorithm, optimizers.Auto), settings.Population)
	return s, err
}

// search adds to a strategy the memory of what was tried, and the end at an exact fit.
type search struct {
	optimizers.Strategy[fit.Candidate]
	breeder
	progress
	niches bool
}

type progress struct {
	Name       string
	Asked      int
	Pending    []int // the unanswered tickets, in order
	ExactAt    int   // the ticket of the simplest exact formula, or 0
	Complexity int   // that formula's
}

type checkpoint struct {
	Progress    progress
	Seen, Inner []byte
}

// Ask decides on the end only between generations, so that the order of Tells cannot matter.
func (s *search) Ask() (optimizers.Proposal[fit.Candidate], bool) {
	if s.ExactAt > 0 && len(s.Pending) == 0 && s.Asked-s.ExactAt >= triesPerSymbol*s.Complexity {
		return optimizers.Proposal[fit.Candidate]{}, false
	}
	p, ok := s.Strategy.Ask()
	if ok {
		s.Asked, s.Pending = s.Asked+1, append(s.Pending, p.Ticket)
	}
	return p, ok
}

func (s *search) Tell(o optimizers.Outcome[fit.Candidate]) {
	at, pending := slices.BinarySearch(s.Pending, o.Ticket)
	if !pending {
		return
	}
	s.Pending = slices.Delete(s.Pending, at, at+1)
	if s.niches {
		o.Metrics = map[string]any{"complexity": float64(o.Candidate.Formula.Complexity())}
	}
	s.Strategy.Tell(o)
	if c := o.Candidate; !o.Score.Failed && s.problem.Exact(c.Error) {
		if complexity := c.Formula.Complexity(); s.ExactAt == 0 || cmp.Or(complexity-s.Complexity, o.Ticket-s.ExactAt) < 0 {
			s.ExactAt, s.Complexity = o.Ticket, complexity
		}
	}
}

// Unwrap lets optimizers.Inspect see a GA's retirements.
func (s *search) Unwrap() optimizers.Strategy[fit.Candidate] { return s.Strategy }

func (s *search) MarshalBinary() ([]byte, error) {
	inner, err := s.Strategy.MarshalBinary()
	if err != nil {
		return nil, err
	}
	return encode(checkpoint{s.progress, s.seen[:], inner})
}

// UnmarshalBinary changes nothing unless it succeeds.
func (s *search) UnmarshalBinary(data []byte) error {
	var saved checkpoint
	if err := decode(data, &saved); err != nil {
		return err
	}
	if saved.Progress.Name != s.Name {
		return fmt.Errorf("the checkpoint is of another search (%s) than this one (%s); start a new run", saved.Progress.Name, s.Name)
	}
	if err := s.Strategy.UnmarshalBinary(saved.Inner); err != nil {
		return err
	}
	s.progress = saved.Progress
	copy(s.seen[:], saved.Seen)
	return nil
}

func encode(state any) ([]byte, error) {
	data := bytes.NewBuffer([]byte{checkpointVersion})
	err := gob.NewEncoder(data).Encode(state)
	return data.Bytes(), err
}

func decode(data []byte, state any) error {
	if len(data) == 0 || data[0] != checkpointVersion {
		return errors.New("the formula search's checkpoint has a format that this release cannot read; start a new run")
	}
	if err := gob.NewDecoder(bytes.NewReader(data[1:])).Decode(state); err != nil {
		return fmt.Errorf("the formula search's checkpoint is damaged: %w", err)
	}
	return nil
}
