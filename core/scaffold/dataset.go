package scaffold

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"cultivar/core/jsonfile"
	"cultivar/core/python"
	"cultivar/sandbox"
)

// Metric is how predictions are scored.
type Metric string

// The metrics.
const (
	RMSE     Metric = "rmse"
	MAE      Metric = "mae"
	Accuracy Metric = "accuracy"
)

var metricGoals = map[Metric]string{
	RMSE:     "predict(x) returns numbers. The score is the root mean squared error, and lower is better.",
	MAE:      "predict(x) returns numbers. The score is the mean absolute error, and lower is better.",
	Accuracy: "predict(x) returns class numbers from 0. The score is the accuracy, and higher is better.",
}

// Dataset has an agent improve a model of a data set, scored on rows whose labels it cannot read.
type Dataset struct {
	// Data is a CSV file with a Target column, or a .npy file of inputs with one of Labels.
	Data, Target, Labels string
	// LeftOut names columns that are no inputs.
	LeftOut []string
	Metric  Metric
	// Ordered tests on the last rows, as for a time series. Otherwise they are drawn at random.
	Ordered bool
	// Task is what the agent should know of the data.
	Task string
}

// IsArray reports whether a file is NumPy's.
func IsArray(file string) bool { return strings.EqualFold(filepath.Ext(file), ".npy") }

// Validate implements Recipe.
func (d Dataset) Validate() error {
	if IsArray(d.Data) {
		return errors.Join(require("the file of inputs", d.Data, false), require("the file of labels", d.Labels, false))
	}
	return Formula{d.Data, d.Target}.Validate()
}

// splitJob is what split.py is told.
type splitJob struct {
	Inputs  string   `json:"inputs"`
	Labels  string   `json:"labels"`
	Names   []string `json:"names"`
	Classes bool     `json:"classes"`
	Ordered bool     `json:"ordered"`
	Shown   string   `json:"shown"`
	Hidden  string   `json:"hidden"`
}

func (d Dataset) build(ctx context.Context, s *site) error {
	const scratch = ".splitting"
	job := splitJob{Inputs: d.Data, Labels: d.Labels, Classes: d.Metric == Accuracy, Ordered: d.Ordered, Shown: seedFolder + "/data", Hidden: "hidden"}
	if !IsArray(d.Data) {
		columns, err := d.encode(s)
		if err != nil {
			return err
		}
		job.Inputs, job.Labels, job.Names = scratch+"/x.csv", scratch+"/y.csv", columns.names
		s.write(job.Inputs, matrixCSV(columns.inputs...))
		s.write(job.Labels, matrixCSV(columns.labels))
		s.write(job.Shown+"/columns.txt", []byte(strings.Join(job.Names, "\n")+"\n"))
	}
	d.configure(s, job)
	s.usePython(ctx, "numpy", "scikit-learn")
	s.script("split.py", scratch+"/split.py")
	if s.err != nil {
		return s.err
	}
	return errors.Join(s.split(ctx, scratch, job), os.RemoveAll(filepath.Join(s.Dir, scratch)))
}

func (d Dataset) configure(s *site, job splitJob) {
	starter := "regression.py"
	if job.Classes {
		starter = "classification.py"
	}
	s.script(starter, seedFolder+"/strategy.py")
	s.script("run.py", seedFolder+"/run.py")
	s.script("score.py", seedFolder+"/score.py")
	task := "Improve the class Strategy in strategy.py. fit(x, y) learns from the training rows in data/, where NaN is a missing value. " +
		metricGoals[d.Metric] + " It is measured on rows whose labels are hidden. Use numpy, scipy and scikit-learn, and fix every random seed."
	if job.Names != nil {
		task += " data/columns.txt names the columns of x."
	}
	s.set("task", strings.TrimSpace(d.Task+"\n\n"+task))
	s.set("workflow", "builtin:ladder")
	s.set("n_cycles", s.Evaluations)
	for _, part := range [][2]string{{"evaluator", "validation"}, {"evaluator.holdout", "holdout"}} {
		s.set(part[0]+".command", "python3 run.py "+part[1])
		s.set(part[0]+".score", "python3 score.py "+part[1]+" "+string(d.Metric))
	}
	s.set("evaluator.holdout.reads", []string{"hidden/X_holdout.npy"})
	s.setDirection(job.Classes)
	s.set("evaluator.timeout", 900)
	hidden := []string{job.Hidden, d.Data} // the original has every label
	if IsArray(d.Data) {
		hidden = append(hidden, d.Labels)
	}
	s.set("sandbox.hidden", hidden)
}

func (s *site) split(ctx context.Context, scratch string, job splitJob) error {
	p, err := s.project()
	if err != nil {
		return err
	}
	err = errors.Join(os.MkdirAll(p.Path(job.Shown), 0o755), os.MkdirAll(p.Path(job.Hidden), 0o755), jsonfile.Write(p.Path(scratch+"/job.json"), job))
	if err != nil {
		return err
	}
	fmt.Fprintln(s.progress, "Splitting the rows and looking for leaks")
	var warnings, failure bytes.Buffer
	exit, err := sandbox.Run(ctx, sandbox.Command{
		Args: []string{"python3", scratch + "/split.py", scratch + "/job.json"}, Dir: p.Root, Env: append(python.Env(p), "PYTHONUTF8=1"),
		Stdout: &warnings, Stderr: &failure, Policy: sandbox.Policy{Writable: []string{p.Root}, Trusted: true},
	})
	if err == nil && !exit.OK() {
		return fmt.Errorf("the data could not be split: %s", strings.TrimSpace(failure.String()))
	}
	for line := range strings.Lines(warnings.String()) {
		s.note("%s", strings.TrimSpace(line))
	}
	return err
}
