package cli

import (
	"errors"
	"fmt"
	"io"

	"cultivar/core"
)

type checkCommand struct {
	projectArgument
	Verbose bool `short:"v" help:"Show what the evaluator prints."`
}

func (k checkCommand) Run(c *console) error {
	p, err := k.load()
	if err != nil {
		return err
	}
	var output io.Writer
	if k.Verbose {
		output = c.err
	}
	result, err := core.Check(c.ctx, p, output)
	for _, note := range result.Notes {
		c.say("%s", note)
	}
	for _, warning := range result.Warnings {
		c.say("Warning: %s", warning)
	}
	if err != nil {
		return err
	}
	subject := "The baseline"
	if result.Sampled {
		subject = "A candidate drawn at random"
	}
	switch scored := result.Baseline; {
	case scored == nil:
	case scored.Failed():
		return errors.New(fmt.Sprint(subject, " cannot be scored: ", scored.Error))
	case scored.Unsealed:
		c.say("%s scores %v. The evaluation is not sealed; see evaluator.score in the manual.", subject, scored.Fitness)
	default:
		c.say("%s scores %v.", subject, scored.Fitness)
	}
	c.say("%s is ready to run.", p.Title())
	return nil
}

type setupCommand struct{ projectArgument }

func (s setupCommand) Run(c *console) error {
	p, err := s.load()
	if err != nil {
		return err
	}
	if err := core.Equip(c.ctx, p, c.err); err != nil {
		return err
	}
	c.say("%s has all that it needs.", p.Title())
	return nil
}
