// Package agents talks to coding programs and models. Whatever the back end, a
// call is confined, metered, retried while its provider is down, and checked.
package agents

import (
	"context"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"cultivar/agents/secret"
	"cultivar/sandbox"
)

// Environment is where an Agent's calls take place.
type Environment struct {
	// StateDir keeps the programs' conversations and copies of their logins. Use StateDir.
	StateDir string
	// Policy confines programs. Each call adds its own folder to what they may write.
	Policy sandbox.Policy
	// Env holds KEY=VALUE entries that override the app's environment.
	Env []string
	// Sleep replaces the clock for waits between tries. It returns early with ctx's error.
	Sleep func(ctx context.Context, delay time.Duration) error
}

func (e Environment) getenv(name string) string {
	for _, entry := range slices.Backward(e.Env) {
		if value, found := strings.CutPrefix(entry, name+"="); found {
			return value
		}
	}
	return os.Getenv(name)
}

// Agent makes calls. It is safe for concurrent use, and holds nothing that needs closing.
type Agent struct {
	// OnCall, if it is set before the first call, is told of each that used tokens, however it ended.
	OnCall func(Reply)

	config  Config
	env     Environment
	keyring []string // the variables whose keys are in the keyring
	schemas schemaCache
	inUse   sync.Map // the IDs of the conversations that calls are writing

	started       sync.Map // the names of the programs that have begun a conversation
	smallest      sync.Map // by Label, the tokens of the shortest request in a program's latest new conversation
	refusedFields sync.Map // of refusedField

	preparing chan struct{}   // a lock on prepared that can be given up waiting for
	prepared  map[string]bool // the homes that are ready for concurrent use
}

// Open returns an Agent for a project's config, completed by the user's Settings.
// It starts nothing and contacts nobody.
func Open(config Config, env Environment) (*Agent, error) {
	settings, err := LoadSettings()
	if err != nil {
		return nil, err
	}
	config = settings.Complete(config)
	if err := config.Validate(); err != nil {
		return nil, err
	}
	if env.Sleep == nil {
		env.Sleep = sleep
	}
	secret.RememberEnvironment(slices.Concat(os.Environ(), env.Env))
	return &Agent{config: config, env: env, keyring: settings.Keyring, preparing: make(chan struct{}, 1), prepared: map[string]bool{}}, nil
}

// Config returns the config in effect, with the user's defaults and prices.
func (a *Agent) Config() Config { return a.config }

// Call sends a request and waits for an acceptable reply. The error is an *Error,
// or ctx's own if that ended first.
func (a *Agent) Call(ctx context.Context, request Request) (Reply, error) {
	started := time.Now()
	choice := a.config.Resolve(request.Backend, request.Model)
	c := &call{Request: request, agent: a, choice: choice, backend: backends[choice.Backend]}
	err := c.run(ctx)
	if err != nil && ctx.Err() != nil {
		err = ctx.Err()
	}
	reply := c.snapshot()
	reply.Duration = max(0, time.Since(started)-reply.Waited)
	if a.OnCall != nil && reply.Usage.Tokens() > 0 {
		a.OnCall(reply)
	}
	return reply, c.explain(err)
}

// key finds a key in the environment or else the keyring. It is empty if there is none.
func (a *Agent) key(ctx context.Context, variable string) (string, error) {
	key := strings.TrimSpace(a.env.getenv(variable))
	if key == "" && slices.Contains(a.keyring, variable) {
		var err error
		if key, err = secret.Load(ctx, variable); err != nil {
			return "", fatal("unlock the keyring, or set "+variable, "cannot read the key from the keyring: %v", err)
		}
	}
	secret.Remember(key)
	return key, nil
}
