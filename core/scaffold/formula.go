package scaffold

import (
	"context"
	"errors"
	"path/filepath"

	"cultivar/core/candidates/expression"
)

// Formula looks for a formula that gives one column of a table from the others.
type Formula struct {
	Data, Target string
}

// Validate implements Recipe.
func (f Formula) Validate() error {
	if err := require("the CSV file", f.Data, false); err != nil {
		return err
	}
	if f.Target == "" {
		return errors.New("choose the column to predict")
	}
	return nil
}

func (f Formula) build(_ context.Context, s *site) error {
	name := filepath.Base(f.Data)
	s.copyFile(f.Data, name)
	s.set("description", "A formula for "+f.Target+" in "+name+".")
	s.set("workflow", "builtin:auto")
	s.set("candidate.kind", "expression")
	s.set("candidate.data", name)
	s.set("candidate.target", f.Target)
	p, err := s.project()
	if err != nil {
		return err
	}
	_, err = expression.Open(p)
	return err
}
