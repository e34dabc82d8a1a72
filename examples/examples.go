// Package examples holds complete projects to start from.
package examples

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/goccy/go-json"

	"cultivar/core/jsonfile"
	"cultivar/core/project"
)

//go:embed */*
var projects embed.FS

// First is the example to show a new user: it needs nothing, and ends in seconds.
const First = "orbits"

// Example describes one of the projects.
type Example struct {
	Name        string
	Title       string
	Description string
	Needs       string // beyond the app itself; empty for nothing
}

// List describes the examples, those that need least first.
func List() (examples []Example) {
	entries, _ := projects.ReadDir(".") // they are built in, and tests read each
	for _, entry := range entries {
		var config struct {
			Name, Description string
			Candidate         struct{ Kind string }
			Evaluator         struct{ Command, Worker string }
			Python            struct{ Packages []string }
			Cluster           json.RawMessage
		}
		data, _ := projects.ReadFile(entry.Name() + "/" + project.ConfigName)
		_ = json.Unmarshal(data, &config)
		var needs []string
		if len(config.Python.Packages) > 0 || config.Candidate.Kind == "molecule" {
			needs = append(needs, "Python packages")
		} else if strings.Contains(config.Evaluator.Command+config.Evaluator.Worker, "python") {
			needs = append(needs, "Python")
		}
		if kind := config.Candidate.Kind; kind == "" || kind == "files" {
			needs = append(needs, "an agent")
		}
		if config.Cluster != nil {
			needs = append(needs, "a cluster")
		}
		examples = append(examples, Example{entry.Name(), config.Name, config.Description, strings.Join(needs, " and ")})
	}
	slices.SortStableFunc(examples, func(a, b Example) int { return len(a.Needs) - len(b.Needs) })
	return examples
}

// Copy writes an example into a folder that is new or empty.
func Copy(name, dir string) error {
	var names []string
	for _, example := range List() {
		names = append(names, example.Name)
	}
	if name = strings.ToLower(name); !slices.Contains(names, name) {
		return &jsonfile.Problem{Message: fmt.Sprintf("%q is not an example; use one of %s", name, strings.Join(names, ", "))}
	}
	if entries, err := os.ReadDir(dir); len(entries) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return &jsonfile.Problem{File: dir, Message: "it exists already; name a new or empty folder"}
	}
	files, err := fs.Sub(projects, name)
	if err != nil {
		return err
	}
	return os.CopyFS(dir, files)
}
