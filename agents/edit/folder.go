// Package edit lets a model that has no tools work on a folder: it shows files in
// a prompt, and applies the search/replace blocks and whole files of the reply.
package edit

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"syscall"
	"unicode/utf8"
)

// Limits on the text that is shown or edited.
const (
	MaxFileBytes  = 1 << 20
	MaxShownBytes = 2 << 20
)

// Folder is what a model may see and change. Paths are relative, with forward slashes.
type Folder struct {
	Dir      string
	Shown    []string
	MayWrite func(path string) bool // nil allows nothing
	// Required makes a reply that changes nothing an error.
	Required bool
}

const instructions = `To change a file, write its path on a line of its own and then one or more blocks of this form:

path/to/file
<<<<<<< SEARCH
lines copied exactly from the file, enough to match one place only
=======
the lines that replace them
>>>>>>> REPLACE

To create a file or rewrite all of it, write its path on a line of its own and then its complete content in a code fence.`

// ErrNothingToEdit says that an edit is required, and that every reply would be refused.
var ErrNothingToEdit = errors.New("none of the files that may change can be shown to a model without tools")

// Describe returns the files and the rules for editing them, to go in a prompt.
func (f Folder) Describe() (string, error) {
	root, err := os.OpenRoot(f.Dir)
	if err != nil {
		return "", err
	}
	defer root.Close()
	var text strings.Builder
	var obstacle error
	editable := false
	for _, name := range f.Shown {
		file, err := read(root, name)
		if err == nil && text.Len()+len(file.content) > MaxShownBytes {
			err = errors.New("there is no room for it")
		}
		if f.mayWrite(name) && err != nil {
			obstacle = fmt.Errorf("%w: %s: %w", ErrNothingToEdit, name, err)
		} else if f.mayWrite(name) {
			editable = true
		}
		switch {
		case err != nil:
			fmt.Fprintf(&text, "%s is not shown: %v.\n\n", name, err)
		case !file.exists:
			fmt.Fprintf(&text, "%s does not exist yet.\n\n", name)
		default:
			if !f.mayWrite(name) {
				name += " (read-only)"
			}
			text.WriteString(Listing(name, file.content) + "\n\n")
		}
	}
	if f.Required && obstacle != nil && !editable {
		return "", obstacle
	}
	if f.MayWrite != nil {
		text.WriteString(instructions)
	}
	return strings.TrimSpace(text.String()), nil
}

// Listing returns a file's name and its content in a code fence, for a prompt.
func Listing(name, content string) string {
	fence := "```"
	for strings.Contains(content, fence) {
		fence += fence
	}
	return strings.Join([]string{name, fence, strings.TrimSuffix(styleOf(content).strip(content), "\n"), fence}, "\n")
}

func (f Folder) mayWrite(name string) bool { return f.MayWrite != nil && f.MayWrite(name) }

// file is a file's state at one time.
type file struct {
	exists  bool
	content string
	mode    fs.FileMode
}

// read refuses links even within the folder, where one could lead from a file
// that may be written to one that may not.
func read(root *os.Root, name string) (file, error) {
	var info fs.FileInfo
	walked := ""
	for part := range strings.SplitSeq(name, "/") {
		walked = path.Join(walked, part)
		var err error
		if info, err = root.Lstat(walked); errors.Is(err, fs.ErrNotExist) {
			return file{mode: 0o644}, nil
		} else if err != nil {
			return file{}, err
		} else if info.Mode()&fs.ModeSymlink != 0 {
			return file{}, fmt.Errorf("%s is a link", walked)
		}
	}
	if !info.Mode().IsRegular() {
		return file{}, errors.New("it is not an ordinary file")
	}
	if info.Size() > MaxFileBytes {
		return file{}, fmt.Errorf("it is larger than %d MiB", MaxFileBytes>>20)
	}
	data, err := root.ReadFile(name)
	content := string(data)
	if !utf8.ValidString(content) || strings.ContainsRune(content, 0) {
		return file{}, errors.New("it is not UTF-8 text")
	}
	return file{exists: true, content: content, mode: info.Mode().Perm()}, err
}

// write spares the making of a new file, which costs more than all the rest of an edit.
func write(root *os.Root, name string, state file) error {
	if !state.exists {
		return root.RemoveAll(name)
	}
	if err := makeRoom(root, name); err != nil {
		return err
	}
	out, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE, state.mode)
	if err != nil {
		return err
	}
	_, err = out.WriteString(state.content)
	return errors.Join(err, out.Truncate(int64(len(state.content))), out.Close())
}

// makeRoom removes a file that is read-only, or that may be a hard link to a parent's.
func makeRoom(root *os.Root, name string) error {
	info, err := root.Lstat(name)
	switch {
	case err != nil:
		return root.MkdirAll(path.Dir(name), 0o755)
	case info.Sys().(*syscall.Stat_t).Nlink > 1 || info.Mode()&0o200 == 0:
		return root.Remove(name)
	}
	return nil
}

// style is what a file has that a model would neither see nor repeat.
type style struct{ mark, crlf bool }

const byteOrderMark = "\ufeff"

func styleOf(content string) style {
	crlf := strings.Count(content, "\r\n")
	return style{strings.HasPrefix(content, byteOrderMark), 2*crlf > strings.Count(content, "\n")}
}

func (s style) strip(content string) string {
	return strings.ReplaceAll(strings.TrimPrefix(content, byteOrderMark), "\r\n", "\n")
}

func (s style) restore(content string) string {
	if s.crlf {
		content = strings.ReplaceAll(content, "\n", "\r\n")
	}
	if s.mark {
		content = byteOrderMark + content
	}
	return content
}
