// Package molecule searches for dyes that absorb in a band. A candidate is a SMILES,
// and its genome the program of edits that makes it from a frozen reference.
package molecule

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"sync"

	"github.com/goccy/go-json"

	"cultivar/core/candidates"
	"cultivar/core/candidates/molecule/gene"
	"cultivar/core/candidates/molecule/spectrum"
	"cultivar/core/candidates/molecule/worker"
	"cultivar/core/jsonfile"
	"cultivar/core/project"
	"cultivar/optimizers"
)

// Name is the kind's name in a config.
const Name = "molecule"

// Population is the size of a search that does not give one.
const Population = 20

//go:embed wiki
var starterWiki embed.FS

func init() { candidates.RegisterEquipped(Name, Open) }

// Kind is the molecules of one project.
type Kind struct {
	Options
	project      *project.Project
	worker       *worker.Worker
	data         spectrum.Data
	model        string   // the bundled predictor's file
	fingerprints sync.Map // encoded candidate to worker.Fingerprint
}

var _ interface {
	candidates.Kind
	candidates.Breeder
	candidates.Targeted
	candidates.Evaluating
	candidates.Checking
	candidates.Equipped
	candidates.Informed
} = (*Kind)(nil)

// Open starts no process.
func Open(p *project.Project) (*Kind, error) {
	options, err := ReadOptions(p)
	if err != nil {
		return nil, err
	}
	k := &Kind{Options: options, project: p, worker: worker.New(p)}
	if k.Predictor == bundled {
		err = k.findModel()
	}
	return k, err
}

// Close ends the chemistry worker.
func (k *Kind) Close() error { return k.worker.Close() }

// Search implements candidates.Kind.
func (*Kind) Search(optimizers.Settings) (optimizers.Strategy[candidates.Candidate], error) {
	return nil, errors.New("molecules are made by the Propose and Express nodes inside Evolve")
}

// Baseline is the reference.
func (k *Kind) Baseline() (candidates.Candidate, bool) { return k.SMILES, true }

// Encode implements candidates.Kind.
func (*Kind) Encode(smiles candidates.Candidate) []byte {
	encoded, _ := json.MarshalWithOption(smiles, json.DisableHTMLEscape()) // it is a string
	return encoded
}

func decode(encoded []byte) (smiles string) {
	_ = json.Unmarshal(encoded, &smiles) // Encode wrote it
	return smiles
}

// Write leaves molecule.smi, and molecule.json with the solvent and the band as well.
func (k *Kind) Write(encoded []byte, dir string) error {
	smiles := decode(encoded)
	task := map[string]any{"smiles": smiles, "solvent": k.Solvent, "band": []float64{k.Band.Low, k.Band.High}}
	return errors.Join(os.WriteFile(filepath.Join(dir, "molecule.smi"), []byte(smiles+"\n"), 0o644), jsonfile.Write(filepath.Join(dir, "molecule.json"), task))
}

// Inputs implements candidates.Kind.
func (k *Kind) Inputs() []string {
	if k.Predictor == flame {
		return []string{k.project.Path(k.Flame.Runner)}
	}
	return nil
}

// Wiki holds sourced rules of thumb on structure and colour.
func (*Kind) Wiki() fs.FS {
	pages, _ := fs.Sub(starterWiki, "wiki") // it is built in
	return pages
}

// Dimensions implements candidates.Breeder.
func (*Kind) Dimensions() int { return gene.Dimensions }

// Tune implements candidates.Breeder.
func (*Kind) Tune(s optimizers.Settings) optimizers.Settings {
	s.Population, s.Tournament = cmp.Or(s.Population, Population), cmp.Or(s.Tournament, 3)
	s.Elites = cmp.Or(s.Elites, new(min(2, s.Population/2)))
	s.Crossover, s.Mutation = cmp.Or(s.Crossover, new(0.6)), cmp.Or(s.Mutation, new(0.8))
	s.RetireTolerance = cmp.Or(s.RetireTolerance, new(leastTolerance))
	s.Topology, s.GlobalMix, s.Realized = cmp.Or(s.Topology, optimizers.Similarity), cmp.Or(s.GlobalMix, new(0.15)), cmp.Or(s.Realized, new(true))
	s.EditBest = cmp.Or(s.EditBest, new(true)) // edits piled on the latest molecule soon leave the predictor's domain
	return s
}

// Distance is one less the Tanimoto similarity.
func (k *Kind) Distance(a, b string) float64 {
	return 1 - k.fingerprint(a).Similarity(k.fingerprint(b))
}

func (k *Kind) fingerprint(encoded string) worker.Fingerprint {
	if known, found := k.fingerprints.Load(encoded); found {
		return known.(worker.Fingerprint)
	}
	// It was made before a resume. A worker that is broken says so to the next proposal.
	sketch, err := k.worker.Sketch(context.Background(), decode([]byte(encoded)))
	if err == nil {
		k.fingerprints.Store(encoded, sketch.Fingerprint)
	}
	return sketch.Fingerprint
}

// Gap implements candidates.Targeted.
func (k *Kind) Gap(metrics map[string]any) (float64, bool) {
	nm, metric := spectrum.Wavelength(metrics)
	if k.Predictor == pyscf && metric == "" {
		return k.Band.Low, true // it has no bright state at all
	}
	return k.Band.Distance(nm), metric != ""
}

const (
	leastTolerance   = 1.0       // nm
	sigmasInInterval = 2 * 1.645 // of a normal distribution's central 90%
)

// Observable is the absorption, trusted to one standard error of the difference.
func (*Kind) Observable(parent, child map[string]any) (string, float64) {
	sigma := func(metrics map[string]any) float64 {
		low, _ := metrics[spectrum.Absorption+spectrum.Low].(float64)
		high, _ := metrics[spectrum.Absorption+spectrum.High].(float64)
		return (high - low) / sigmasInInterval
	}
	_, before := spectrum.Wavelength(parent)
	_, after := spectrum.Wavelength(child)
	return cmp.Or(before, after, spectrum.Absorption), max(leastTolerance, math.Hypot(sigma(parent), sigma(child)))
}
