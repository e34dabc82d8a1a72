package cli

import (
	"errors"
	"fmt"

	"github.com/alecthomas/kong"

	"cultivar/core"
	"cultivar/core/store"
)

// controlCommand sends the request that it is named after.
type controlCommand struct{ projectArgument }

func (k controlCommand) Run(c *console, parsed *kong.Context) error {
	return c.request(k.projectArgument, parsed.Selected().Name, "")
}

type answerCommand struct {
	projectArgument
	Comment string `short:"m" help:"A comment for the workflow."`
}

func (a answerCommand) Run(c *console, parsed *kong.Context) error {
	return c.request(a.projectArgument, parsed.Selected().Name, a.Comment)
}

func (c *console) request(argument projectArgument, request, comment string) error {
	p, err := argument.load()
	if err != nil {
		return err
	}
	if view, err := readRun(p, 0); err == nil && (request == core.RequestApprove || request == core.RequestReject) && view.State != store.Paused {
		return errors.New("no run is waiting for approval")
	}
	err = core.Request(p, request, comment)
	if errors.Is(err, core.ErrIdle) && request != core.RequestStop {
		return fmt.Errorf(`%w; start one with "cultivar run"`, err)
	} else if err != nil && !errors.Is(err, core.ErrIdle) {
		return err
	}
	return c.summarize(p, 0, true)
}
