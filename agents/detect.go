package agents

import (
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"sync"
	"time"

	"cultivar/sandbox"
)

const (
	versionTimeout = 30 * time.Second
	testTimeout    = 2 * time.Minute
)

// Installation is what was found of a back end's program.
type Installation struct {
	Backend
	Path    string // empty if it is not installed
	Version string
	Err     error // why an installed program gave no version
}

// Detect looks for every back end's program on the PATH and asks for its version.
// It takes seconds, since some of them are slow to start.
func Detect(ctx context.Context) []Installation {
	var found []Installation
	for _, backend := range Backends() {
		if backend.Install != "" {
			found = append(found, Installation{Backend: backend})
		}
	}
	var group sync.WaitGroup
	for i := range found {
		if path, err := exec.LookPath(found[i].Name); err == nil {
			found[i].Path = path
			group.Go(func() { found[i].Version, found[i].Err = version(ctx, path) })
		}
	}
	group.Wait()
	return found
}

var versionNumber = regexp.MustCompile(`\d+\.\d+\.\d+\S*`)

func version(ctx context.Context, path string) (string, error) {
	var stdout, stderr capture
	exit, err := sandbox.Run(ctx, sandbox.Command{
		Args: []string{path, "--version"}, Dir: "/", Stdout: &stdout, Stderr: &stderr,
		Timeout: versionTimeout, Policy: sandbox.Policy{Off: true},
	})
	if err != nil {
		return "", err
	}
	if number := versionNumber.FindString(stdout.String()); exit.OK() && number != "" {
		return number, nil
	}
	return "", fmt.Errorf("%s --version %v: %s", path, exit, clip(stderr.String(), maxEventBytes))
}

// Test makes the smallest real call, and does not wait for a provider that is down.
// An empty model is the default one.
func (a *Agent) Test(ctx context.Context, model string) (Reply, error) {
	return a.Call(ctx, Request{Prompt: "Reply with the single word: ready", Model: model, Timeout: testTimeout, Patience: -1})
}

// Models suggests models for a back end. An endpoint is asked for its own list; for
// a program the list is not complete, so a picker must also accept a typed name.
func (a *Agent) Models(ctx context.Context, backend string) ([]string, error) {
	choice := a.config.Resolve(backend, "")
	c := &call{agent: a, choice: choice, backend: backends[choice.Backend]}
	if c.backend.models == nil {
		return nil, nil
	}
	ctx, cancel := context.WithTimeoutCause(ctx, versionTimeout, failed("no list of models within %v", versionTimeout))
	defer cancel()
	models, err := c.backend.models(ctx, c)
	return models, c.explain(err)
}
