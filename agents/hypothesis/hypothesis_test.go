package hypothesis

import (
	"errors"
	"math"
	"reflect"
	"testing"

	"github.com/goccy/go-json"
	"pgregory.net/rapid"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]Hypothesis{
		"Hypothesis: wider\nDirection: decrease\nSize: 0.02":                                                   {Direction: Decrease, Size: 0.02},
		"1. **Hypothesis:** wider\r\n2. **Direction**: Lower (better)\r\n3. **Size:** -1e-3.":                  {Direction: Decrease, Size: 0.001},
		"## Hypothesis:\n\nwider\nPrediction: the L2 error improves by at least 5 %":                           {Direction: Improve, Size: 5, Percent: true},
		"Hypothesis: wider\nDirection: up\nSize: 5-10%":                                                        {Direction: Increase, Size: 5, Percent: true},
		"```python\nsize: 3\n```\nHypothesis: wider\nDirection: no change\nSize: 1,500":                        {Direction: NoChange, Size: 1500},
		"Hypothesis: wider\nMetric: `time`\nDirection: down\nSize: .5\nEvidence: [W0], W2":                     {Metric: "time", Direction: Decrease, Size: 0.5, Evidence: []string{"W0", "W2"}},
		"Hypothesis: wider\nDirection: increase (fewer overlaps, not more)\nSize: 2%, by using 3 restarts":     {Direction: Increase, Size: 2, Percent: true},
		"Hypothesis: wider\nDirection: decrease. Higher rates diverge\nSize: at least 0.02 (from 0.5 to 0.48)": {Direction: Decrease, Size: 0.02},
		"Hypothesis: wider\nDirection: decrease\nSize: ~1e-3 compared to the parent":                           {Direction: Decrease, Size: 0.001},
		"Hypothesis: wider\nDirection: no_change\nSize: up to 1 to 2 percent":                                  {Direction: NoChange, Size: 1, Percent: true},
		`So: {"hypothesis": "wider", "predicted_direction": "red_shift", "minimum_change_nm": 20}`:             {Direction: Increase, Size: 20},
		`{"hypothesis":"wider","metric":"fitness","direction":"increase","size":"3%","evidence_ids":["Smith"]}`: {
			Direction: Increase, Size: 3, Percent: true, Evidence: []string{"Smith"},
		},
	} {
		want.Claim = "wider"
		if got, err := Parse(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("Parse(%q) = %+v, %v", text, got, err)
		}
	}
}

func TestParseRefusesWhatItWouldHaveToGuess(t *testing.T) {
	for _, text := range []string{
		"Direction: increase or decrease\nSize: 1",
		"Direction: will not increase\nSize: 1",
		"Direction: increase",
		"Direction: increase\nSize: large",
		"Direction: increase\nSize: 0,5",
		"Direction: increase\nSize: 1e999",
		"Prediction: falls from 0.5 to 0.4",
		"Prediction: falls to 0.4",
		"Direction: increase\nSize: 0.95 (up from 0.9)",
		Instructions,
	} {
		if h, err := Parse(text); err == nil || h.Direction != "" {
			t.Errorf("Parse(%q) = %+v, %v", text, h, err)
		}
	}
	h, err := Parse("Try a wider layer.")
	if !errors.Is(err, ErrNoPrediction) || h.Claim != "Try a wider layer." {
		t.Errorf("prose gave %+v, %v", h, err)
	}
}

func TestJudge(t *testing.T) {
	nanometres := func(child float64) Observation { return Observation{Parent: new(500.0), Child: &child, Tolerance: 1} }
	for _, c := range []struct {
		h    Hypothesis
		seen Observation
		want Verdict
	}{
		{Hypothesis{Direction: Increase, Size: 20}, nanometres(521.5), Supported},
		{Hypothesis{Direction: Increase, Size: 20}, nanometres(521), Inconclusive},
		{Hypothesis{Direction: Increase, Size: 20}, nanometres(519), Inconclusive},
		{Hypothesis{Direction: Increase, Size: 20}, nanometres(510), Refuted},
		{Hypothesis{Direction: Decrease, Size: 20}, nanometres(470), Supported},
		{Hypothesis{Direction: NoChange, Size: 5}, nanometres(497), Supported},
		{Hypothesis{Direction: NoChange, Size: 5}, nanometres(490), Refuted},
		{Hypothesis{Direction: Increase, Size: 10, Percent: true}, nanometres(540), Refuted},
		{Hypothesis{Direction: Improve, Size: 10, Percent: true}, Observation{Parent: new(-2.0), Child: new(-2.5), Minimize: true}, Supported},
		{Hypothesis{Direction: Worsen}, Observation{Parent: new(2.0), Child: new(3.0)}, Refuted},
		{Hypothesis{Direction: Increase, Size: 0.2}, Observation{Parent: new(0.1), Child: new(0.3)}, Inconclusive},
		{Hypothesis{Direction: Increase}, Observation{Child: new(1.0)}, Inconclusive},
		{Hypothesis{Direction: Increase}, Observation{Parent: new(1.0)}, NotTested},
		{Hypothesis{Direction: Increase}, nanometres(math.NaN()), NotTested},
		{Hypothesis{Claim: "only prose"}, nanometres(600), NotTested},
	} {
		if got := c.h.Judge(c.seen); got.Verdict != c.want {
			t.Errorf("%+v: got %+v, want %s", c.h, got, c.want)
		}
	}
}

func TestStoredHypothesisParsesToItself(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		h := Hypothesis{
			Claim:     "claim",
			Direction: rapid.SampledFrom([]Direction{Increase, Decrease, NoChange, Improve, Worsen}).Draw(t, "direction"),
			Size:      rapid.Float64Min(0).Draw(t, "size"),
			Percent:   rapid.Bool().Draw(t, "percent"),
		}
		text, err := json.Marshal(h)
		if got, parseErr := Parse(string(text)); err != nil || parseErr != nil || !reflect.DeepEqual(got, h) {
			t.Fatalf("%s gave %+v, %v, %v", text, got, err, parseErr)
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add("Hypothesis: x\nDirection: up\nSize: 5%")
	f.Add(`{"direction":"decrease","size":1e-3,"evidence_ids":["W0"]}`)
	f.Fuzz(func(t *testing.T, text string) {
		h, _ := Parse(text)
		if _, err := json.Marshal([]any{h, h.Judge(Observation{Parent: new(1e300), Child: new(2.0)})}); err != nil || h.Size < 0 {
			t.Fatalf("%+v cannot be stored: %v", h, err)
		}
	})
}

func TestCodeIsNotTakenForAPrediction(t *testing.T) {
	const claim = "Hypothesis: fewer trials\nDirection: decrease\nSize: 2\n"
	for _, code := range []string{
		"```python\nsettings = {\"direction\": \"minimize\"}\n```\n",
		"a.py\n```\nsize: int = 64\nmetric: str\n```\n",
		"<<<<<<< SEARCH\n    size: int = 64\n=======\n    metric: str\n    direction: int = 1\n>>>>>>> REPLACE\n",
	} {
		for _, reply := range []string{claim + code, code + claim, code + "```\n" + claim + "```"} {
			if h, err := Parse(reply); err != nil || h.Prediction() != "fitness will decrease by at least 2" || h.Claim != "fewer trials" {
				t.Errorf("%s\ngave %+v, %v", reply, h, err)
			}
		}
		if _, err := Parse(code); !errors.Is(err, ErrNoPrediction) {
			t.Errorf("%s\ngave %v", code, err)
		}
	}
}
