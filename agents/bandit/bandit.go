// Package bandit shifts calls toward the models that yield the most improvements
// for their cost. It is pure: the caller supplies the randomness and keeps the state.
package bandit

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"
)

const (
	// memory discounts what is known at every call, since the model that is best
	// early in a run need not be best late. Evidence halves in about 140 calls.
	memory = 0.995
	// exploration is the share of calls that go by weight alone.
	exploration = 0.05
	// costFloor, as a share of the mean cost, keeps a free model from winning
	// whatever it yields: its candidates still use up evaluations.
	costFloor = 0.5
)

// Arm is a model that may be picked. Weight must be above 0.
type Arm struct {
	Name   string
	Weight float64
}

// Outcome is what came of one call.
type Outcome struct {
	Improved bool
	USD      *float64 // nil if unknown
	Tokens   int
}

// State is what is known of each model, by name. Its zero value knows nothing. It
// survives JSON, and any change to the list of models.
type State struct {
	Models map[string]Record `json:"models,omitempty"`
}

// Record holds one model's discounted sums.
type Record struct {
	Calls        float64 `json:"calls"`
	Improvements float64 `json:"improvements"`
	Tokens       float64 `json:"tokens"`
	PricedCalls  float64 `json:"priced_calls"`
	USD          float64 `json:"usd"`
}

// Observe learns from a call. A failed call is one that did not improve.
func (s *State) Observe(name string, outcome Outcome) {
	models := make(map[string]Record, len(s.Models)+1) // copies of a State stay as they were
	for other, r := range s.Models {
		models[other] = Record{r.Calls * memory, r.Improvements * memory, r.Tokens * memory, r.PricedCalls * memory, r.USD * memory}
	}
	record := models[name]
	record.Calls++
	record.Tokens += float64(outcome.Tokens)
	if outcome.Improved {
		record.Improvements++
	}
	if outcome.USD != nil {
		record.PricedCalls++
		record.USD += *outcome.USD
	}
	models[name] = record
	s.Models = models
}

// Pick chooses among arms, of which there must be at least one, by Thompson
// sampling of improvements per unit of cost.
func (s State) Pick(arms []Arm, random *rand.Rand) string {
	if len(arms) == 1 {
		return arms[0].Name
	}
	calls, improvements := 0.0, 0.0
	for _, arm := range arms {
		calls += s.Models[arm.Name].Calls
		improvements += s.Models[arm.Name].Improvements
	}
	if calls == 0 || random.Float64() < exploration {
		return byWeight(arms, random)
	}
	// A model starts as if it had improved once, after as many failures as is usual.
	usualFailures := (max(0, calls-improvements) + 1) / (improvements + 1)
	best, bestScore := 0, -1.0
	for i, cost := range s.relativeCosts(arms) {
		record := s.Models[arms[i].Name]
		rate := distuv.Beta{
			Alpha: 1 + record.Improvements,
			Beta:  usualFailures + max(0, record.Calls-record.Improvements),
			Src:   random,
		}.Rand()
		if score := arms[i].Weight * rate / (cost + costFloor); score > bestScore {
			best, bestScore = i, score
		}
	}
	return arms[best].Name
}

// relativeCosts returns each arm's cost per call over the mean of them all: in money
// if that is known for every arm that was tried, or else in tokens. An untried arm has 1.
func (s State) relativeCosts(arms []Arm) []float64 {
	priced := true
	for _, arm := range arms {
		record := s.Models[arm.Name]
		priced = priced && (record.Calls == 0 || record.PricedCalls > 0)
	}
	costs := make([]float64, len(arms))
	sum, tried := 0.0, 0.0
	for i, arm := range arms {
		if record := s.Models[arm.Name]; record.Calls > 0 {
			if costs[i] = record.Tokens / record.Calls; priced {
				costs[i] = record.USD / record.PricedCalls
			}
			sum, tried = sum+costs[i], tried+1
		}
	}
	for i, arm := range arms {
		if s.Models[arm.Name].Calls == 0 || sum == 0 {
			costs[i] = 1
		} else {
			costs[i] *= tried / sum
		}
	}
	return costs
}

func byWeight(arms []Arm, random *rand.Rand) string {
	weights := make([]float64, len(arms))
	for i, arm := range arms {
		weights[i] = arm.Weight
	}
	return arms[int(distuv.NewCategorical(weights, random).Rand())].Name
}
