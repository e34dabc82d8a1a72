// Package scaffold makes a new project from a user's own data or code.
package scaffold

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"cultivar/assets"
	"cultivar/core"
	"cultivar/core/jsonfile"
	"cultivar/core/project"
	"cultivar/core/python"
	"cultivar/core/report"
	"cultivar/sandbox/guard"
)

const seedFolder = "Branch_example/exp_example"

// Recipe is one way of making a project.
type Recipe interface {
	// Validate says what is missing or wrong, before anything is made.
	Validate() error
	// build fills the site's folder and config.
	build(ctx context.Context, s *site) error
}

// Basics are what every new project has.
type Basics struct {
	// Dir must not exist, or be empty.
	Dir         string
	Evaluations int
	// Interpreter names an existing Python. If it is empty, an environment is made if one is needed.
	Interpreter string
}

// site is a project being made. Its methods keep the first error, and then do nothing.
type site struct {
	Basics
	config   []byte
	progress io.Writer
	notes    []string
	err      error
}

// Create makes a project and trusts it. It returns what the user should know of it.
// If it fails it leaves nothing behind.
func Create(ctx context.Context, basics Basics, recipe Recipe, progress io.Writer) (*project.Project, []string, error) {
	if err := errors.Join(recipe.Validate(), basics.Validate()); err != nil {
		return nil, nil, err
	}
	s := &site{Basics: basics, progress: progress, err: os.MkdirAll(basics.Dir, 0o755)}
	s.set("name", filepath.Base(s.Dir))
	p, err := s.finish(ctx, recipe)
	if err != nil {
		return nil, nil, errors.Join(err, os.RemoveAll(s.Dir))
	}
	return p, s.notes, nil
}

func (s *site) finish(ctx context.Context, recipe Recipe) (*project.Project, error) {
	if err := recipe.build(ctx, s); err != nil {
		return nil, err
	}
	s.set("budget.evaluations", s.Evaluations)
	p, err := s.project()
	if err != nil {
		return nil, err
	}
	if err := p.Save(); err != nil {
		return nil, err
	}
	return p, core.Trust(p)
}

// Validate says what is missing or wrong.
func (b Basics) Validate() error {
	if b.Evaluations < 1 {
		return errors.New("the budget must be a whole number of evaluations, at least 1")
	}
	if !filepath.IsAbs(b.Dir) {
		return errors.New("give the whole path of a folder for the project")
	}
	entries, err := os.ReadDir(b.Dir)
	if len(entries) > 0 {
		return fmt.Errorf("%s is not empty; choose a new folder for the project", b.Dir)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// Home is the folder suggested for new projects. It may not exist.
func Home() string {
	home, _ := os.UserHomeDir() // without one the suggestion is relative, and is refused with the remedy
	return filepath.Join(home, "Cultivar")
}

// FreeFolder suggests a place for a new project.
func FreeFolder(name string) string {
	first := filepath.Join(Home(), name)
	for n, dir := 2, first; ; n, dir = n+1, fmt.Sprintf("%s-%d", first, n) {
		if _, err := os.Lstat(dir); err != nil {
			return dir
		}
	}
}

// Try is a dry run, in which a candidate that cannot be scored is an error.
func Try(ctx context.Context, p *project.Project, progress io.Writer) (core.CheckResult, error) {
	result, err := core.Check(ctx, p, progress)
	if err == nil && result.Baseline != nil && result.Baseline.Failed() {
		err = fmt.Errorf("%s could not be scored: %s", Subject(result), result.Baseline.Error)
	}
	return result, err
}

// Subject names what a dry run scored.
func Subject(result core.CheckResult) string {
	if result.Sampled {
		return "A random candidate"
	}
	return "The baseline"
}

// Verdict says how a dry run that succeeded went.
func Verdict(result core.CheckResult) string {
	if result.Baseline == nil {
		return "The project is ready to run."
	}
	return Subject(result) + " scores " + report.Number(result.Baseline.Fitness) + ". The project is ready to run."
}

func (s *site) set(field string, value any) {
	if s.err == nil {
		s.config, s.err = jsonfile.Set(s.config, strings.Split(field, "."), value)
	}
}

func (s *site) project() (*project.Project, error) {
	if s.err != nil {
		return nil, s.err
	}
	return project.Parse(filepath.Join(s.Dir, project.ConfigName), s.config)
}

func (s *site) write(name string, data []byte) {
	if s.err == nil {
		s.err = guard.WriteFile(s.Dir, name, guard.Content{Data: data})
	}
}

// script copies one of the embedded scripts.
func (s *site) script(asset, name string) {
	data, err := assets.Scaffold.ReadFile("scaffold/" + asset)
	s.err = errors.Join(s.err, err)
	s.write(name, data)
}

// usePython names the interpreter and packages, and makes the environment if there must be one.
func (s *site) usePython(ctx context.Context, packages ...string) {
	if s.Interpreter != "" {
		s.set("python.interpreter", s.Interpreter)
	}
	if len(packages) == 0 {
		return
	}
	s.set("python.packages", packages)
	p, err := s.project()
	if s.err = err; err == nil {
		s.err = python.Setup(ctx, p, s.progress)
	}
}

func (s *site) setDirection(maximize bool) {
	s.set("evaluator.direction", map[bool]string{false: "min", true: "max"}[maximize])
}

func (s *site) note(format string, args ...any) {
	s.notes = append(s.notes, fmt.Sprintf(format, args...))
}

// require names what should be at a path, if it is not there.
func require(what, path string, dir bool) error {
	if path == "" {
		return errors.New("choose " + what)
	}
	if info, err := os.Stat(path); err != nil || info.IsDir() != dir || !filepath.IsAbs(path) {
		return fmt.Errorf("%s was not found at %s; give its whole path", what, path)
	}
	return nil
}
