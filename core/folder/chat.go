package folder

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"cultivar/agents"
	"cultivar/core/project"
	"cultivar/sandbox/guard"
	"cultivar/sandbox/paths"
)

// A model that has no tools is shown this many of the folder's files, of at most this size.
const (
	maxShownFiles = 20
	maxShownBytes = 32 << 10
)

// Chat is a conversation with an agent about one folder of a project. It takes one question at a time.
type Chat struct {
	Dir          string // absolute
	conversation *agents.Conversation
	turns        []agents.Turn
}

// Question is one message to the agent.
type Question struct {
	Text string
	// AllowEdits lets the agent change the folder, except for what would later run outside the sandbox.
	AllowEdits bool
	OnEvent    func(agents.Event)
}

// Ask returns the agent's reply and what it did to the folder.
func (c *Chat) Ask(ctx context.Context, p *project.Project, agent *agents.Agent, q Question) (reply agents.Reply, report guard.Report, err error) {
	if slices.ContainsFunc(p.Policy().Hidden, func(hidden string) bool { return paths.Within(c.Dir, hidden) }) {
		return reply, report, errors.New("sandbox.hidden keeps this folder from agents")
	}
	request := agents.Request{
		Prompt: q.Text, Dir: c.Dir, ReadOnly: true, Files: Sample(p, c.Dir), Patience: -1, OnEvent: q.OnEvent,
		Conversation: c.conversation, Earlier: func() ([]agents.Turn, error) { return c.turns, nil },
	}
	if q.AllowEdits {
		reply, report, err = c.edit(ctx, p, agent, request)
	} else {
		reply, err = agent.Call(ctx, request)
	}
	if err == nil {
		c.conversation, c.turns = reply.Conversation, append(c.turns, agents.Turn{Prompt: q.Text, Reply: reply.Text})
	}
	return reply, report, err
}

func (c *Chat) edit(ctx context.Context, p *project.Project, agent *agents.Agent, request agents.Request) (agents.Reply, guard.Report, error) {
	if c.Dir == p.Root {
		return agents.Reply{}, guard.Report{}, errors.New("the project's own folder holds its config and record; allow edits in a folder inside it")
	}
	vault, rules := guard.New(p.StatePath()), guard.Rules{Mode: guard.Open}
	watch, err := vault.Watch(c.Dir, rules)
	if err != nil {
		return agents.Reply{}, guard.Report{}, errors.Join(err, vault.Close())
	}
	request.ReadOnly, request.MayWrite = false, func(name string) bool { return rules.Allows(name, true) }
	reply, err := agent.Call(ctx, request)
	report, finishErr := watch.Finish()
	return reply, report, errors.Join(err, finishErr, vault.Close())
}

// Sample lists the files of a folder to show a model that has no tools.
func Sample(p *project.Project, dir string) (names []string) {
	here, hidden := Folder(dir), p.Policy().Hidden
	entries, _ := here.List(".") // the agent is then shown nothing
	for _, entry := range entries {
		if len(names) == maxShownFiles {
			break
		}
		if entry.Dir || entry.Link || strings.HasPrefix(entry.Name, ".") || slices.Contains(hidden, filepath.Join(dir, entry.Name)) {
			continue
		}
		if info, err := here.Stat(entry.Name); err == nil && info.Mode().IsRegular() && info.Size() <= maxShownBytes {
			names = append(names, entry.Name)
		}
	}
	return names
}
