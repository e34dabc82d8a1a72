package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/goccy/go-json"

	"cultivar/optimizers"
)

// script is a Python program that exchanges lines of JSON. It starts on first use.
type script struct {
	python, file string
	command      *exec.Cmd
	input        io.WriteCloser
	output       *bufio.Reader
}

func (s *script) start() (err error) {
	s.command = exec.Command(s.python, filepath.Join("optimizers", "bench", s.file))
	s.command.Env = append(os.Environ(), "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1")
	s.command.Stderr = os.Stderr
	if s.input, err = s.command.StdinPipe(); err != nil {
		return err
	}
	output, err := s.command.StdoutPipe()
	s.output = bufio.NewReader(output)
	return errors.Join(err, s.command.Start())
}

func (s *script) exchange(message, reply any) error {
	if s.command == nil {
		if err := s.start(); err != nil {
			return fmt.Errorf("%s: %w; run optimizers/bench/run.sh", s.file, err)
		}
	}
	if err := json.NewEncoder(s.input).Encode(message); err != nil {
		return err
	}
	line, err := s.output.ReadBytes('\n')
	if err != nil {
		return fmt.Errorf("%s: %w", s.file, err)
	}
	return json.Unmarshal(line, reply)
}

func (s *script) close() {
	if s.command != nil {
		_ = s.input.Close()
		_ = s.command.Wait() // it has already said what went wrong
	}
}

// runPeer answers a peer's positions until the trace is complete.
func runPeer(peers *script, peer string, box optimizers.Box, seed int, t *trace) error {
	var position []float64
	err := peers.exchange(map[string]any{"peer": peer, "axes": box, "seed": seed}, &position)
	for err == nil && position != nil {
		var answer any = "failed"
		if seen := t.evaluate(box.At(position)); t.complete() {
			answer = "stop"
		} else if !math.IsNaN(seen) {
			answer = seen
		}
		position = nil
		err = peers.exchange(answer, &position)
	}
	return err
}

// tuned is the cross-validated error of a scikit-learn model.
func tuned(models *script, model string) objective {
	return func(point optimizers.Point) (float64, float64) {
		var loss float64
		check(models.exchange(map[string]any{"model": model, "point": point}, &loss))
		return loss, loss
	}
}
