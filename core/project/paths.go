package project

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-json"
	"mvdan.cc/sh/v3/syntax"

	"cultivar/sandbox/paths"
)

// SeedFolder is where a project of files keeps its seed. It need not exist.
func (p *Project) SeedFolder() string {
	var candidate struct{ Seed string }
	if json.Unmarshal(p.Candidate.Raw, &candidate) != nil || candidate.Seed == "" { // the kind reports a faulty section
		return p.Path("Branch_example/exp_example")
	}
	return p.Path(candidate.Seed)
}

// Script is a file that a shell command runs.
type Script struct {
	Name   string
	offset int // in the command
}

var interpreter = regexp.MustCompile(`^(python[0-9.]*|(ba|da|z)?sh|node|ruby|perl|Rscript|julia)$`)

// OwnScripts lists the scripts that a command names by a relative path, and that
// the project's folder has but the seed, and so an experiment, does not.
func (p *Project) OwnScripts(command string) (scripts []Script) {
	parsed, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return nil // the shell says what is wrong
	}
	syntax.Walk(parsed, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok {
			if word := scriptOf(call.Args); word != nil && p.isOwn(word.Lit()) {
				scripts = append(scripts, Script{word.Lit(), int(word.Pos().Offset())})
			}
		}
		return true
	})
	return scripts
}

func scriptOf(words []*syntax.Word) *syntax.Word {
	switch {
	case len(words) == 0:
	case interpreter.MatchString(filepath.Base(words[0].Lit())):
		if at := slices.IndexFunc(words[1:], func(word *syntax.Word) bool { return !strings.HasPrefix(word.Lit(), "-") }); at >= 0 {
			return words[1+at]
		}
	case strings.Contains(words[0].Lit(), "/"):
		return words[0]
	}
	return nil
}

func (p *Project) isOwn(name string) bool {
	info, err := os.Stat(filepath.Join(p.Root, name))
	return err == nil && info.Mode().IsRegular() && filepath.IsLocal(name) && !paths.Exists(filepath.Join(p.SeedFolder(), name))
}

// Anchor makes a command that runs in an experiment find its OwnScripts.
func (p *Project) Anchor(command string) string {
	scripts := p.OwnScripts(command)
	slices.SortFunc(scripts, func(a, b Script) int { return b.offset - a.offset })
	for _, script := range scripts {
		command = command[:script.offset] + `"$CULTIVAR_PROJECT"/` + command[script.offset:]
	}
	return command
}

// anchorScorers lets "score" be kept beside the config, out of the candidate's folder.
func (p *Project) anchorScorers() {
	if p.Candidate.Kind != "files" {
		return // its experiments hold the project's scripts
	}
	e := &p.Evaluator
	e.Score = p.Anchor(e.Score)
	for i := range e.Stages {
		e.Stages[i].Score = p.Anchor(e.Stages[i].Score)
	}
	if e.Holdout != nil {
		e.Holdout.Score = p.Anchor(e.Holdout.Score)
	}
}
