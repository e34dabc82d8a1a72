package agents

import (
	"context"
	"maps"
	"slices"
)

// Backend describes one way of reaching a model.
type Backend struct {
	Name  string // as in config.json
	Title string
	// Install is the command that installs the back end's program, if it has one.
	Install string
	// KeyVariable is where its key is usually found.
	KeyVariable string

	login       string // how to log in without a key
	anyVendor   bool   // a model's name says nothing about the back end
	reportsCost bool
	noTools     bool     // files are shown in the prompt, and edits read from the answer
	program     *program // nil unless it is a coding program
	// ask sends one prompt in c.conversation, which it keeps up to date. It reports
	// progress and usage to c as they arrive, and returns soon after ctx ends.
	ask func(ctx context.Context, c *call, prompt string) (answer string, err error)
	// models is optional.
	models func(ctx context.Context, c *call) ([]string, error)
}

const (
	commandBackend = "command"
	openAIBackend  = "openai"
)

var backends = map[string]Backend{}

func register(backend Backend) { backends[backend.Name] = backend }

func backendNames() []string { return slices.Sorted(maps.Keys(backends)) }

// Backends lists every back end, by name.
func Backends() []Backend {
	var list []Backend
	for _, name := range backendNames() {
		list = append(list, backends[name])
	}
	return list
}
