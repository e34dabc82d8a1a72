package core

import (
	"errors"
	"os"
	"time"

	"github.com/goccy/go-json"

	"cultivar/core/flow"
	"cultivar/core/jsonfile"
	"cultivar/core/project"
	"cultivar/core/store"
	"cultivar/sandbox/paths"
)

// A request reaches another process's run through a file beside the record, which
// confined processes cannot write, and which works between the nodes of a cluster.
func requestFile(p *project.Project) string { return p.StatePath("request") }

// The actions that a run takes from other processes.
const (
	RequestPause   = "pause"
	RequestResume  = "resume"
	RequestStop    = "stop"
	RequestApprove = "approve"
	RequestReject  = "reject"
)

const requestPatience = 15 * time.Second

// Request asks something of the process that controls a project.
type Request struct {
	Action string
	// Question is the one that is approved or rejected, so that a late answer settles no other.
	Question string
	Comment  string
}

// Send returns when the request has been taken; for a stop, when the run has ended.
func (r Request) Send(p *project.Project) error {
	if !store.Controlled(p.Root) {
		return ErrIdle
	}
	if err := jsonfile.Write(requestFile(p), r); err != nil {
		return err
	}
	for deadline := time.Now().Add(requestPatience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if !store.Controlled(p.Root) || r.Action != RequestStop && !paths.Exists(requestFile(p)) {
			return nil
		}
	}
	dropRequest(p)
	return errors.New("the process that runs this project does not answer")
}

// takeRequest returns nil if there is none. One that fits nothing becomes an answer to no question.
func takeRequest(p *project.Project, monitor *flow.Monitor) Command {
	var r Request
	if text, err := os.ReadFile(requestFile(p)); err != nil || json.Unmarshal(text, &r) != nil {
		return nil
	}
	switch r.Action {
	case RequestPause:
		return Pause{}
	case RequestResume:
		return Resume{}
	case RequestStop:
		return Stop{}
	}
	for _, question := range monitor.View().Questions {
		if question.Text == r.Question {
			return Answer{question.ID, r.Action == RequestApprove, r.Comment}
		}
	}
	return Answer{}
}

func dropRequest(p *project.Project) { _ = os.Remove(requestFile(p)) } // there is seldom one
