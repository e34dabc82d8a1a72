package bandit

import (
	"math/rand/v2"
	"testing"

	"github.com/goccy/go-json"
)

type model struct {
	Arm
	rate, usd float64
}

// play returns the share of the calls that went to each model.
func play(state *State, seed uint64, calls int, models ...model) map[string]float64 {
	random := rand.New(rand.NewPCG(seed, 1))
	var arms []Arm
	byName, shares := map[string]model{}, map[string]float64{}
	for _, m := range models {
		arms, byName[m.Name] = append(arms, m.Arm), m
	}
	for range calls {
		m := byName[state.Pick(arms, random)]
		state.Observe(m.Name, Outcome{Improved: random.Float64() < m.rate, USD: &m.usd, Tokens: 1000})
		shares[m.Name] += 1 / float64(calls)
	}
	return shares
}

func TestCallsGoWhereImprovementsAreCheapest(t *testing.T) {
	a, b := Arm{"a", 1}, Arm{"b", 1}
	for name, models := range map[string][]model{
		"better":              {{a, 0.3, 1}, {b, 0.05, 1}},
		"cheaper":             {{a, 0.2, 1}, {b, 0.2, 10}},
		"worth its price":     {{a, 0.4, 2}, {b, 0.03, 1}},
		"not free but useful": {{a, 0.3, 1}, {b, 0, 0}},
		"preferred":           {{Arm{"a", 5}, 0.2, 1}, {b, 0.2, 1}},
	} {
		share := 0.0
		for seed := range uint64(10) {
			share += play(new(State), seed, 400, models...)["a"] / 10
		}
		if share < 0.7 || share > 0.99 {
			t.Errorf("the %s model got %.0f%% of the calls", name, 100*share)
		}
	}
}

func TestStateSurvivesJSONAndAChangedList(t *testing.T) {
	poor, good, gone := model{Arm{"poor", 1}, 0.02, 1}, model{Arm{"good", 1}, 0.5, 1}, model{Arm{"gone", 1}, 0.9, 1}
	var state, resumed State
	play(&state, 1, 200, poor, gone)
	data, err := json.Marshal(state)
	if err != nil || json.Unmarshal(data, &resumed) != nil {
		t.Fatal(err)
	}
	first, second := play(&state, 2, 200, good, poor), play(&resumed, 2, 200, good, poor)
	if first["good"] != second["good"] || first["good"] < 0.7 {
		t.Errorf("got %v, and after a resume %v", first, second)
	}
}

func TestUnknownCostIsNotFree(t *testing.T) {
	var state State
	for i := range 100 {
		state.Observe("priced", Outcome{Improved: i%4 == 0, USD: new(1.0), Tokens: 100})
		state.Observe("unknown", Outcome{Improved: i%4 == 0, Tokens: 1000})
	}
	if costs := state.relativeCosts([]Arm{{"priced", 1}, {"unknown", 1}}); costs[0] >= costs[1] {
		t.Errorf("got %v", costs)
	}
}
