package core_test

import (
	"fmt"
	"testing"

	"cultivar/agents"
	"cultivar/agents/agentstest"
	"cultivar/core"
	. "cultivar/core/coretest"
)

func TestCallsOutsideRunsAreCountedApart(t *testing.T) {
	p := overHTTP(t, 1, func(call agentstest.Call) agentstest.Answer { return lowerOverHTTP(call, 1) })
	for _, request := range []agents.Request{{Prompt: "unpriced"}, {Prompt: "refused three times", Schema: []byte(`{"type": "object"}`)}} {
		agent, err := core.OpenAgent(p.Project)
		Must(t, err)
		_, _ = agent.Call(t.Context(), request)
		p = p.Set("agent.price", map[string]int{"input": 1, "output": 10})
	}
	equal(t, "the run's tokens", p.Run().Run.Tokens, 3*1100)
	spent, err := core.OutsideSpending(p.Project)
	Must(t, err)
	equal(t, "spending", fmt.Sprintf("%d %d %.4f %d", spent.Calls, spent.Tokens, spent.USD, spent.Unpriced), "2 4400 0.0060 1")
}
