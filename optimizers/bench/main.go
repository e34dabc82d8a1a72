// Command bench compares the strategies for parameters with other libraries'.
// Start it with run.sh, which installs them.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/goccy/go-json"

	"cultivar/optimizers"
)

var (
	sets      = flag.String("sets", "classic,held-out", "which of classic, tuning and held-out to run")
	only      = flag.String("only", "", "run only the problems that match this expression")
	algorithm = flag.String("algorithm", optimizers.Auto, "the strategy to judge")
	workers   = flag.Int("workers", 1, "above 1, search asynchronously with this many proposals outstanding")
	seeds     = flag.Int("seeds", 7, "runs of each method on each problem")
	offset    = flag.Float64("offset", 0, "add this to every loss that a search sees, so that none is least at 0")
	alone     = flag.Bool("alone", false, "run no peers, and give the results alone")
	prepare   = flag.Bool("prepare", false, "only run the peers and keep their results, showing nothing")
	tools     = flag.String("tools", ".tools", "the folder of the peers' environment and cached results")
)

var peerNames = []string{"uniform", "pymoo GA", "pymoo PSO", "CMA-ES", "lq-CMA-ES", "TPE"}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

type bench struct {
	peers, models *script
	// Counted over the cases: a problem at one budget.
	cases, doubled, matched, belowMedian int
	slowest                              time.Duration // CPU time per proposal
}

func main() {
	flag.Parse()
	chosen, err := regexp.Compile(*only)
	check(err)
	python := filepath.Join(*tools, "search-peers", "bin", "python")
	for set := range strings.SplitSeq(*sets, ",") {
		b := bench{peers: &script{python: python, file: "peers.py"}, models: &script{python: python, file: "models.py"}}
		problems := slices.DeleteFunc(slices.Clone(suite[set]), func(p problem) bool { return !chosen.MatchString(p.name) })
		switch {
		case *prepare:
			for _, p := range problems {
				b.peersAt(p, 0)
			}
		case *alone:
			b.list(problems)
		default:
			b.compare(set, problems)
		}
		b.peers.close()
		b.models.close()
	}
}

// list gives auto half the peers' budgets, and the plain strategies the same as theirs.
func (b *bench) list(problems []problem) {
	first := 1
	if *algorithm == optimizers.Auto {
		first = 0
	}
	for _, p := range problems {
		fmt.Print(p.name)
		for mark := first; mark < len(marks); mark += 2 {
			fmt.Printf("; %.3g after %d", overSeeds(func(seed int) float64 { return b.own(p, seed, mark) }), marks[mark])
		}
		fmt.Println()
	}
}

func (b *bench) compare(set string, problems []problem) {
	fmt.Printf("\n| %s | Evaluations | %s | Best peer, twice the budget | Median peer, same budget | Verdict |\n|---|---|---|---|---|---|\n", set, *algorithm)
	for _, p := range problems {
		b.judge(p)
	}
	fmt.Printf("\n%d cases: %d reach the best peer's result in half the budget, %d at the same budget, %d trail the median peer. At most %v of CPU per proposal.\n",
		b.cases, b.doubled, b.matched, b.belowMedian, b.slowest.Round(time.Microsecond))
}

func (b *bench) objective(p problem, seed int) objective {
	if p.model != "" {
		return tuned(b.models, p.model)
	}
	return p.instance(seed)
}

func (b *bench) judge(p problem) {
	for mark := 0; mark < len(marks) && (mark == 0 || p.model == ""); mark += 2 {
		own := overSeeds(func(seed int) float64 { return b.own(p, seed, mark) })
		same, bestAtSame, _ := b.peersAt(p, mark)
		_, best, bestName := b.peersAt(p, mark+1)
		verdict := "behind"
		b.cases++
		if own <= bestAtSame {
			b.matched++
			verdict = "ahead"
		}
		if own <= best {
			b.doubled++
			verdict = "twice"
		}
		if own > same {
			b.belowMedian++
			verdict = "**lost**"
		}
		fmt.Printf("| %s | %d | %.4g | %.4g (%s) | %.4g | %s |\n", p.name, marks[mark], own, best, bestName, same, verdict)
	}
}

func overSeeds(run func(seed int) float64) float64 {
	var values []float64
	for seed := 1; seed <= *seeds; seed++ {
		values = append(values, run(seed))
	}
	return median(values)
}

func (b *bench) own(p problem, seed, mark int) float64 {
	t, before := newTrace(b.objective(p, seed), marks[mark]), cpuTime()
	runOwn(p.box, optimizers.Settings{Algorithm: *algorithm, Async: *workers > 1, Seed: uint64(seed), Budget: marks[mark]}, *workers, t)
	b.slowest = max(b.slowest, (cpuTime()-before)/time.Duration(t.evaluations))
	return t.truth
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func (b *bench) peersAt(p problem, mark int) (middle, best float64, bestName string) {
	var values []float64
	for _, peer := range peerNames {
		if marks[mark] > peerBudget(p, peer) {
			continue
		}
		value := overSeeds(func(seed int) float64 { return b.peer(p, peer, seed)[mark] })
		if values = append(values, value); bestName == "" || value < best {
			best, bestName = value, peer
		}
	}
	return median(values), best, bestName
}

// peerBudget stops early where thousands of evaluations would take minutes.
func peerBudget(p problem, peer string) int {
	if p.model != "" || peer == "TPE" {
		return marks[1]
	}
	return marks[3]
}

func (b *bench) peer(p problem, peer string, seed int) (results []float64) {
	file := filepath.Join(*tools, "search-results", fmt.Sprintf("%s, %s, %d.json", p.name, peer, seed))
	if data, err := os.ReadFile(file); err == nil && json.Unmarshal(data, &results) == nil {
		return results
	}
	t := newTrace(b.objective(p, seed), peerBudget(p, peer))
	check(runPeer(b.peers, peer, p.box, seed, t))
	data, err := json.Marshal(t.results())
	check(err)
	check(os.MkdirAll(filepath.Dir(file), 0o755))
	check(os.WriteFile(file, data, 0o644))
	return t.results()
}
