package scaffold

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cultivar/core/project"
	"cultivar/sandbox/guard"
	"cultivar/sandbox/paths"
)

// Every experiment gets a copy of the user's code, so there is a limit to it.
const (
	maxCopiedFiles = 20_000
	maxCopiedBytes = 1 << 30
)

var neverCopied = []string{".git", ".venv", "venv", "node_modules", "__pycache__", ".cultivar", ".DS_Store", ".env"}

func (s *site) copyFile(from, name string) {
	if s.err == nil {
		s.err = copyFile(from, filepath.Join(s.Dir, name))
	}
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm()|0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}

// copyFolder copies the user's folder to a name in the project. Its "data", and the linked names, stay where they are.
func (s *site) copyFolder(from, name string, linked ...string) error {
	from, err := filepath.EvalSymlinks(from)
	if err != nil {
		return err
	}
	if dir, _ := filepath.EvalSymlinks(s.Dir); paths.Within(dir, from) {
		return fmt.Errorf("the project cannot lie inside %s, which it copies; choose another folder for it", from)
	}
	layout := guard.Layout{Shared: map[string]string{}, Skip: func(name string) bool { return slices.Contains(neverCopied, path.Base(name)) }}
	for _, name := range append(linked, "data") {
		if _, err := os.Stat(filepath.Join(from, name)); err == nil && !strings.HasPrefix(name, "data/") {
			layout.Shared[name] = filepath.Join(from, name)
		}
	}
	if err := checkSize(from, layout); err != nil {
		return err
	}
	target := filepath.Join(s.Dir, name)
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return err
	}
	return guard.Clone(from, target, layout)
}

// copyToTop copies the user's folder into the project's own, which must still be empty.
func (s *site) copyToTop(from string) error {
	if _, err := os.Stat(filepath.Join(from, project.ConfigName)); err == nil {
		return fmt.Errorf("%s has a %s of its own, which the project's would replace; rename it", from, project.ConfigName)
	}
	const staging = ".copying"
	if err := s.copyFolder(from, staging); err != nil {
		return err
	}
	entries, err := os.ReadDir(filepath.Join(s.Dir, staging))
	for _, entry := range entries {
		err = errors.Join(err, os.Rename(filepath.Join(s.Dir, staging, entry.Name()), filepath.Join(s.Dir, entry.Name())))
	}
	return errors.Join(err, os.Remove(filepath.Join(s.Dir, staging)))
}

func checkSize(folder string, layout guard.Layout) error {
	files, err := guard.List(folder, layout)
	var size int64
	for _, file := range files {
		size += file.Size
	}
	if len(files) > maxCopiedFiles || size > maxCopiedBytes {
		return fmt.Errorf(`%s has more than 20,000 files or 1 GiB; put large files in its "data" folder, which is linked and not copied`, folder)
	}
	return err
}
