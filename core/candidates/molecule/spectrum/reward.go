// Package spectrum scores a molecule by where it absorbs.
package spectrum

import (
	"fmt"
	"math"

	"cultivar/core/evaluate"
)

// The metrics of a molecule. Low and High end the names of an interval's bounds.
const (
	Absorption        = "predicted_absorption_nm"
	Emission          = "predicted_emission_nm"
	PLQY              = "predicted_plqy"
	LogEpsilon        = "predicted_log_epsilon"
	Strength          = "predicted_oscillator_strength"
	InDomain          = "in_domain"
	Synthesizability  = "synthesizability"
	NearestSMILES     = "nearest_smiles"
	NearestSimilarity = "nearest_similarity"
	NearestAbsorption = "nearest_measured_nm"
	NearestSolvent    = "nearest_solvent"
	NearestSource     = "nearest_reference"

	Low  = "_low"
	High = "_high"
	// OwnAbsorption is the metric by which a project's own evaluator gives a wavelength.
	OwnAbsorption = "absorption_nm"
)

// Wavelength finds the absorption among an experiment's metrics. Its metric is empty if there is none.
func Wavelength(metrics map[string]any) (nm float64, metric string) {
	for _, name := range []string{Absorption, OwnAbsorption} {
		if nm, found := metrics[name].(float64); found {
			return nm, name
		}
	}
	return 0, ""
}

// Band is the range of absorption maxima that is wanted, in nm.
type Band struct{ Low, High float64 }

func (b Band) String() string { return fmt.Sprintf("%g-%g nm", b.Low, b.High) }

// Distance is 0 inside the band.
func (b Band) Distance(nm float64) float64 { return max(b.Low-nm, nm-b.High, 0) }

// Reward scores a wavelength, with at most 0.01 for brightness. A molecule in the band
// is a hit only if the wavelength can be trusted; otherwise it scores as at the band's edge.
func (b Band) Reward(nm, plqy, epsilon float64, trusted bool) evaluate.Result {
	var yield, strength float64
	if plqy >= 0 && plqy <= 1 {
		yield = plqy
	}
	if epsilon > 0 {
		strength = max(0, min(1, (math.Log10(epsilon)-3)/3))
	}
	brightness := 0.01 * (yield + strength) / 2
	if b.Distance(nm) == 0 && trusted {
		return evaluate.Result{Fitness: 1 + brightness}
	}
	return b.miss(nm, brightness)
}

func (b Band) miss(nm, bonus float64) evaluate.Result {
	return evaluate.Result{Fitness: -b.Distance(nm)/(b.High-b.Low) + bonus, Infeasible: true}
}
