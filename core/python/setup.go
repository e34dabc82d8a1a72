package python

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"cultivar/core/project"
	"cultivar/sandbox"
	"cultivar/sandbox/paths"
)

// installer is one way to make an environment and to add packages to one.
type installer struct {
	program string
	create  []string
	install []string // followed by the packages
	conda   bool
}

func installers(prefix string) []installer {
	interpreter := filepath.Join(prefix, "bin/python")
	all := []installer{
		// Experiments cannot write here, so what is not compiled now is compiled on every import.
		{"uv", []string{"uv", "venv", "--no-project", prefix}, []string{"uv", "pip", "install", "--compile-bytecode", "--python", interpreter}, false},
		{"python3", []string{"python3", "-m", "venv", prefix}, []string{interpreter, "-m", "pip", "install", "--no-input", "--disable-pip-version-check", "--retries", "1"}, false},
	}
	for _, program := range []string{"micromamba", "mamba", "conda"} {
		options := []string{"--yes", "--prefix", prefix, "--override-channels", "--channel", "conda-forge"}
		all = append(all, installer{program, slices.Concat([]string{program, "create"}, options), slices.Concat([]string{program, "install"}, options, []string{"python"}), true})
	}
	return all
}

// Setup gives the project's .venv all of python.packages, with the first of uv, pip,
// micromamba, mamba and conda that can. It does nothing if the project is ready, and
// never installs into an interpreter that the config names.
func Setup(ctx context.Context, p *project.Project, progress io.Writer) error {
	notReady := Ready(p)
	if named, err := chosen(p); notReady == nil || named != "" || err != nil || checkPackages(p) != nil {
		return notReady
	}
	if err := os.MkdirAll(p.StatePath(), 0o755); err != nil {
		return err
	}
	lock := flock.New(p.StatePath("setup.lock"))
	if free, err := lock.TryLock(); !free {
		return errors.Join(errors.New("the project's environment is already being set up; wait for that to finish"), err)
	}
	defer lock.Close()

	s := &setup{project: p, prefix: p.Path(environmentName), progress: progress}
	unfinished := p.Path(unfinishedName)
	if paths.Exists(s.prefix) && !paths.Exists(unfinished) { // it may be the user's own, so it is only added to
		if executable(s.prefix) == "" {
			return fmt.Errorf("%s has no working interpreter; delete it and set up again", s.prefix)
		}
		return s.tryEach(ctx)
	}
	if err := os.WriteFile(unfinished, nil, 0o644); err != nil {
		return err
	}
	s.fresh = true
	err := s.tryEach(ctx)
	if err != nil {
		if stuck := os.RemoveAll(s.prefix); stuck != nil {
			return errors.Join(err, stuck)
		}
	}
	return errors.Join(err, os.Remove(unfinished))
}

type setup struct {
	project  *project.Project
	prefix   string
	progress io.Writer
	fresh    bool // the environment is being made, not added to
}

func (s *setup) tryEach(ctx context.Context) error {
	var failures []string
	for _, tool := range installers(s.prefix) {
		if onPath(tool.program) == "" || !s.fresh && tool.conda && !paths.Exists(filepath.Join(s.prefix, "conda-meta")) {
			continue
		}
		fmt.Fprintf(s.progress, "Installing %s with %s\n", strings.Join(s.project.Python.Packages, ", "), tool.program)
		err := s.try(ctx, tool)
		if err == nil || ctx.Err() != nil {
			return err
		}
		fmt.Fprintf(s.progress, "That did not work: %v\n", err)
		failures = append(failures, fmt.Sprintf("\n  %s: %v", tool.program, err))
	}
	if failures == nil {
		return errors.New("nothing here can make a Python environment; install uv, Python 3, micromamba or conda")
	}
	return fmt.Errorf("cannot install the project's packages; check their names and the network, or name an interpreter that has them in python.interpreter%s", strings.Join(failures, ""))
}

func (s *setup) try(ctx context.Context, tool installer) error {
	if s.fresh {
		if err := os.RemoveAll(s.prefix); err != nil {
			return err
		}
		if err := s.run(ctx, tool.create); err != nil {
			return err
		}
	}
	packages := s.project.Python.Packages
	if err := s.run(ctx, slices.Concat(tool.install, packages)); err != nil {
		return err
	}
	return probe(ctx, filepath.Join(s.prefix, "bin/python"), packages)
}

func (s *setup) run(ctx context.Context, args []string) error {
	log, err := sandbox.CreateLog("", sandbox.LogLimit)
	if err != nil {
		return err
	}
	defer log.Close()
	output := io.MultiWriter(log, s.progress)
	exit, err := sandbox.Run(ctx, sandbox.Command{
		Args: args, Dir: "/", Stdout: output, Stderr: output, // no file of the project may configure an installer
		Policy: sandbox.Policy{Off: true, KeepKeys: true}, // a private package index may need its token
	})
	if err == nil && !exit.OK() {
		return fmt.Errorf("it %v: %s", exit, sandbox.LastLine(log.Tail(1000)))
	}
	return err
}
