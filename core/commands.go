package core

import (
	"cultivar/core/project"
	"cultivar/core/workflow"
)

// Command is something to ask of an Engine.
type Command interface{ command() }

// Start resumes the project's latest run, or begins one if there is none or New is set.
type Start struct {
	Project *project.Project
	New     bool
	// Debug obeys breakpoints and keeps the context in Status. Without it nobody
	// is taken to be watching.
	Debug bool
	// Comparison, if set, names a run that stands apart from the project's own. A
	// Start with the same name goes on with it.
	Comparison string
}

// Pause lets work in flight end, and starts nothing more.
type Pause struct{}

// Resume ends a pause.
type Resume struct{}

// Step runs one more node of a paused run.
type Step struct{}

// Stop ends the run's processes. A later Start goes on from the same place.
type Stop struct{}

// SetBreakpoint makes the run pause, or not, before a node.
type SetBreakpoint struct {
	Path workflow.Path
	On   bool
}

// Answer replies to a Question in Status.
type Answer struct {
	ID      int
	Approve bool
	Text    string
}

// Annotate adds a person's comment, or a hint for the steps that follow, to an
// experiment. It works with or without a run going.
type Annotate struct {
	Project       *project.Project
	Run, Seq      int
	Comment, Hint string
}

// Reevaluate scores an experiment once more and adds the result to its notes, as
// a repeat. It works with or without a run going, and returns when it is done.
type Reevaluate struct {
	Project  *project.Project
	Run, Seq int
}

func (Start) command()         {}
func (Pause) command()         {}
func (Resume) command()        {}
func (Step) command()          {}
func (Stop) command()          {}
func (SetBreakpoint) command() {}
func (Answer) command()        {}
func (Annotate) command()      {}
func (Reevaluate) command()    {}
