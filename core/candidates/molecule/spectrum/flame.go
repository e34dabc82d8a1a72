package spectrum

import (
	"context"
	"crypto/sha256"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"cultivar/core/evaluate"
	"cultivar/core/project"
	"cultivar/sandbox"
)

const flameAttempts = 3

// FlameTasks are FLSF's four models: absorption, emission, quantum yield and extinction.
var FlameTasks = []string{"abs", "emi", "plqy", "e"}

// FlameHashes are the SHA-256 digests of the FluoDB checkpoints of FLAME 2024.10.a1.
var FlameHashes = map[string]string{
	"abs":  "046547fc2984dee36fac9f10e194dc0a9f42a71e5c2aa60b377144f17e709169",
	"emi":  "1bfbd8ec5a6ba6f773cde7055a552bac2b970ab98cbc191f3ba71e8e05576332",
	"plqy": "fe420b98586cf1075f9c76d7daa34e3bc390e498287f272935421452e0bbbc06",
	"e":    "49ac664fffd8a5da15f86bd4d737bdc2054f3e5c155e81c0480ec912ce633087",
}

// Installation says where a user keeps FLAME.
type Installation struct {
	Python     string            `json:"python"`
	Runner     string            `json:"runner"`
	Repository string            `json:"repository"`
	Models     map[string]string `json:"models"` // a folder for each task
	Hashes     map[string]string `json:"hashes"`
	Timeout    float64           `json:"timeout"` // seconds, for each model
}

// Flame predicts with FLAME's FLSF models, through a runner that the user supplies.
type Flame struct {
	Installation
	Project *project.Project
	Band    Band
	Solvent string
}

// Score implements Method.
func (f Flame) Score(ctx context.Context, smiles string) (evaluate.Result, error) {
	dir, err := os.MkdirTemp("", "flame")
	if err != nil {
		return evaluate.Result{}, err
	}
	defer os.RemoveAll(dir)
	// A SMILES holds no comma or quote.
	if err := os.WriteFile(filepath.Join(dir, "input.csv"), fmt.Appendf(nil, "smiles,solvent\n%s,%s\n", smiles, f.Solvent), 0o600); err != nil {
		return evaluate.Result{}, err
	}
	values := map[string]float64{}
	for _, task := range FlameTasks {
		if result, err := f.runModel(ctx, dir, task); err != nil || result.Failed() {
			return result, err
		}
		if values[task], err = readAnswer(filepath.Join(dir, task+".csv"), task, []string{smiles, f.Solvent}); err != nil {
			return evaluate.Result{Cause: evaluate.CauseNoResult, Error: fmt.Sprintf("FLAME's %s model: %v", task, err)}, nil
		}
	}
	result := f.Band.Reward(values["abs"], values["plqy"], values["e"], true)
	result.Metrics = map[string]any{Absorption: values["abs"], Emission: values["emi"], PLQY: values["plqy"]}
	if values["e"] > 0 {
		result.Metrics[LogEpsilon] = math.Log10(values["e"])
	}
	return result, nil
}

func (f Flame) runModel(ctx context.Context, dir, task string) (result evaluate.Result, err error) {
	p := f.Project
	if err := f.verify(task); err != nil {
		return result, fmt.Errorf("%w: %w", evaluate.ErrBroken, err)
	}
	output := filepath.Join(dir, task+".csv")
	command := sandbox.Command{
		Args: []string{p.Path(f.Python), p.Path(f.Runner), p.Path(f.Repository), p.Path(f.Models[task]), filepath.Join(dir, "input.csv"), output},
		Dir:  dir, Env: []string{"TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD=1", "PYTHONDONTWRITEBYTECODE=1"},
		Timeout: seconds(f.Timeout), Policy: p.Policy(dir),
	}
	command.Policy.Trusted = true
	for range flameAttempts {
		_ = os.Remove(output) // what a failed attempt may have left
		var exit sandbox.Exit
		var complaint string
		if exit, complaint, err = run(ctx, command, io.Discard); err == nil && exit.OK() {
			return evaluate.Result{}, nil
		}
		if result = failure("FLAME's "+task+" model", exit, complaint); exit.TimedOut || ctx.Err() != nil {
			break
		}
	}
	return result, err
}

// verify runs before every use, since loading a checkpoint executes it.
func (f Flame) verify(task string) error {
	path := filepath.Join(f.Project.Path(f.Models[task]), "fold_0", "model_0", "model.pt")
	checkpoint, err := os.Open(path)
	if err != nil {
		return f.Project.Problem("candidate.flame.models."+task, "%v", err)
	}
	defer checkpoint.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, checkpoint); err != nil {
		return err
	}
	if sum := fmt.Sprintf("%x", hash.Sum(nil)); !strings.EqualFold(sum, f.Hashes[task]) {
		return f.Project.Problem("candidate.flame.hashes."+task, "%s has the SHA-256 %s, not %s; fetch it again, or give that hash here if you trust it", path, sum, f.Hashes[task])
	}
	return nil
}

func readAnswer(path, task string, pair []string) (float64, error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, errors.New("it wrote no answer")
	}
	defer file.Close()
	rows, err := csv.NewReader(io.LimitReader(file, 1<<20)).ReadAll()
	if err != nil || len(rows) != 2 || !slices.Equal(rows[0], []string{"smiles", "solvent", task}) || !slices.Equal(rows[1][:2], pair) {
		return 0, fmt.Errorf("its answer must be the columns smiles,solvent,%s and one row that repeats the input", task)
	}
	value, err := strconv.ParseFloat(strings.TrimSpace(rows[1][2]), 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return 0, fmt.Errorf("%.40q is not a finite number", rows[1][2])
	}
	return value, nil
}
