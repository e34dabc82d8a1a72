package scaffold

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/goccy/go-json"

	"cultivar/agents"
	"cultivar/core"
	"cultivar/core/folder"
	"cultivar/sandbox/guard"
)

// DraftedScript is where an agent's draft of the evaluator is put, in the project.
const DraftedScript = seedFolder + "/" + draftedName

const draftedName = "cultivar_score.py"

const draftPrompt = `Write the script that scores this code in an automated search. Do not change any file; return the script.

The goal: %s

For each candidate, %s runs in this folder. Then your script runs there, with python3.
- It must not import or run %s: the search rewrites that, and must not be able to set its own score.
- It reads the files that the command wrote, distrusts them, and never unpickles them.
- It alone can read these hidden files: %s.
- Its last line of output is "Best metric: NUMBER", where %s is better. If the output is invalid it exits with a message instead.
- It uses only the standard library and the packages that the code already uses.`

const draftSchema = `{"type": "object", "properties": {"script": {"type": "string", "minLength": 1}}, "required": ["script"], "additionalProperties": false}`

// Code has an agent improve the user's own code. The user's folder is copied and never written.
type Code struct {
	Folder string
	// Edit has the files or globs that may change. Hidden has the files that only Score may read.
	Edit, Hidden []string
	Command      string
	// Score prints the result after Command. If it is empty, an agent drafts it.
	Score    string
	Maximize bool
	Task     string
}

// Validate implements Recipe.
func (c Code) Validate() error {
	if err := require("the folder of code", c.Folder, true); err != nil {
		return err
	}
	switch {
	case strings.TrimSpace(c.Task) == "":
		return errors.New("say what should get better")
	case len(c.Edit) == 0:
		return errors.New("name a file that the agent may edit")
	case strings.TrimSpace(c.Command) == "":
		return errors.New("give the command that runs the code")
	}
	for _, pattern := range c.Edit {
		if matches, _ := doublestar.Glob(os.DirFS(c.Folder), pattern); len(matches) == 0 {
			return fmt.Errorf("%s has no file %s; name the files to edit from that folder", c.Folder, pattern)
		}
	}
	for _, name := range c.Hidden {
		if _, err := os.Stat(filepath.Join(c.Folder, name)); err != nil || !filepath.IsLocal(name) {
			return fmt.Errorf("%s has no file %s; name the hidden files from that folder", c.Folder, name)
		}
	}
	return guard.Patterns(c.Edit).Validate()
}

func (c Code) build(ctx context.Context, s *site) error {
	var linked, hidden []string
	for _, name := range c.Hidden {
		linked, hidden = append(linked, filepath.Clean(name)), append(hidden, filepath.Join(c.Folder, name))
	}
	if err := s.copyFolder(c.Folder, seedFolder, linked...); err != nil {
		return err
	}
	s.set("task", c.Task)
	s.set("workflow", "builtin:ladder")
	s.set("n_cycles", s.Evaluations)
	s.set("candidate.edit", c.Edit)
	s.set("evaluator.command", c.Command)
	s.set("evaluator.score", cmp.Or(c.Score, "python3 "+draftedName))
	s.setDirection(c.Maximize)
	if hidden != nil {
		s.set("sandbox.hidden", hidden)
	}
	if s.usePython(ctx); c.Score != "" {
		return s.err
	}
	script, err := c.draft(ctx, s)
	if err != nil {
		return fmt.Errorf("the agent did not draft the evaluator: %w", err)
	}
	s.write(DraftedScript, []byte(script))
	s.note("An agent wrote the evaluator. Read it before you run: the search will exploit any weakness in it.")
	return s.err
}

func (c Code) draft(ctx context.Context, s *site) (string, error) {
	p, err := s.project()
	if err != nil {
		return "", err
	}
	agent, err := core.OpenAgent(p)
	if err != nil {
		return "", err
	}
	seed := p.Path(seedFolder)
	better := map[bool]string{false: "lower", true: "higher"}[c.Maximize]
	reply, err := agent.Call(ctx, agents.Request{
		Prompt: fmt.Sprintf(draftPrompt, c.Task, "`"+c.Command+"`", strings.Join(c.Edit, ", "), cmp.Or(strings.Join(c.Hidden, ", "), "none"), better),
		Dir:    seed, ReadOnly: true, Files: folder.Sample(p, seed), Schema: json.RawMessage(draftSchema), Patience: -1,
		OnEvent: func(event agents.Event) { fmt.Fprintln(s.progress, event.Text) },
	})
	if err != nil {
		return "", err
	}
	var drafted struct {
		Script string `json:"script"`
	}
	err = json.Unmarshal(reply.Value, &drafted)
	return drafted.Script, err
}
