package spectrum

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/goccy/go-json"

	"cultivar/core/candidates/molecule/worker"
	"cultivar/core/evaluate"
	"cultivar/core/project"
	"cultivar/sandbox"
)

const (
	brightEnough = 0.05 // oscillator strength
	darkFitness  = -2
)

// Protocol sets up a TDDFT calculation.
type Protocol struct {
	Functional string  `json:"functional"`
	Basis      string  `json:"basis"`
	Roots      int     `json:"roots"`
	Optimize   bool    `json:"optimize"`
	Timeout    float64 `json:"timeout"` // seconds
}

// TDDFT computes gas-phase singlet excitations with PySCF, in one process for each molecule.
type TDDFT struct {
	Protocol
	Project *project.Project
	Band    Band
}

// State is one excited state.
type State struct {
	Wavelength float64 `json:"nm"`
	Strength   float64 `json:"strength"`
	Converged  bool    `json:"converged"`
}

// Score implements Method.
func (t TDDFT) Score(ctx context.Context, smiles string) (evaluate.Result, error) {
	command, err := worker.Command(t.Project, "tddft.py")
	if err != nil {
		return evaluate.Result{}, err
	}
	request, _ := json.Marshal(struct { // plain values cannot fail
		Protocol
		SMILES string `json:"smiles"`
	}{t.Protocol, smiles})
	var answer bytes.Buffer
	command.Stdin, command.Stdout, command.Timeout = bytes.NewReader(request), &answer, seconds(t.Timeout)
	exit, complaint, err := run(ctx, command, io.Discard)
	if err != nil || !exit.OK() {
		return failure("PySCF", exit, complaint), err
	}
	var states []State
	if err := json.Unmarshal(answer.Bytes(), &states); err != nil {
		return evaluate.Result{Cause: evaluate.CauseNoResult, Error: "PySCF gave no readable states: " + err.Error()}, nil //nolint:nilerr // it is this molecule's result
	}
	return t.Band.RewardStates(states), nil
}

// RewardStates scores the lowest state that has converged and is bright.
func (b Band) RewardStates(states []State) evaluate.Result {
	var lowest State
	for _, state := range states {
		if state.Converged && state.Strength >= brightEnough && state.Wavelength > lowest.Wavelength {
			lowest = state
		}
	}
	if !lowest.Converged {
		return evaluate.Result{Fitness: darkFitness, Infeasible: true, Feedback: fmt.Sprintf("None of the lowest %d states is both converged and bright.", len(states))}
	}
	result := evaluate.Result{Fitness: 1 + lowest.Strength}
	if b.Distance(lowest.Wavelength) > 0 {
		result = b.miss(lowest.Wavelength, 0.01*min(lowest.Strength, 1))
	}
	result.Metrics = map[string]any{Absorption: math.Round(100*lowest.Wavelength) / 100, Strength: math.Round(1e4*lowest.Strength) / 1e4}
	return result
}

func seconds(n float64) time.Duration { return time.Duration(min(n, 1e9) * float64(time.Second)) }

func failure(program string, exit sandbox.Exit, complaint string) evaluate.Result {
	result := evaluate.Result{Cause: evaluate.CauseExit, Error: fmt.Sprint(program, " ", exit)}
	if exit.TimedOut {
		result.Cause = evaluate.CauseTimeout
	} else if exit.OutOfMemory {
		result.Cause = evaluate.CauseMemory
	} else if complaint != "" {
		result.Error += ": " + complaint
	}
	return result
}
