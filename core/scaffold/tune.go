package scaffold

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/goccy/go-json"

	"cultivar/core/candidates/params"
	"cultivar/core/jsonfile"
	"cultivar/sandbox"
)

// Tune searches for the best parameters of a script.
type Tune struct {
	// Script is empty for a starter to fill in.
	Script string
	// WithFolder also copies what lies beside the script.
	WithFolder bool
	// Command runs it. The default is CommandFor(Script).
	Command string
	// AsOptions passes parameters as --name value. Otherwise the script reads params.json.
	AsOptions bool
	// LastNumber takes the last number printed as the score. Otherwise the script prints a result line.
	LastNumber bool
	Space      []byte // JSON
	Maximize   bool
}

// CommandFor guesses how a script is run from its own folder.
func CommandFor(script string) string {
	name := sandbox.Quote("./" + filepath.Base(script))
	runners := map[string]string{".py": "python3", ".sh": "sh", ".r": "Rscript", ".jl": "julia", ".js": "node"}
	if runner, ok := runners[strings.ToLower(filepath.Ext(script))]; ok {
		return runner + " " + name
	}
	return name
}

// Validate implements Recipe.
func (t Tune) Validate() error {
	if t.Script != "" {
		if err := require("the script", t.Script, false); err != nil {
			return err
		}
	}
	if len(t.Space) == 0 {
		return errors.New("name at least one parameter")
	}
	if err := jsonfile.CheckSyntax("", t.Space); err != nil {
		return err
	}
	_, err := params.ParseSpace("", "parameters", t.Space)
	return err
}

func (t Tune) build(ctx context.Context, s *site) error {
	command := cmp.Or(strings.TrimSpace(t.Command), CommandFor(t.Script))
	switch {
	case t.Script == "":
		s.script("evaluate.py", "evaluate.py")
		s.note("evaluate.py is a starter with a made-up score. Open it in Files and put your own experiment in it.")
		command, t.AsOptions, t.LastNumber = "python3 evaluate.py", false, false
	case t.WithFolder:
		s.err = errors.Join(s.err, s.copyToTop(filepath.Dir(t.Script)))
	default:
		s.copyFile(t.Script, filepath.Base(t.Script))
	}
	if flags := t.adapterFlags(); flags != "" {
		s.script("adapt.py", "cultivar_adapt.py")
		command = "python3 cultivar_adapt.py " + flags + sandbox.Quote(command)
	}
	s.set("workflow", "builtin:auto")
	s.set("candidate.kind", "params")
	s.set("candidate.space", json.RawMessage(t.Space))
	s.set("evaluator.command", command)
	s.setDirection(t.Maximize)
	s.usePython(ctx)
	return s.err
}

func (t Tune) adapterFlags() (flags string) {
	if t.AsOptions {
		flags += "--options "
	}
	if t.LastNumber {
		flags += "--last-number "
	}
	return flags
}
