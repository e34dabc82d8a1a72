package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"

	"cultivar/core"
	"cultivar/core/project"
	"cultivar/core/store"
)

type chatCommand struct {
	Experiment string `arg:"" optional:"" default:"." help:"An experiment's folder, or its id in the latest run."`
	Project    string `short:"p" help:"The project. The default is the one that holds the folder, or this one."`
}

func (k chatCommand) Run(c *console) error {
	p, dir, err := k.locate()
	if err != nil {
		return err
	}
	run, e, err := k.find(p, dir)
	if errors.Is(err, store.ErrNotFound) {
		return badInput("%q is not an experiment of %s; give its folder or its id", k.Experiment, p.Root)
	} else if err != nil {
		return err
	}
	command, err := core.Chat(p, run, e.Seq, c.confirm)
	if err != nil {
		return err
	}
	c.say("What you say now is billed to your account, and no budget limits it.")
	// Ctrl-C belongs to the agent's program now.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	return command.Run()
}

func (c *console) confirm(warning string) error {
	c.warn("%s\nGo on? [y/N]", warning)
	var answer string
	_, _ = fmt.Scanln(&answer) // no answer is a no
	if !strings.HasPrefix(strings.ToLower(answer), "y") {
		return errors.New("the conversation was not opened")
	}
	return nil
}

// locate returns the project and, if the argument is a folder, its absolute path.
func (k chatCommand) locate() (p *project.Project, dir string, err error) {
	if absolute, err := filepath.Abs(k.Experiment); err == nil {
		dir, _ = filepath.EvalSymlinks(absolute) // empty for an id
	}
	path := cmp.Or(k.Project, ".")
	// The search begins above the folder, whose own files an agent wrote.
	for above := filepath.Dir(dir); k.Project == "" && dir != "" && above != filepath.Dir(above); above = filepath.Dir(above) {
		if _, err := os.Stat(filepath.Join(above, ".cultivar", "record.db")); err == nil {
			path = above
			break
		}
	}
	p, err = project.Load(path)
	return p, dir, err
}

func (k chatCommand) find(p *project.Project, dir string) (run int, e *store.Experiment, err error) {
	reader, err := store.OpenReader(p.Root)
	if err != nil {
		return 0, nil, err
	}
	defer reader.Close()
	if dir == "" {
		latest, err := reader.Latest()
		if err == nil {
			e, err = reader.ExperimentNamed(latest.ID, k.Experiment)
		}
		return latest.ID, e, err
	}
	if dir, err = filepath.Rel(p.Root, dir); err != nil {
		return 0, nil, err
	}
	if run, err = reader.LastRunAt(dir); err == nil {
		e, err = reader.ExperimentAt(run, dir)
	}
	return run, e, err
}
