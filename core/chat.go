package core

import (
	"context"
	"fmt"
	"os/exec"

	"cultivar/core/lab"
	"cultivar/core/project"
	"cultivar/core/store"
)

// Chat returns the command that reopens an experiment's last conversation in the
// user's own terminal. It first has confirm accept any warning about the folder.
func Chat(p *project.Project, run, seq int, confirm func(warning string) error) (*exec.Cmd, error) {
	reader, err := store.OpenReader(p.Root)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	e, err := reader.Experiment(run, seq)
	if err != nil {
		return nil, err
	}
	notes, err := reader.Notes(run, seq)
	if err != nil {
		return nil, err
	}
	conversation := lab.Handle(lab.LastConversation(notes))
	if conversation == nil {
		return nil, fmt.Errorf("no agent has had a conversation in %s", e.ID)
	}
	agent, err := OpenAgent(p)
	if err != nil {
		return nil, err
	}
	if _, err := Folder(p, run, e); err != nil {
		return nil, err
	}
	terminal, err := agent.Terminal(context.Background(), *conversation)
	if err == nil && terminal.Warning != "" {
		err = confirm(terminal.Warning)
	}
	if err != nil {
		return nil, err
	}
	noteOutside(p, outsideCall{Model: conversation.Model}) // the user's own program runs it, unmetered
	command := exec.Command(terminal.Args[0], terminal.Args[1:]...)
	command.Dir = terminal.Dir
	command.Env = append(command.Environ(), terminal.Env...)
	return command, nil
}
