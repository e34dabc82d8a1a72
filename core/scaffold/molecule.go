package scaffold

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"cultivar/core"
	"cultivar/core/candidates/molecule"
	"cultivar/core/jsonfile"
)

// Molecule looks for relatives of a dye that absorb in a band.
type Molecule struct {
	SMILES, Solvent string
	From, To        string // nm, as typed
	// Keep is a SMARTS that every candidate must go on matching, or empty.
	Keep string
}

// Validate implements Recipe.
func (m Molecule) Validate() error {
	if strings.TrimSpace(m.SMILES) == "" {
		return errors.New("give the SMILES of the molecule to start from")
	}
	s := &site{Basics: Basics{Dir: "/"}}
	m.configure(s)
	p, err := s.project()
	if err == nil {
		_, err = molecule.ReadOptions(p)
	}
	if problem := new(jsonfile.Problem); errors.As(err, &problem) { // there is no file yet to name
		return fmt.Errorf("%s: %s", strings.TrimPrefix(problem.Place, "candidate."), problem.Message)
	}
	return err
}

func (m Molecule) configure(s *site) {
	band := make([]float64, 2)
	for i, text := range []string{m.From, m.To} {
		nm, _ := strconv.ParseFloat(strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(text), "nm")), 64)
		if nm > 0 && nm < 1e9 { // 0 is refused with the remedy
			band[i] = nm
		}
	}
	s.set("description", fmt.Sprintf("Dyes that absorb at %g-%g nm in %s.", band[0], band[1], m.Solvent))
	s.set("workflow", "builtin:auto")
	s.set("candidate.kind", molecule.Name)
	s.set("candidate.smiles", strings.TrimSpace(m.SMILES))
	s.set("candidate.band", band)
	s.set("candidate.solvent", m.Solvent)
	if keep := strings.TrimSpace(m.Keep); keep != "" {
		s.set("candidate.protected_smarts", []string{keep})
	}
}

func (m Molecule) build(ctx context.Context, s *site) error {
	m.configure(s)
	s.usePython(ctx)
	p, err := s.project()
	if err != nil {
		return err
	}
	return core.Equip(ctx, p, s.progress)
}
