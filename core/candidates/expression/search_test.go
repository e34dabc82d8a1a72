package expression

import (
	"bytes"
	"cmp"
	"errors"
	"math/rand/v2"
	"regexp"
	"testing"

	"cultivar/core/candidates/expression/evolve"
	"cultivar/core/candidates/expression/fit"
	"cultivar/core/candidates/expression/formula"
	"cultivar/core/project"
	"cultivar/optimizers"
	"cultivar/optimizers/strategytest"
)

var kepler = regexp.MustCompile(`^2\.81\de\+05\*distance\*\*1\.5/sqrt\(mass\)$`)

func orbits() *Kind { return must(Open(must(project.Load("../../../examples/orbits")))) }

func TestOrbitsGiveKeplersLaw(t *testing.T) {
	for _, settings := range []optimizers.Settings{{Seed: 1}, {Seed: 2}, {Seed: 3, Algorithm: optimizers.GA}} {
		if r := newTrial(orbits(), settings).run(3000); !kepler.MatchString(r.text()) {
			t.Errorf("%+v found %s", settings, r.text())
		}
	}
}

func TestExactLawsEndTheSearch(t *testing.T) {
	for _, l := range []law{
		newLaw("m/sqrt(1 - v**2/c**2)", "m:1:5 v:1:2 c:3:10"),
		newLaw("-3.7*a*b**2", "a:1e-30:1e30 b:1e-10:1e10"),
		newLaw("6.6e-34*a/b + 1e-30", "a:1e3:1e4 b:1:5"),
		newLaw("x**3 - 2*x*z", "x:-3:3 z:-3:3"),
	} {
		r := newTrial(must(open(t, l.csv(100, nil), "")), optimizers.Settings{Seed: 1}).run(DefaultEvaluations)
		if !r.recovered(l) || r.scored >= DefaultEvaluations {
			t.Errorf("%s: found %s in %d formulas", l.text, r.text(), r.scored)
		}
	}
}

func TestSmallTypedTables(t *testing.T) {
	for csv, want := range map[string]string{
		"x,y\n1e-150,3e-300\n1,3\n1e140,3e280\n1e145,3e290\n1e150,3e300\n": "3*x**2",
		"x,y\n1,2\n2,4\n3,6\n":                        "2*x",
		"x,y\n-2,4\n-1,1\n0,0\n1,1\n2,4\n3,9\n":       "x**2",
		"x,y\n0,32\n10,50\n20,68\n30,86\n100,212\n":   "32 + 1.8*x",
		"x,y\n1,3.3\n2,6.9\n3,10.1\n4,13.7\n5,16.9\n": "3.395*x",
		"x,z,y\n0,1,0\n1,0,0\n2,3,6\n3,5,15\n4,2,8\n": "x*z",
	} {
		if r := newTrial(must(open(t, csv, "")), optimizers.Settings{Seed: 1}).run(3000); r.text() != want {
			t.Errorf("%q gave %s, want %s", csv, r.text(), want)
		}
	}
}

func TestNoiseLeavesTheSimpleLaw(t *testing.T) {
	l := newLaw("q*(E + B*v)", "q:1:5 E:1:5 B:1:5 v:1:5")
	for _, noise := range []func(*rand.Rand, []float64){proportionalNoise, evenNoise} {
		if r := newTrial(must(open(t, l.csv(200, noise), "")), optimizers.Settings{Seed: 1}).run(4000); !r.matches(t, l) {
			t.Errorf("found %s", r.text())
		}
	}
}

func TestSwarmIsRefused(t *testing.T) {
	_, err := orbits().Search(optimizers.Settings{Algorithm: optimizers.PSO})
	if refusal, ok := errors.AsType[*optimizers.SettingError](err); !ok || refusal.Field != "algorithm" {
		t.Errorf("got %v", err)
	}
}

func TestStrategiesConform(t *testing.T) {
	problem := orbits().problem
	for _, base := range []optimizers.Settings{{}, {Algorithm: optimizers.Random}, {Algorithm: optimizers.GA, Niches: []string{"complexity"}}} {
		t.Run(cmp.Or(base.Algorithm, optimizers.Auto), func(t *testing.T) {
			strategytest.Run(t, strategytest.Subject[fit.Candidate]{
				New: func(s optimizers.Settings) (optimizers.Strategy[fit.Candidate], error) {
					s.Algorithm, s.Niches, s.Population = base.Algorithm, base.Niches, 16
					return evolve.New(problem, s)
				},
				Make: func(p optimizers.Proposal[fit.Candidate]) fit.Candidate {
					scored, err := problem.Score(t.Context(), p.Candidate)
					if err != nil {
						return fit.Candidate{Formula: formula.Constant(1), Error: 9, Fitness: -9}
					}
					return scored
				},
				Loss:        func(c fit.Candidate) float64 { return -c.Fitness },
				Evaluations: 80,
			})
		})
	}
}

// The shelves are emptied thousands of formulas in, beyond the conformance suite's reach.
func TestRestoredSearchContinuesAfterARestart(t *testing.T) {
	settings := optimizers.Settings{Seed: 5}
	original := newTrial(orbits(), settings).run(4500)
	restored := newTrial(orbits(), settings)
	if err := restored.strategy.UnmarshalBinary(must(original.strategy.MarshalBinary())); err != nil {
		t.Fatal(err)
	}
	original.run(original.scored + 300)
	if !bytes.Equal(must(restored.run(300).strategy.MarshalBinary()), must(original.strategy.MarshalBinary())) {
		t.Error("the restored search went another way")
	}
}
