package flow

import (
	"cmp"
	"maps"
	"strings"

	"cultivar/core/ledger"
	"cultivar/core/workflow"
)

// ChecksCycles reports whether a node branches on n_cycles, as AgentCommander's
// graphs do, which count their cycles by themselves.
func (t *Type) ChecksCycles(settings workflow.Config) bool {
	return t.Ports != nil && strings.Contains(settings.Text("code")+settings.Text("expression"), "n_cycles")
}

// cyclesDone is the count that the workflow keeps.
func (t *thread) cyclesDone() int {
	cycle, _ := t.Context["cycle"].(int)
	return cycle
}

// noteCheck keeps the thread as it comes to a node that checks the cycles.
func (t *thread) noteCheck(s *station) {
	check := t.saved
	check.At, check.Context, check.Objects, check.Seeds = s.path, maps.Clone(t.Context), maps.Clone(t.Objects), maps.Clone(t.Seeds)
	t.lastCheck = &check
}

// finish writes down that the thread is done. If it ran out of cycles, that counts
// as a spent budget, so that a larger n_cycles returns to the last check.
func (t *thread) finish(book *ledger.Book) error {
	var err error
	if limit := book.Run.MaxCycles; t.lastCheck != nil && t.Spent == "" && t.cyclesDone() >= limit {
		book.DropCheckpoints(t.key + separator)
		err = book.Save(t.key, t.lastCheck)
		t.key, t.Spent = t.key+afterBudget, ledger.CyclesSpent(limit)
	}
	t.At, t.Done = "", true
	return cmp.Or(err, t.write(book))
}
