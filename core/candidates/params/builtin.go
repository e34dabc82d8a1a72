package params

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"cultivar/core/candidates"
	"cultivar/core/evaluate"
	"cultivar/core/project"
	"cultivar/optimizers"
)

// function is a classic benchmark. The least value of each is 0.
type function struct {
	of      func(x []float64) float64
	minimum int // of parameters
}

var functions = map[string]function{
	"ackley":     {ackley, 1},
	"ellipsoid":  {ellipsoid, 2},
	"griewank":   {griewank, 1},
	"rastrigin":  {rastrigin, 1},
	"rosenbrock": {rosenbrock, 2},
	"schwefel":   {schwefel, 1},
	"sphere":     {sphere, 1},
	"zakharov":   {zakharov, 1},
}

// Builtins lists the names that evaluator.builtin takes.
func Builtins() []string { return slices.Sorted(maps.Keys(functions)) }

type scorer struct {
	name     string
	function function
	space    *Space
	maximize bool
}

func newScorer(p *project.Project, space *Space) (candidates.Scorer, error) {
	name := strings.ToLower(strings.TrimSpace(p.Evaluator.Builtin))
	f, ok := functions[name]
	if !ok {
		return nil, p.Problem("evaluator.builtin", "%q is not a built-in function; use one of %s", p.Evaluator.Builtin, strings.Join(Builtins(), ", "))
	}
	if count := len(space.numbers(make(optimizers.Point, len(space.box)))); count < f.minimum {
		return nil, p.Problem("evaluator.builtin", "%s needs %d or more numeric parameters, but candidate.space has %d", name, f.minimum, count)
	}
	return &scorer{name, f, space, p.Evaluator.Direction == "max"}, nil
}

func (s *scorer) Maximize() bool { return s.maximize }

func (s *scorer) Score(_ context.Context, c candidates.Candidate) (candidates.Candidate, evaluate.Result) {
	value := s.function.of(s.space.numbers(c.(optimizers.Point)))
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return c, evaluate.Result{Cause: evaluate.CauseNotFinite, Error: fmt.Sprintf("%s is %v for these parameters", s.name, value)}
	}
	return c, evaluate.Result{Fitness: value}
}

func sphere(x []float64) (sum float64) {
	for _, v := range x {
		sum += v * v
	}
	return sum
}

func ellipsoid(x []float64) (sum float64) {
	for i, v := range x {
		sum += math.Pow(1e6, float64(i)/float64(len(x)-1)) * v * v
	}
	return sum
}

func rosenbrock(x []float64) (sum float64) {
	for i, v := range x[:len(x)-1] {
		valley := x[i+1] - v*v
		sum += 100*valley*valley + (1-v)*(1-v)
	}
	return sum
}

func rastrigin(x []float64) (sum float64) {
	for _, v := range x {
		sum += v*v + 10*(1-math.Cos(2*math.Pi*v))
	}
	return sum
}

func ackley(x []float64) float64 {
	n, waves := float64(len(x)), 0.0
	for _, v := range x {
		waves += math.Cos(2 * math.Pi * v)
	}
	return -20*math.Expm1(-0.2*math.Sqrt(sphere(x)/n)) - math.E*math.Expm1(waves/n-1)
}

func griewank(x []float64) float64 {
	product := 1.0
	for i, v := range x {
		product *= math.Cos(v / math.Sqrt(float64(i+1)))
	}
	return sphere(x)/4000 + (1 - product)
}

// schwefel is meant for parameters from -500 to 500.
func schwefel(x []float64) (sum float64) {
	for _, v := range x {
		sum += 418.9828872724338 - v*math.Sin(math.Sqrt(math.Abs(v)))
	}
	return sum
}

func zakharov(x []float64) float64 {
	weighted := 0.0
	for i, v := range x {
		weighted += 0.5 * float64(i+1) * v
	}
	square := weighted * weighted
	return sphere(x) + square + square*square
}
