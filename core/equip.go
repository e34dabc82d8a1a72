package core

import (
	"context"
	"errors"
	"io"
	"slices"

	"cultivar/core/candidates"
	"cultivar/core/project"
	"cultivar/core/python"
)

// equipped returns the project with its kind's packages added, and the kind if it
// needs setting up. A kind that cannot be opened is left for a run to report.
func equipped(p *project.Project) (*project.Project, candidates.Equipped) {
	kind, err := candidates.OpenEquipped(p)
	if kind == nil || err != nil {
		return p, nil
	}
	whole := *p
	whole.Python.Packages = slices.Concat(kind.Packages(), p.Python.Packages)
	return &whole, kind
}

// Packages lists the Python packages that a project and its kind need.
func Packages(p *project.Project) []string {
	p, _ = equipped(p)
	return p.Python.Packages
}

// Lacks says what Equip would make besides a Python environment, or "" for nothing.
func Lacks(p *project.Project) string {
	if _, kind := equipped(p); kind != nil {
		return kind.Lacks()
	}
	return ""
}

// Ready returns nil if the machine has all that a project needs, and otherwise a
// problem that says what to do.
func Ready(p *project.Project) error {
	p, kind := equipped(p)
	if err := python.Ready(p); err != nil || kind == nil || kind.Lacks() == "" {
		return err
	}
	return unequipped{p.Problem("candidate", `needs %s; run "cultivar setup" on the project`, kind.Lacks())}
}

// ErrUnequipped is Ready's answer for a project that has its packages, but lacks something else.
var ErrUnequipped = errors.New("the project has not been set up")

type unequipped struct{ error }

func (u unequipped) Unwrap() []error { return []error{u.error, ErrUnequipped} }

// Equip creates the Python environment, and whatever else the project lacks.
func Equip(ctx context.Context, p *project.Project, progress io.Writer) error {
	if _, err := candidates.OpenEquipped(p); err != nil {
		return err
	}
	p, kind := equipped(p)
	if err := python.Setup(ctx, p, progress); err != nil || kind == nil || kind.Lacks() == "" {
		return err
	}
	return kind.Equip(ctx, progress)
}
