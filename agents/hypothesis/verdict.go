package hypothesis

import (
	"fmt"
	"math"
)

// Verdict is what an observation says of a hypothesis.
type Verdict string

// The verdicts.
const (
	Supported    Verdict = "supported"
	Refuted      Verdict = "refuted"
	Inconclusive Verdict = "inconclusive"
	NotTested    Verdict = "not_tested"
)

// rounding is the relative error below which two results are not told apart.
const rounding = 1e-12

// Observation holds the values of a hypothesis's metric.
type Observation struct {
	Parent *float64 // nil if the parent has none
	// Child is nil if the proposed change was not the one evaluated, or failed.
	Child    *float64
	Minimize bool
	// Tolerance is how far a result may miss or pass the prediction and decide
	// nothing: the evaluator's noise, or 0 for an exact one.
	Tolerance float64
}

// Judgement is a verdict and its arithmetic.
type Judgement struct {
	Verdict Verdict `json:"verdict"`
	// Change is the child's value less the parent's. Margin is by how much it passed
	// the prediction, and is negative for a miss. Both are nil without two values.
	Change *float64 `json:"change,omitempty"`
	Margin *float64 `json:"margin,omitempty"`
	Reason string   `json:"reason"`
}

// Judge compares the prediction with what was observed.
func (h Hypothesis) Judge(seen Observation) Judgement {
	switch {
	case h.Direction == "":
		return Judgement{Verdict: NotTested, Reason: "no prediction was declared"}
	case !finite(seen.Child):
		return Judgement{Verdict: NotTested, Reason: "the proposed change was not measured"}
	case !finite(seen.Parent):
		return Judgement{Verdict: Inconclusive, Reason: "the parent has no value to compare with"}
	}
	change, size := *seen.Child-*seen.Parent, h.Size
	if h.Percent {
		size *= math.Abs(*seen.Parent) / 100
	}
	margin := h.margin(change, size, seen.Minimize)
	if !finite(&margin) {
		return Judgement{Verdict: Inconclusive, Reason: "the values are too large to compare"}
	}
	judgement := Judgement{Inconclusive, &change, &margin, fmt.Sprintf("predicted that %s; it changed by %+.6g", h.Prediction(), change)}
	tolerance := max(seen.Tolerance, rounding*max(math.Abs(*seen.Parent), math.Abs(*seen.Child)))
	if margin > tolerance {
		judgement.Verdict = Supported
	} else if margin < -tolerance {
		judgement.Verdict = Refuted
	}
	return judgement
}

func (h Hypothesis) margin(change, size float64, minimize bool) float64 {
	switch {
	case h.Direction == NoChange:
		return size - math.Abs(change)
	case h.Direction == Decrease, h.Direction == Improve && minimize, h.Direction == Worsen && !minimize:
		return -change - size
	}
	return change - size
}

func finite(value *float64) bool {
	return value != nil && !math.IsNaN(*value) && !math.IsInf(*value, 0)
}
