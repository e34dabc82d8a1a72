package flow

import (
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/goccy/go-json"

	"cultivar/core/jsonfile"
	"cultivar/core/ledger"
	"cultivar/core/template"
	"cultivar/core/workflow"
)

// A thread's checkpoint is named by its key, and all that its current node has
// journaled, child threads included, by that key and a separator.
const (
	rootKey   = "main"
	separator = "/"
	// afterBudget marks the key of a thread that went on past a spent budget. The
	// checkpoint under its old key stays, for a larger budget to return to.
	afterBudget = "\x1f"
)

// thread is one line of execution, with its own variables.
type thread struct {
	key string
	saved
	task any // what a search is asking of this thread, if anything

	resume    []string // the ids that lead back to At, until it is reached
	moved     bool     // a node has run since the last save
	savedAt   time.Time
	exhausted map[workflow.Path]bool // the nodes that have met the spent budget
	visited   map[workflow.Path]bool // since the time ran out
	lastCheck *saved                 // of the cycles, if the workflow counts them
}

// saved is what a thread needs to go on.
type saved struct {
	At      workflow.Path  `json:"at,omitempty"` // the node to run next
	Done    bool           `json:"done,omitempty"`
	Spent   ledger.Spent   `json:"spent,omitempty"`
	Context map[string]any `json:"context"`
	// Objects hold the variables that only Python can represent exactly.
	Objects    map[string]string `json:"objects,omitempty"`
	Experiment int               `json:"experiment,omitempty"`
	Folder     string            `json:"folder,omitempty"` // that experiment's, absolute
	// Seeds counts the seeds that each node has drawn.
	Seeds map[workflow.Path]int `json:"seeds,omitempty"`
	Root  string                `json:"root"` // the project's folder when it was saved
}

// restore replaces a new thread's state with its checkpoint, if it has one.
func (t *thread) restore(book *ledger.Book) error {
	for _, key := range []string{t.key + afterBudget, t.key} {
		var state saved
		if found, err := book.Load(key, &state); err != nil {
			return err
		} else if !found {
			continue
		}
		template.Normalize(state.Context)
		state.follow(t.Root)
		t.key, t.saved, t.resume = key, state, state.At.IDs()
		return nil
	}
	t.moved, t.savedAt = true, time.Now()
	return nil
}

// follow mends the paths among the variables of a project that has moved.
func (s *saved) follow(root string) {
	if s.Root == root {
		return
	}
	move := func(path string) (string, bool) {
		rest, inside := strings.CutPrefix(path+"/", s.Root+"/")
		return strings.TrimSuffix(root+"/"+rest, "/"), inside
	}
	for name, value := range s.Context {
		text, _ := value.(string)
		if path, inside := move(text); inside {
			s.Context[name] = path
		}
	}
	if path, inside := move(s.Folder); inside {
		s.Folder = path
	}
	s.Root = root
}

// save writes the thread down, and forgets what the nodes behind it journaled.
func (t *thread) save(send func(func(*ledger.Book) error) error) error {
	t.moved, t.savedAt = false, time.Now()
	return send(t.write)
}

func (t *thread) write(book *ledger.Book) error {
	if t.lastCheck != nil {
		book.Run.Cycles = min(t.cyclesDone()+1, book.Run.MaxCycles)
	}
	book.DropCheckpoints(t.key + separator)
	return book.Save(t.key, &t.saved)
}

// fork returns a thread with a copy of the variables. Values are replaced, never
// altered in place, so the copy can share them.
func (t *thread) fork(key string) *thread {
	return &thread{key: key, saved: saved{
		Context: maps.Clone(t.Context), Objects: maps.Clone(t.Objects),
		Experiment: t.Experiment, Folder: t.Folder, Root: t.Root,
	}}
}

// CheckResume refuses a graph that lacks the node from which a run goes on.
func CheckResume(g *workflow.Graph, checkpoint func(name string) ([]byte, error)) error {
	state, err := checkpoint(rootKey)
	var root saved
	if json.Unmarshal(state, &root) == nil && !root.Done && root.At != "" && g.Find(root.At) == nil {
		return errNodeGone(root.At)
	}
	return err
}

func errNodeGone(at workflow.Path) error {
	return &jsonfile.Problem{Message: fmt.Sprintf(`the run stopped at node %q, which the workflow no longer has; put it back, or start a new run with "--new"`, at)}
}

// Rewind returns a finished run to the nodes where its budget ran out.
func Rewind(book *ledger.Book) error {
	var tails []string
	err := book.EachCheckpoint(rootKey, func(name string, _ []byte) error {
		if strings.HasSuffix(name, afterBudget) {
			tails = append(tails, name)
		}
		return nil
	})
	for _, name := range tails {
		book.DropCheckpoints(name)
	}
	return err
}
