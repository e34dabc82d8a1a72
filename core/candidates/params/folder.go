package params

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"cultivar/core/project"
	"cultivar/sandbox/paths"
)

// FileName is where an evaluator finds the parameters in an experiment's folder.
const FileName = "params.json"

// Past these limits, files are linked instead of copied into every experiment.
const (
	maxCopiedFile  = 256 << 10
	maxCopiedBytes = 2 << 20
)

var (
	experimentFolder = regexp.MustCompile(`^((Run|Branch)\d+|Branch_example)$`)
	leftOut          = []string{project.ConfigName, FileName, "history.json", "__pycache__", "cluster_jobs", "worker_out"}
)

// entry is one thing that an experiment's folder gets from the project's.
type entry struct {
	name    string      // relative to both folders
	mode    fs.FileMode // of a folder to make, a link to make or a file to copy
	content []byte
}

func (k *kind) Write(encoded []byte, dir string) error {
	entries, err := k.entries()
	if err != nil {
		return err
	}
	own := entry{FileName, 0o644, append(slices.Clip(encoded), '\n')}
	for _, e := range append(slices.Clip(entries), own) {
		if err := e.place(k.project.Root, dir); err != nil {
			return err
		}
	}
	return nil
}

// place replaces what an earlier attempt left, and never writes through a link.
func (e entry) place(root, dir string) error {
	path := filepath.Join(dir, e.name)
	err := e.create(root, path)
	if !errors.Is(err, fs.ErrExist) {
		return err
	}
	if err := os.RemoveAll(path); err != nil {
		return err
	}
	return e.create(root, path)
}

func (e entry) create(root, path string) error {
	switch e.mode.Type() {
	case fs.ModeDir:
		return os.Mkdir(path, 0o755)
	case fs.ModeSymlink:
		target := filepath.Join(root, e.name)
		if paths.Within(path, root) { // so that the project can move
			target, _ = filepath.Rel(filepath.Dir(path), target) // both are absolute
		}
		return os.Symlink(target, path)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, e.mode)
	if err != nil {
		return err
	}
	_, err = file.Write(e.content)
	return errors.Join(err, file.Close())
}

// survey decides what every experiment's folder gets.
func survey(p *project.Project) ([]entry, error) {
	if p.Evaluator.Builtin != "" {
		return nil, nil
	}
	s := surveyor{root: p.Root, config: filepath.Base(p.File), hidden: resolve(p, p.Sandbox.Hidden), writable: resolve(p, p.Sandbox.Writable)}
	err := s.visit(".")
	return s.entries, err
}

type surveyor struct {
	root, config     string
	hidden, writable []string
	entries          []entry
	copied           int64
}

func (s *surveyor) visit(folder string) error {
	listing, err := os.ReadDir(filepath.Join(s.root, folder))
	if err != nil {
		return err
	}
	for _, item := range listing {
		name := filepath.Join(folder, item.Name())
		if name[0] == '.' || name == s.config || slices.Contains(leftOut, name) || (item.IsDir() && experimentFolder.MatchString(name)) {
			continue
		}
		if err := s.add(name, item.Type()); err != nil {
			return err
		}
	}
	return nil
}

func (s *surveyor) add(name string, listed fs.FileMode) error {
	path := paths.Real(filepath.Join(s.root, name))
	info, err := os.Stat(path)
	if err != nil {
		return nil //nolint:nilerr // a broken link is nothing to pass on
	}
	holdsHidden := slices.ContainsFunc(s.hidden, func(hidden string) bool { return paths.Within(hidden, path) })
	switch {
	case paths.Within(path, s.hidden...): // only "score" can follow the link, where anyone could read a copy
	case holdsHidden && listed.IsDir():
		s.entries = append(s.entries, entry{name: name, mode: fs.ModeDir})
		return s.visit(name)
	case s.worthCopying(path, info):
		content, err := os.ReadFile(path)
		s.entries = append(s.entries, entry{name, info.Mode().Perm() | 0o600, content})
		s.copied += info.Size()
		return err
	}
	s.entries = append(s.entries, entry{name: name, mode: fs.ModeSymlink})
	return nil
}

// worthCopying favours scripts: Python looks for imports beside the target of a link.
func (s *surveyor) worthCopying(path string, info fs.FileInfo) bool {
	if !info.Mode().IsRegular() || info.Size() > maxCopiedFile {
		return false
	}
	return isScript(path) || (!slices.Contains(s.writable, path) && s.copied+info.Size() <= maxCopiedBytes)
}

func resolve(p *project.Project, names []string) (real []string) {
	for _, name := range names {
		real = append(real, paths.Real(p.Path(name)))
	}
	return real
}

// Copies reports whether experiments get a file as it was when the run began or resumed.
func (k *kind) Copies(path string) bool {
	entries, _ := k.entries() // Write reports the error
	return k.project.Evaluator.Worker == "" && slices.ContainsFunc(entries, func(e entry) bool { return e.mode.IsRegular() && k.project.Path(e.name) == path })
}
