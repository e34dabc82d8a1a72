package core

import (
	"cmp"
	"errors"
	"os"
	"strings"
	"time"

	"github.com/google/renameio/v2"

	"cultivar/core/flow"
	"cultivar/core/project"
	"cultivar/core/store"
	"cultivar/sandbox/paths"
)

// A request reaches another process's run through a file beside the record, which
// confined processes cannot write, and which works between the nodes of a cluster.
func requestFile(p *project.Project) string { return p.StatePath("request") }

// The requests that a run takes from other processes.
const (
	RequestPause   = "pause"
	RequestResume  = "resume"
	RequestStop    = "stop"
	RequestApprove = "approve"
	RequestReject  = "reject"
)

const requestPatience = 15 * time.Second

// Request asks the process that controls a project to act, and returns when it has
// taken the request; for a stop, when it has ended. comment goes with an approval.
func Request(p *project.Project, request, comment string) error {
	if !store.Controlled(p.Root) {
		return ErrIdle
	}
	if err := renameio.WriteFile(requestFile(p), []byte(request+"\n"+comment), 0o644); err != nil {
		return err
	}
	for deadline := time.Now().Add(requestPatience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if !store.Controlled(p.Root) || request != RequestStop && !paths.Exists(requestFile(p)) {
			return nil
		}
	}
	dropRequest(p)
	return errors.New("the process that runs this project does not answer")
}

func takeRequest(p *project.Project, monitor *flow.Monitor) Command {
	text, err := os.ReadFile(requestFile(p))
	if err != nil {
		return nil
	}
	request, comment, _ := strings.Cut(string(text), "\n")
	if questions := monitor.View().Questions; len(questions) > 0 && (request == RequestApprove || request == RequestReject) {
		return Answer{questions[0].ID, request == RequestApprove, comment}
	}
	// An answer to no question does nothing.
	return cmp.Or(map[string]Command{RequestPause: Pause{}, RequestResume: Resume{}, RequestStop: Stop{}}[request], Command(Answer{}))
}

func dropRequest(p *project.Project) { _ = os.Remove(requestFile(p)) } // there is seldom one
