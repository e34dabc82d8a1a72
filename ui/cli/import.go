package cli

import (
	"cultivar/core/importer"
	"cultivar/core/project"
)

type importCommand struct {
	Task string `arg:"" help:"The task's folder, or one of its YAML files."`
	Dir  string `arg:"" help:"A new or empty folder for the project."`
}

func (i importCommand) Run(c *console) error {
	notes, err := importer.Import(i.Task, i.Dir)
	if err != nil {
		return err
	}
	p, err := project.Load(i.Dir)
	if err != nil {
		return err
	}
	c.say("%s", notes)
	c.nextSteps(p, i.Dir)
	return nil
}
