package cli

import (
	"errors"

	"cultivar/core"
	"cultivar/core/store"
)

type folderCommand struct {
	projectArgument
	Experiment string `arg:"" optional:"" help:"An experiment's id. The default is the best."`
	runFlag
}

func (f folderCommand) Run(c *console) error {
	p, err := f.load()
	if err != nil {
		return err
	}
	reader, run, err := f.open(p)
	if err != nil {
		return err
	}
	defer reader.Close()
	e, err := f.find(reader, run)
	if err != nil {
		return err
	}
	dir, err := core.Folder(p, run.ID, e)
	if err == nil {
		c.say("%s", dir)
	}
	return err
}

func (f folderCommand) find(reader *store.Reader, run store.Run) (*store.Experiment, error) {
	if f.Experiment == "" && run.Best == 0 {
		return nil, errors.New("nothing has been scored, so there is no best experiment; give an experiment's id")
	} else if f.Experiment == "" {
		return reader.Experiment(run.ID, run.Best)
	}
	e, err := reader.ExperimentNamed(run.ID, f.Experiment)
	if errors.Is(err, store.ErrNotFound) {
		return nil, badInput(`run %d has no experiment %q; "cultivar report --format csv" lists them`, run.ID, f.Experiment)
	}
	return e, err
}
