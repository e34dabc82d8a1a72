package candidates

import (
	"context"
	"io"
	"io/fs"

	"cultivar/core/project"
)

// Equipped is a Kind that needs something from "cultivar setup". None of its methods
// leaves a process running.
type Equipped interface {
	// Packages lists the Python packages that it needs.
	Packages() []string
	// Lacks completes "it needs", or is empty if Equip has nothing to do.
	Lacks() string
	// Equip makes what it lacks, once the packages are there.
	Equip(ctx context.Context, progress io.Writer) error
}

var equippers = map[string]func(*project.Project) (Equipped, error){}

// RegisterEquipped adds a kind that is Equipped. It must be quick to open.
func RegisterEquipped[K interface {
	Kind
	Equipped
}](name string, open func(*project.Project) (K, error)) {
	Register(name, func(p *project.Project) (Kind, error) { return open(p) })
	equippers[name] = func(p *project.Project) (Equipped, error) { return open(p) }
}

// OpenEquipped returns nil, without opening it, for a kind that needs no setting up.
func OpenEquipped(p *project.Project) (Equipped, error) {
	if open, found := equippers[p.Candidate.Kind]; found {
		return open(p)
	}
	return nil, nil
}

// Informed is a Kind that brings a wiki, for projects that have none.
type Informed interface {
	Wiki() fs.FS
}
