// Package reporttest writes records for the tests of reports and views.
package reporttest

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"cultivar/core/evaluate"
	"cultivar/core/project"
	"cultivar/core/store"
)

// Record is a project with a run being written.
type Record struct {
	*store.Journal
	Project *project.Project
	Reader  *store.Reader
	tb      testing.TB
	best    *store.Experiment
	rng     *rand.Rand
	scores  []float64 // by Seq-1
}

// New makes a project from a config in a temporary folder, and begins a run of it.
func New(tb testing.TB, config string) *Record {
	r := &Record{tb: tb, Project: &project.Project{Root: tb.TempDir()}, rng: rand.New(rand.NewPCG(1, 2))}
	r.WriteFile(project.ConfigName, config)
	var err error
	r.Project, err = project.Load(r.Project.Root)
	r.Must(err)
	writer, err := store.OpenWriter(r.Project.Root)
	r.Must(err)
	r.Journal = &store.Journal{Writer: writer}
	r.NextRun()
	r.Reader, err = store.OpenReader(r.Project.Root)
	r.Must(err)
	tb.Cleanup(func() {
		r.Must(r.Reader.Close())
		r.Must(writer.Close())
	})
	return r
}

// Must fails the test on an error.
func (r *Record) Must(err error) {
	r.tb.Helper()
	if err != nil {
		r.tb.Fatal(err)
	}
}

// NextRun begins another run.
func (r *Record) NextRun() {
	var err error
	r.best, r.scores = nil, nil
	r.Journal, err = r.Create(store.Run{
		State: store.Finished, Started: time.Date(2026, 3, 14, 9, 30, 0, 0, time.UTC), Seed: r.Project.Seed,
		Kind: r.Project.Candidate.Kind, Maximize: r.Project.Evaluator.Direction == "max", Budget: r.Project.Budget,
	})
	r.Must(err)
	r.Must(r.Commit())
}

// WriteFile writes a file of the project.
func (r *Record) WriteFile(name, text string) {
	path := filepath.Join(r.Project.Root, name)
	r.Must(os.MkdirAll(filepath.Dir(path), 0o755))
	r.Must(os.WriteFile(path, []byte(text), 0o644))
}

// Put adds an experiment, scored unless it says otherwise, and keeps the run's totals.
func (r *Record) Put(e store.Experiment, notes ...store.Note) *store.Experiment {
	if e.Status == "" {
		e.Status = store.StatusScored
	}
	if e.ID == "" {
		e.ID = fmt.Sprint("e", r.NextSeq())
	}
	if e.Done() && r.NextSeq() != r.Run.Baseline {
		r.Run.Evaluations++
		r.Run.Elapsed += 3 * time.Second
	}
	if e.Status == store.StatusFailed {
		r.Run.Failures++
	}
	e.Evaluation, e.Elapsed, e.RunTokens, e.RunUSD = r.Run.Evaluations, r.Run.Elapsed, r.Run.Tokens, r.Run.USD
	r.Must(r.Add(&e))
	r.scores = append(r.scores, e.Fitness)
	maximize := r.Run.Maximize
	if e.Status == store.StatusScored && !e.Unconfirmed && (r.best == nil || e.Score(maximize).Better(r.best.Score(maximize))) {
		r.best, r.Run.Best, r.Run.BestFitness = &e, e.Seq, e.Fitness
	}
	for _, note := range notes {
		note.Time = r.Run.Started.Add(e.Elapsed)
		r.Must(r.AddNote(e.Seq, note))
	}
	return &e
}

// Snapshot commits, and reads the run back.
func (r *Record) Snapshot() *store.Snapshot {
	r.Must(r.Commit())
	s, err := r.Reader.Snapshot(r.Run.ID)
	r.Must(err)
	return s
}

// Params begins a run that minimises over three parameters.
func Params(tb testing.TB) *Record {
	return New(tb, `{"name": "Tuning", "evaluator": {"command": "sh score.sh", "direction": "min"}, "budget": {"evaluations": 1000000},
		"candidate": {"kind": "params", "space": {"x": {"min": -5, "max": 5}, "rate": {"min": 1e-5, "max": 1, "log": true}, "loss": {"choices": ["l1", "l2"]}}}}`)
}

const population = 40

// Evolve adds generations of a search: a swarm if its name is PSO, and otherwise a GA. One in fifty fails.
func (r *Record) Evolve(search string, count int) {
	for i := range count {
		e := store.Experiment{Search: search, Generation: i / population, Slot: i % population, Operator: "random", Fitness: 20 + 80*r.rng.Float64()}
		if previous := r.NextSeq() - e.Slot - population; e.Generation > 0 {
			e.Operator, e.Parents = "crossover", []int{previous + r.rng.IntN(population), previous + r.rng.IntN(population)}
			if search == "PSO" {
				e.Operator, e.Parents = "flight", []int{previous + e.Slot}
			}
			e.Fitness = 100 * (0.05 + r.rng.ExpFloat64()) / float64(1+e.Generation*len(search))
		}
		spread := min(e.Fitness/20, 4)
		e.Candidate = fmt.Appendf(nil, `{"x":%g,"rate":%g,"loss":"l%d"}`, 1+spread*(2*r.rng.Float64()-1), 0.01/(1+100*spread*r.rng.Float64()), 1+r.rng.IntN(2))
		if i%50 == 49 {
			e.Status, e.Fitness, e.Cause, e.Error = store.StatusFailed, 0, evaluate.CauseTimeout, "no result within 600 s"
		}
		if r.Put(e); e.Slot == population-1 {
			r.sumUp(search, e.Generation)
		}
	}
}

func (r *Record) sumUp(search string, number int) {
	g := store.Generation{
		Search: search, Number: number, Evaluation: r.Run.Evaluations, Used: (number + 1) * population, Elapsed: r.Run.Elapsed,
		Scored: population, Best: 100, Diversity: 1 / float64(1+number),
	}
	for _, score := range r.scores[len(r.scores)-population:] {
		if g.Mean += score / population; score > 0 {
			g.Best = min(g.Best, score)
		}
	}
	r.Must(r.AddGeneration(g))
}
