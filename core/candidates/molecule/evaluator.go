package molecule

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"cultivar/core/candidates/molecule/spectrum"
	"cultivar/core/candidates/molecule/worker"
	"cultivar/core/evaluate"
	"cultivar/core/jsonfile"
)

// evaluator gives a method so many places to work in.
type evaluator struct {
	method spectrum.Method
	places chan struct{}
}

func (e evaluator) Evaluate(ctx context.Context, job evaluate.Job) (evaluate.Result, error) {
	select {
	case e.places <- struct{}{}:
		defer func() { <-e.places }()
	case <-ctx.Done():
		return evaluate.Result{}, context.Cause(ctx)
	}
	began := time.Now()
	result, err := e.method.Score(ctx, decode(job.Candidate))
	result.Duration = time.Since(began)
	return result, err
}

func (evaluator) Close() error { return nil }

// serve runs one evaluation at a time unless the config gives workers, since each may use every core.
func (k *Kind) serve(method spectrum.Method) evaluate.Evaluator {
	return evaluator{method, make(chan struct{}, max(1, k.project.Workers))}
}

func (k *Kind) tddft() evaluate.Evaluator {
	return k.serve(spectrum.TDDFT{Protocol: k.PySCF, Project: k.project, Band: k.Band})
}

// Evaluator implements candidates.Evaluating.
func (k *Kind) Evaluator() (evaluate.Evaluator, bool) {
	switch k.Predictor {
	case bundled:
		return k.serve(spectrum.Bundled{Worker: k.worker, Model: k.model, Band: k.Band, Solvent: k.Solvent, Extrapolate: k.Extrapolate}), true
	case flame:
		return k.serve(spectrum.Flame{Installation: k.Flame, Project: k.project, Band: k.Band, Solvent: k.Solvent}), true
	case pyscf:
		return k.tddft(), true
	}
	return nil, false
}

// Identity implements candidates.Evaluating. FLAME's checkpoints are fixed by the config.
func (k *Kind) Identity() string {
	switch k.Predictor {
	case bundled:
		return k.data.ModelName()
	case pyscf:
		return worker.Digest("tddft.py")
	}
	return k.Predictor
}

// Checker implements candidates.Checking.
func (k *Kind) Checker() (name string, checker evaluate.Evaluator, count int) {
	return fmt.Sprintf("TDDFT %s/%s", k.PySCF.Functional, k.PySCF.Basis), k.tddft(), k.CheckBest
}

func (k *Kind) findModel() (err error) {
	k.data = spectrum.Deep4Chem
	if k.Data != "" {
		if k.data, err = spectrum.LocalData(k.project.Path(k.Data)); err != nil {
			return k.project.Problem("candidate.data", "%v", err)
		}
	} else if path := os.Getenv(spectrum.DataVariable); path != "" {
		if path, err = filepath.Abs(path); err == nil {
			k.data, err = spectrum.LocalData(path)
		}
		if err != nil {
			return &jsonfile.Problem{Place: spectrum.DataVariable, Message: err.Error() + "; correct it, or unset it to download the measurements"}
		}
	}
	k.model, err = worker.Cache(k.data.ModelName())
	return err
}

// Packages implements candidates.Equipped.
func (k *Kind) Packages() []string {
	packages := []string{"rdkit>=2024.3"}
	if k.Predictor == bundled {
		packages = append(packages, "scipy>=1.11")
	}
	if k.Predictor == pyscf || k.CheckBest > 0 {
		if packages = append(packages, "pyscf"); k.PySCF.Optimize {
			packages = append(packages, "geometric")
		}
	}
	return packages
}

// Lacks implements candidates.Equipped.
func (k *Kind) Lacks() string {
	if _, err := os.Stat(k.model); k.Predictor != bundled || err == nil {
		return ""
	} else if k.data.Path == "" {
		return "a predictor, trained in about a minute on 3 MB of published measurements that are downloaded"
	}
	return "a predictor, trained in about a minute on " + filepath.Base(k.data.Path)
}

// Equip trains the predictor.
func (k *Kind) Equip(ctx context.Context, progress io.Writer) error {
	return spectrum.Train(ctx, k.project, k.data, k.model, progress)
}

// Notes says how the config was read.
func (k *Kind) Notes() []string {
	notes := []string{"The aim is " + k.aim() + "."}
	if method := k.method(); method != "" {
		notes = append(notes, "Spectra are "+method+".")
	}
	return notes
}

func (k *Kind) method() string {
	switch name, _, _ := k.Checker(); {
	case k.Predictor == "":
		return ""
	case k.Predictor == flame:
		return "predicted by FLAME's FLSF models"
	case k.Predictor == pyscf:
		return "predicted by PySCF, with " + name
	case k.data.SHA256 != spectrum.Deep4Chem.SHA256:
		return "predicted by a model trained on " + k.data.Path + ", which is not the published table"
	}
	return "predicted by a model trained on the measurements of " + spectrum.Credit
}

func (k *Kind) aim() string {
	if k.Predictor == pyscf {
		return fmt.Sprintf("a bright absorption at %v in the gas phase", k.Band)
	}
	return fmt.Sprintf("an absorption maximum at %v in %s", k.Band, spectrum.SolventName(k.Solvent))
}
