package flow

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"cultivar/core/ledger"
	"cultivar/core/workflow"
	"cultivar/sandbox/excerpt"
)

const (
	outputShown = 2000 // characters of a node's last output
	noticesKept = 16
)

// NodeActivity is what one node has done since the run was last started.
type NodeActivity struct {
	Active      int // threads in it now
	Count       int
	Total, Last time.Duration
	Output      string
	Error       string
	Waiting     bool // the run is paused before it
}

// Question is an approval node waiting for a person.
type Question struct {
	ID   int
	Text string

	answer chan Answer
}

// Answer is the reply to a Question.
type Answer struct {
	Approve bool
	Text    string
}

// Notice is a message from a notify node.
type Notice struct {
	ID          int
	Title, Text string
}

// View is a copy of what a Monitor knows.
type View struct {
	Nodes     map[workflow.Path]NodeActivity
	Context   map[string]any
	Questions []Question
	Notices   []Notice
	// Working counts the nodes at work, leaving out those with a body and those that wait for an answer.
	Working int
}

// Monitor lets a person watch the threads of a run and hold them between nodes.
// It is safe for concurrent use.
type Monitor struct {
	debug   bool
	onPause func(paused bool)

	mutex       sync.Mutex
	view        View
	breakpoints map[workflow.Path]bool
	paused      bool
	steps       int           // nodes that may begin despite the pause
	changed     chan struct{} // closed when a waiting thread should look again
	lastID      int
}

// NewMonitor returns a monitor of a running run. With debug it obeys breakpoints
// and keeps the variables. onPause is told when a pause begins and ends.
func NewMonitor(debug bool, onPause func(paused bool)) *Monitor {
	return &Monitor{
		debug: debug, onPause: onPause, changed: make(chan struct{}),
		view: View{Nodes: map[workflow.Path]NodeActivity{}}, breakpoints: map[workflow.Path]bool{},
	}
}

// View returns the present state.
func (m *Monitor) View() View {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return View{
		maps.Clone(m.view.Nodes), m.view.Context, slices.Clone(m.view.Questions), slices.Clone(m.view.Notices),
		m.view.Working - len(m.view.Questions),
	}
}

// SetPaused holds every thread before its next node, or lets them go.
func (m *Monitor) SetPaused(paused bool) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.setPaused(paused)
}

func (m *Monitor) setPaused(paused bool) {
	if m.paused != paused {
		m.paused, m.steps = paused, 0
		m.onPause(paused)
		m.wake()
	}
}

func (m *Monitor) wake() {
	close(m.changed)
	m.changed = make(chan struct{})
}

// Step pauses the run after one more node has begun.
func (m *Monitor) Step() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.setPaused(true)
	m.steps++
	m.wake()
}

// SetBreakpoint overrides the workflow's breakpoint on a node.
func (m *Monitor) SetBreakpoint(path workflow.Path, on bool) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.breakpoints[path] = on
}

// Wait holds a node that works in rounds between two of them, while the run is paused.
func (m *Monitor) Wait(ctx context.Context) error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.wait(ctx)
}

// wait is called with the mutex held.
func (m *Monitor) wait(ctx context.Context) error {
	for m.paused && m.steps == 0 && ctx.Err() == nil {
		changed := m.changed
		m.mutex.Unlock()
		select {
		case <-changed:
		case <-ctx.Done():
		}
		m.mutex.Lock()
	}
	m.steps = max(0, m.steps-1)
	return context.Cause(ctx)
}

func (m *Monitor) admit(ctx context.Context, s *station, variables map[string]any) error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.debug {
		m.view.Context = maps.Clone(variables)
		if on, overridden := m.breakpoints[s.path]; on || !overridden && s.node.Breakpoint {
			m.setPaused(true)
		}
	}
	if m.paused {
		m.update(s.path, func(a *NodeActivity) { a.Waiting = true })
		defer m.update(s.path, func(a *NodeActivity) { a.Waiting = false })
	}
	return m.wait(ctx)
}

func (m *Monitor) update(path workflow.Path, change func(*NodeActivity)) {
	activity := m.view.Nodes[path]
	change(&activity)
	m.view.Nodes[path] = activity
}

func (m *Monitor) begin(s *station) (finish func(output string, err error)) {
	began, path, work := time.Now(), s.path, 0
	if s.body == nil {
		work = 1
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.view.Working += work
	m.update(path, func(a *NodeActivity) { a.Active++ })
	return func(output string, err error) {
		m.mutex.Lock()
		defer m.mutex.Unlock()
		m.view.Working -= work
		m.update(path, func(a *NodeActivity) {
			a.Active--
			a.Count++
			a.Last = time.Since(began)
			a.Total += a.Last
			a.Output, a.Error = excerpt.Ends(output, outputShown), ""
			if err != nil && !ledger.IsSpent(err) && !errors.Is(err, context.Canceled) {
				a.Error = err.Error()
			}
		})
	}
}

// Ask puts a question to whoever watches, and waits for the answer.
func (m *Monitor) Ask(ctx context.Context, text string) (Answer, error) {
	m.mutex.Lock()
	m.lastID++
	question := Question{m.lastID, text, make(chan Answer, 1)}
	m.view.Questions = append(m.view.Questions, question)
	m.mutex.Unlock()
	select {
	case answer := <-question.answer:
		return answer, nil
	case <-ctx.Done():
		m.Answer(question.ID, Answer{})
		return Answer{}, context.Cause(ctx)
	}
}

// Answer replies to a question, and reports whether it was still open.
func (m *Monitor) Answer(id int, answer Answer) bool {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	at := slices.IndexFunc(m.view.Questions, func(q Question) bool { return q.ID == id })
	if at >= 0 {
		m.view.Questions[at].answer <- answer
		m.view.Questions = slices.Delete(m.view.Questions, at, at+1)
	}
	return at >= 0
}

// Notify leaves a notice for whoever watches.
func (m *Monitor) Notify(title, text string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.lastID++
	m.view.Notices = append(m.view.Notices[max(0, len(m.view.Notices)-noticesKept+1):], Notice{m.lastID, title, text})
}
