package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/alecthomas/kong"

	"cultivar/core"
	"cultivar/core/nodes"
	"cultivar/core/project"
	"cultivar/core/store"
)

// controlCommand sends the request that it is named after.
type controlCommand struct{ projectArgument }

func (k controlCommand) Run(c *console, parsed *kong.Context) error {
	p, err := k.load()
	if err != nil {
		return err
	}
	return c.request(p, core.Request{Action: parsed.Selected().Name})
}

type answerCommand struct {
	projectArgument
	Comment string `short:"m" help:"A comment for the workflow."`
}

func (a answerCommand) Run(c *console, parsed *kong.Context) error {
	p, err := a.load()
	if err != nil {
		return err
	}
	view, err := readRun(p, 0)
	if err != nil {
		return err
	}
	question, asks := strings.CutPrefix(view.Message, nodes.AwaitsApproval)
	if !asks || view.State != store.Paused {
		return errors.New("no run is waiting for approval")
	}
	return c.request(p, core.Request{Action: parsed.Selected().Name, Question: question, Comment: a.Comment})
}

func (c *console) request(p *project.Project, request core.Request) error {
	err := request.Send(p)
	if errors.Is(err, core.ErrIdle) && request.Action != core.RequestStop {
		return fmt.Errorf(`%w; start one with "cultivar run"`, err)
	} else if err != nil && !errors.Is(err, core.ErrIdle) {
		return err
	}
	return c.summarize(p, 0, true)
}
