package expression

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"cultivar/core/project"
	"cultivar/core/report/reporttest"
	"cultivar/optimizers"
)

// cpuLimit stands for 10 s on two cores, less a fifth for the work that one core does alone.
const cpuLimit = 16 * time.Second

func reportCPU(b *testing.B, start time.Duration) {
	b.ReportMetric((reporttest.ProcessCPU()-start).Seconds()/float64(b.N), "cpu-s")
}

// eachLaw runs a sub-benchmark named SET/LAW for each formula of the textbook,
// and prints how many of each set it solved. FORMULA_SEED sets the search's seed,
// and FORMULA_LAWS names another file of formulas.
func eachLaw(b *testing.B, noise func(*rand.Rand, []float64), solved func(*testing.B, *trial, law) bool) {
	seed := must(strconv.ParseUint(cmp.Or(os.Getenv("FORMULA_SEED"), "1"), 10, 64))
	wins, tries := map[string]int{}, map[string]int{}
	for _, line := range strings.Split(strings.TrimSpace(string(must(os.ReadFile(cmp.Or(os.Getenv("FORMULA_LAWS"), "testdata/textbook.tsv"))))), "\n")[1:] {
		fields := strings.Split(line, "\t")
		set, l := fields[0], newLaw(fields[2], fields[3])
		b.Run(set+"/"+fields[1], func(b *testing.B) {
			csv, start, won := l.csv(1000, noise), reporttest.ProcessCPU(), false
			var r *trial
			for b.Loop() {
				r = newTrial(must(open(b, csv, "")), optimizers.Settings{Seed: seed})
				won = solved(b, r, l)
			}
			if tries[set]++; won {
				wins[set]++
			}
			reportCPU(b, start)
			b.ReportMetric(float64(r.scored), "formulas")
			b.Logf("solved %t, error %.2g: %s", won, r.best.Error, r.text())
		})
	}
	fmt.Println("solved", wins, "of", tries)
}

func BenchmarkRecovery(b *testing.B) {
	eachLaw(b, nil, func(_ *testing.B, r *trial, l law) bool {
		for end := reporttest.ProcessCPU() + cpuLimit; reporttest.ProcessCPU() < end && r.scored < DefaultEvaluations && r.generation(); {
		}
		return r.recovered(l)
	})
}

// BenchmarkNoise goes on after finding the law, so that an overfitted formula has time to displace it.
func BenchmarkNoise(b *testing.B) {
	solved := func(b *testing.B, r *trial, l law) bool {
		for end := reporttest.ProcessCPU() + cpuLimit/4; reporttest.ProcessCPU() < end && r.generation(); {
		}
		return r.matches(b, l)
	}
	b.Run("proportional", func(b *testing.B) { eachLaw(b, proportionalNoise, solved) })
	b.Run("even", func(b *testing.B) { eachLaw(b, evenNoise, solved) })
}

// BenchmarkRows reads a file, searches, and measures every new best formula on the held-out rows.
func BenchmarkRows(b *testing.B) {
	l := newLaw("m/sqrt(1-v**2/c**2)", "m:1:5 v:1:2 c:3:10")
	for _, rows := range []int{10_000, 100_000, 1_000_000} {
		b.Run(strconv.Itoa(rows), func(b *testing.B) {
			csv, start := l.csv(rows, nil), reporttest.ProcessCPU()
			for b.Loop() {
				r := newTrial(must(open(b, csv, "")), optimizers.Settings{Seed: 1})
				for described := r.best.Fitness; r.scored < DefaultEvaluations && r.generation(); described = r.best.Fitness {
					if r.best.Fitness > described {
						r.Describe(r.best)
					}
				}
				if !r.recovered(l) {
					b.Errorf("found %s", r.text())
				}
			}
			reportCPU(b, start)
		})
	}
}

// BenchmarkOrbits runs the example's whole budget on as many seeds as -benchtime says.
func BenchmarkOrbits(b *testing.B) {
	k, budget := orbits(), must(project.Load("../../../examples/orbits")).Budget.Evaluations
	start, latest := reporttest.ProcessCPU(), 0
	for seed := uint64(1); b.Loop(); seed++ {
		r := newTrial(k, optimizers.Settings{Seed: seed})
		for r.scored < budget && r.generation() && !kepler.MatchString(r.text()) {
		}
		if latest = max(latest, r.scored); !kepler.MatchString(r.run(budget).text()) {
			b.Errorf("seed %d found %s", seed, r.text())
		}
	}
	reportCPU(b, start)
	b.ReportMetric(float64(latest), "formulas-to-law")
}
