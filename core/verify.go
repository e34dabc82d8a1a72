package core

import (
	"errors"

	"cultivar/core/candidates/files"
	"cultivar/core/project"
	"cultivar/core/store"
	"cultivar/sandbox/guard"
)

// Verify checks the chain of a project's record, and the stored files of its candidates.
func Verify(p *project.Project) error {
	reader, err := store.OpenReader(p.Root)
	if err != nil {
		return err
	}
	vault := guard.New(p.StatePath())
	return errors.Join(reader.Verify(), vault.Verify(), verifyCandidates(reader, vault), vault.Close(), reader.Close())
}

// verifyCandidates sees that the vault still has every file that an experiment was scored with.
func verifyCandidates(reader *store.Reader, vault *guard.Vault) error {
	runs, err := reader.Runs()
	var missing []string
	checked := map[string]bool{}
	for _, run := range runs {
		if run.Kind != "files" {
			continue
		}
		err = errors.Join(err, reader.EachExperiment(run.ID, func(e *store.Experiment) {
			for name, digest := range files.Digests(e.Candidate) {
				if !checked[digest] {
					checked[digest] = true
					if _, err := vault.Contents(digest); err != nil {
						missing = append(missing, name+" of "+e.ID)
					}
				}
			}
		}))
	}
	if len(missing) > 0 {
		return errors.Join(err, errors.New("stored files are missing or damaged: "+list(missing)))
	}
	return err
}
