package worker

import (
	"context"
	"slices"

	"cultivar/core/candidates/molecule/gene"
	"cultivar/core/candidates/molecule/picture"
)

// Reference is the frozen molecule, and what no program may change in it.
type Reference struct {
	SMILES          string   `json:"smiles"`
	ProtectedAtoms  []int    `json:"protected_atoms"`
	ProtectedSMARTS []string `json:"protected_smarts"`
}

// Atom is an atom as a proposer sees it.
type Atom struct {
	Site      string `json:"site"`
	Element   string `json:"element"`
	Hydrogens int    `json:"hydrogens"`
	Charge    int    `json:"charge"`
	Aromatic  bool   `json:"aromatic"`
	Ring      bool   `json:"ring"`
}

// Bond is a bond of the Kekulé form that genes edit.
type Bond struct {
	Site  string `json:"site"`
	Ends  [2]int `json:"ends"`
	Order int    `json:"order"`
	Ring  bool   `json:"ring"`
}

// Structure is what a program makes, with the sites that further genes can name.
type Structure struct {
	SMILES string `json:"smiles"` // canonical
	Atoms  []Atom `json:"atoms"`
	Bonds  []Bond `json:"bonds"`
}

// Product is what a program makes, as the record keeps it.
type Product struct {
	SMILES      string          `json:"smiles"` // canonical
	Picture     picture.Picture `json:"picture"`
	Fingerprint Fingerprint     `json:"fingerprint"`
}

// Fingerprint lists the bits set among 2,048 by chiral Morgan environments of radius 2.
type Fingerprint []int

// Similarity is the Tanimoto coefficient.
func (f Fingerprint) Similarity(other Fingerprint) float64 {
	shared := 0
	for _, bit := range f {
		if _, found := slices.BinarySearch(other, bit); found {
			shared++
		}
	}
	return float64(shared) / float64(max(1, len(f)+len(other)-shared))
}

// Prediction is the bundled predictor's answer.
type Prediction struct {
	// Values holds, for each property, the low end of its 90% interval, the prediction and the high end.
	Values  map[string][3]float64 `json:"values"`
	Nearest struct {
		SMILES     string  `json:"smiles"`
		Similarity float64 `json:"similarity"`
		Absorption float64 `json:"absorption_nm"`
		Solvent    string  `json:"solvent"`
		Source     string  `json:"source"`
	} `json:"nearest"`
	Synthesizability float64 `json:"synthesizability"`
	Doubt            string  `json:"doubt"` // why it is out of the domain, if it is
}

// Inspect replays a program for a proposer to look at.
func (w *Worker) Inspect(ctx context.Context, reference Reference, program gene.Program) (s Structure, err error) {
	err = w.replay(ctx, reference, program, false, &s)
	return s, err
}

// Make replays a program for the record.
func (w *Worker) Make(ctx context.Context, reference Reference, program gene.Program) (p Product, err error) {
	err = w.replay(ctx, reference, program, true, &p)
	return p, err
}

func (w *Worker) replay(ctx context.Context, reference Reference, program gene.Program, draw bool, value any) error {
	blocks, err := program.Compile()
	if err != nil {
		return err
	}
	return w.call(ctx, map[string]any{"do": "replay", "reference": reference, "blocks": blocks, "draw": draw}, value)
}

// Sketch is what can be told of a molecule at little cost.
type Sketch struct {
	Fingerprint Fingerprint `json:"fingerprint"`
	// Gap is the Hückel HOMO-LUMO gap in units of beta, or 0 without a pi system.
	Gap float64 `json:"gap"`
}

// Sketch describes any molecule.
func (w *Worker) Sketch(ctx context.Context, smiles string) (s Sketch, err error) {
	err = w.call(ctx, map[string]any{"do": "sketch", "smiles": smiles}, &s)
	return s, err
}

// Predict asks the trained model in a file.
func (w *Worker) Predict(ctx context.Context, model, smiles, solvent string) (p Prediction, err error) {
	err = w.call(ctx, map[string]any{"do": "predict", "model": model, "smiles": smiles, "solvent": solvent}, &p)
	return p, err
}
