package cli

import (
	"cultivar/core"
)

type verifyCommand struct{ projectArgument }

func (v verifyCommand) Run(c *console) error {
	p, err := v.load()
	if err != nil {
		return err
	}
	if err := core.Verify(p); err != nil {
		return err
	}
	c.say("The record's chain is unbroken, and its stored files are whole.")
	return nil
}
