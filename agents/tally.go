package agents

import (
	"maps"
	"slices"
)

// tally holds usage by message, since programs repeat a message as it grows.
type tally map[string]Usage

func (t tally) sum() (sum Usage) {
	for _, usage := range t {
		sum = sum.Add(usage.sane())
	}
	return sum
}

func byTokens(a, b Usage) int { return a.Tokens() - b.Tokens() }

// usage is the fullest of the three accounts.
func (s *session) usage() Usage {
	return slices.MaxFunc([]Usage{s.total, s.logged.sum(), s.streamed.sum()}, byTokens)
}

// requests lists what each of the program's requests used, the smallest first.
func (s *session) requests() []Usage {
	all := slices.AppendSeq(slices.Collect(maps.Values(s.logged)), maps.Values(s.streamed))
	for i := range all {
		all[i] = all[i].sane()
	}
	all = slices.DeleteFunc(all, func(usage Usage) bool { return usage.Tokens() == 0 })
	slices.SortFunc(all, byTokens)
	return all
}

// nextRequest foretells a request from the largest so far: it sends all of that
// again, the answer included, and gets as long an answer.
func (s *session) nextRequest() Usage {
	requests := s.requests()
	if len(requests) == 0 {
		return Usage{}
	}
	largest := requests[len(requests)-1]
	return Usage{Input: largest.Tokens(), Cached: largest.Cached, Output: largest.Output}
}

// admit refuses to start a program whose first request the allowance would not cover.
// Its own instructions and its conversation are many times as long as a prompt.
func (s *session) admit(prompt string) error {
	known, _ := s.agent.smallest.Load(s.choice.Label())
	tokens, _ := known.(int)
	if s.resumes != nil {
		tokens = max(tokens, s.resumes.Tokens+estimateTokens(len(prompt)))
	}
	return s.meter.admit(s.Allowance, Usage{Input: tokens})
}

// learnSizes keeps what admit needs to know.
func (s *session) learnSizes() {
	if requests := s.requests(); s.resumes == nil && len(requests) > 0 {
		s.agent.smallest.Store(s.choice.Label(), requests[0].Input)
	}
	s.conversation.Tokens = s.nextRequest().Input
}

// report passes on the usage. A request cannot be called back once it is sent, so a
// program is stopped while there is still room for the one that it may be sending.
func (s *session) report() {
	if s.cost > 0 {
		s.bill(s.cost)
	}
	usage, next := s.usage(), Usage{}
	if usage.Tokens() == 0 {
		return
	}
	if s.working && !s.finished && s.Allowance != (Allowance{}) {
		next = s.nextRequest()
	}
	s.endWait()
	s.countAhead(usage, next)
}
