package lab

import (
	"cmp"
	"fmt"
	"sync"

	"cultivar/core/ledger"
	"cultivar/core/store"
)

// How often, while the run stands still, each caller may work on one experiment and each thread begin a new one.
const (
	idleCalls  = 50
	idleCycles = 16
)

// idleness catches a paid loop that no limit would end. Cache hits are free, so
// an agent that changes nothing never spends a budget of evaluations or cycles.
type idleness struct {
	mutex    sync.Mutex
	progress [3]int
	calls    map[int]int // by experiment, since the run last made progress

	evaluations int
	cycles      map[string]int // by thread, since the last evaluation
}

func (i *idleness) count(run store.Run, seq, callers int) error {
	limit := run.Budget
	capped := limit.Unlimited || limit.Tokens > 0 || limit.Minutes > 0 || limit.USD > 0 && run.USD > 0
	if capped || limit.Evaluations == 0 && run.MaxCycles == 0 {
		return nil
	}
	i.mutex.Lock()
	defer i.mutex.Unlock()
	if progress := [3]int{run.Evaluations, run.Cycles, run.Experiments}; progress != i.progress || i.calls == nil {
		i.progress, i.calls = progress, map[int]int{}
	}
	if i.calls[seq]++; i.calls[seq] <= idleCalls*callers {
		return nil
	}
	return ledger.Fatal{Err: fmt.Errorf(`%d agent calls in a row gave nothing new to evaluate, so no limit would end this loop; give the loop a way out, or set "budget.tokens" or "budget.minutes"`, idleCalls*callers)}
}

// countCycle keeps a ladder from spending all its budget on an agent that changes nothing.
func (i *idleness) countCycle(run store.Run, thread, lastError string) error {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	if run.Evaluations != i.evaluations || i.cycles == nil {
		i.evaluations, i.cycles = run.Evaluations, map[string]int{}
	}
	if i.cycles[thread]++; i.cycles[thread] <= idleCycles || run.Cycles == run.MaxCycles {
		return nil
	}
	cause := cmp.Or(lastError, "the agent changed nothing, or only repeated earlier candidates")
	return ledger.Fatal{Err: fmt.Errorf("%d cycles in a row gave nothing new to evaluate: %s\nMend the agent or its prompt, then run again to resume", idleCycles, cause)}
}
