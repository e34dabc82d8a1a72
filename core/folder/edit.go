package folder

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"time"

	"cultivar/sandbox/guard"
	"cultivar/sandbox/paths"
)

// TrashFolder keeps what was deleted, each thing in a folder named for the time.
const TrashFolder = stateFolder + "/trash"

// ErrChanged refuses to save over a change that the writer has not seen.
var ErrChanged = errors.New("the file has changed since it was opened")

// Child joins a folder and a name that a person typed.
func Child(dir, typed string) (string, error) {
	typed = strings.TrimSpace(typed)
	if typed == "" || typed == "." || typed == ".." || strings.Contains(typed, "/") {
		return "", fmt.Errorf("%q cannot be a name; give one with no slash in it", typed)
	}
	return path.Join(dir, typed), nil
}

// vacant locates a name that nothing has yet.
func (f Folder) vacant(name string) (string, error) {
	located, err := f.locate(name)
	if err != nil {
		return "", err
	}
	if _, err := os.Lstat(path.Join(string(f), located)); err == nil {
		return "", fmt.Errorf("%s: %w", name, fs.ErrExist)
	}
	return located, nil
}

// Create makes an empty file or folder.
func (f Folder) Create(name string, dir bool) error {
	located, err := f.vacant(name)
	if err != nil {
		return err
	}
	return f.inside(func(root *os.Root) error {
		if dir {
			return root.Mkdir(located, 0o755)
		}
		return writeNew(root, located, strings.NewReader(""), 0o644)
	})
}

func writeNew(root *os.Root, name string, contents io.Reader, mode fs.FileMode) error {
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, contents)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return errors.Join(err, root.Remove(name))
	}
	return nil
}

// Unchanged reports whether two descriptions are of the same contents.
func Unchanged(a, b fs.FileInfo) bool {
	return a != nil && b != nil && os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}

// Save replaces a file's text, whole or not at all, and returns how it is then. Unless seen is nil, the file must still be as seen.
func (f Folder) Save(name, text string, seen fs.FileInfo) (saved fs.FileInfo, err error) {
	resolved, err := f.resolve(name)
	if errors.Is(err, fs.ErrNotExist) {
		resolved, err = f.locate(name)
	}
	if err != nil {
		return nil, err
	}
	err = f.inside(func(root *os.Root) error {
		mode := fs.FileMode(0o644)
		info, err := root.Lstat(resolved)
		if err == nil {
			mode = info.Mode().Perm()
		}
		if seen != nil && !Unchanged(seen, info) {
			return ErrChanged
		}
		draft := path.Join(path.Dir(resolved), ".saving-"+rand.Text())
		if err := writeNew(root, draft, strings.NewReader(text), mode); err != nil {
			return err
		}
		saved, err = root.Lstat(draft)
		return cmp.Or(err, root.Rename(draft, resolved))
	})
	return saved, err
}

// Rename moves a file, folder or link to a name that nothing has.
func (f Folder) Rename(from, to string) error {
	source, err := f.locate(from)
	if err != nil {
		return err
	}
	return f.moveTo(source, to)
}

func (f Folder) moveTo(source, name string) error {
	target, err := f.vacant(name)
	if err != nil {
		return err
	}
	return f.inside(func(root *os.Root) error { return root.Rename(source, target) })
}

// Copy puts a copy of a file or folder into a folder, and returns its name, which is a new one.
func (f Folder) Copy(name, dir string) (string, error) {
	source, err := f.Open(name)
	if err != nil {
		return "", err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return "", err
	}
	copied := f.copyName(path.Join(dir, path.Base(name)), info.IsDir())
	target, err := f.vacant(copied)
	if err != nil {
		return "", err
	}
	if !info.IsDir() {
		return copied, f.inside(func(root *os.Root) error { return writeNew(root, target, source, info.Mode().Perm()) })
	}
	from, err := f.Path(name)
	if err != nil {
		return "", err
	}
	if target = path.Join(string(f), target); paths.Within(target, from) {
		return "", errors.New("a folder cannot be copied into itself")
	}
	return copied, guard.Clone(from, target, guard.Layout{})
}

func (f Folder) copyName(name string, dir bool) string {
	extension := path.Ext(name)
	if dir || extension == path.Base(name) {
		extension = ""
	}
	stem := strings.TrimSuffix(name, extension) + " copy"
	for n := 1; ; n++ {
		if _, err := f.vacant(name); !errors.Is(err, fs.ErrExist) {
			return name
		}
		if name = stem + extension; n > 1 {
			name = fmt.Sprintf("%s %d%s", stem, n, extension)
		}
	}
}

// Deleted is something in the trash.
type Deleted struct {
	Name string // where it was
	kept string
}

// Delete moves a file, folder or link to the project's trash.
func (f Folder) Delete(name string) (Deleted, error) {
	source, err := f.locate(name)
	if err != nil {
		return Deleted{}, err
	}
	kept := path.Join(TrashFolder, time.Now().Format("2006-01-02 15.04.05.000000"), source)
	return Deleted{name, kept}, f.inside(func(root *os.Root) error {
		if err := root.MkdirAll(path.Dir(kept), 0o755); err != nil {
			return err
		}
		return root.Rename(source, kept)
	})
}

// Restore puts back what was deleted, unless something else has taken its name.
func (f Folder) Restore(deleted Deleted) error { return f.moveTo(deleted.kept, deleted.Name) }
