package core

import (
	"time"

	"cultivar/core/flow"
	"cultivar/core/lab"
	"cultivar/core/store"
	"cultivar/core/workflow"
)

type (
	// Line is one line for the console.
	Line = lab.Line
	// NodeActivity is what one node has done since the run was last started.
	NodeActivity = flow.NodeActivity
	// Question is an approval node waiting for a person.
	Question = flow.Question
	// Notice is a message from a notify node.
	Notice = flow.Notice
)

// Status is how a run stands. It is never changed once sent. The last one of a run
// has a state that is not live, and is sent after the record has been released.
type Status struct {
	Run   store.Run
	Nodes map[workflow.Path]NodeActivity
	// Context holds the variables as of the node last begun, if the run was started with Debug.
	Context   map[string]any
	Questions []Question
	Notices   []Notice // the latest few, with rising ids
	Working   int      // nodes at work; a pause has taken hold once there are none
	Err       error    // why the run failed
}

// Remaining measures a run against the limit that it is nearest to.
func Remaining(run store.Run) (fraction float64, left time.Duration, known bool) {
	cycles := float64(run.Cycles)
	if run.State.Live() {
		cycles -= 0.5 // the latest is under way
	}
	for _, limit := range [][2]float64{
		{float64(run.Evaluations), float64(run.Budget.Evaluations)},
		{run.Elapsed.Minutes(), run.Budget.Minutes},
		{float64(run.Tokens), float64(run.Budget.Tokens)},
		{run.USD, run.Budget.USD},
		{cycles, float64(run.MaxCycles)},
	} {
		if used, allowed := limit[0], limit[1]; allowed > 0 {
			fraction = max(fraction, min(1, used/allowed))
		}
	}
	if fraction == 0 {
		return 0, 0, false
	}
	return fraction, time.Duration(min(float64(run.Elapsed)*(1-fraction)/fraction, float64(1<<62))), true
}
