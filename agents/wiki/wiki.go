// Package wiki retrieves passages from a folder of Markdown, which it only reads,
// and checks that an agent cites nothing but what it was shown.
package wiki

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Limits on a wiki's Markdown.
const (
	MaxFiles      = 10_000
	MaxFileBytes  = 2 << 20
	MaxTotalBytes = 64 << 20
)

// Wiki is an index of a folder as it was when opened. It is safe for concurrent use.
type Wiki struct {
	passages []passage
	index    index
	digest   string
}

// Open indexes the Markdown files under dir. It leaves out hidden files, the
// maintenance notes in AGENTS.md, and the snapshots under raw/.
func Open(dir string) (*Wiki, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, fmt.Errorf("the wiki must be a folder of Markdown files: %w", err)
	}
	defer root.Close()
	return OpenFS(root.FS(), dir)
}

// OpenFS is Open for any files. dir names them in messages.
func OpenFS(files fs.FS, dir string) (*Wiki, error) {
	loader := loader{dir: dir, files: files, digest: sha256.New()}
	if err := fs.WalkDir(loader.files, ".", loader.visit); err != nil {
		return nil, err
	}
	if len(loader.passages) == 0 {
		return nil, fmt.Errorf("%s holds no text; put the wiki's pages there as .md files", dir)
	}
	return &Wiki{loader.passages, newIndex(loader.passages), fmt.Sprintf("%x", loader.digest.Sum(nil))}, nil
}

// Digest identifies the pages and their content, wherever the folder is.
func (w *Wiki) Digest() string { return w.digest }

var lineEndings = strings.NewReplacer("\r\n", "\n", "\r", "\n")

type loader struct {
	dir          string
	files        fs.FS
	digest       hash.Hash
	count, bytes int64
	passages     []passage
}

func (l *loader) visit(name string, entry fs.DirEntry, err error) error {
	markdown := slices.Contains([]string{".md", ".markdown"}, strings.ToLower(path.Ext(name)))
	switch {
	case err != nil || name == ".":
	case strings.HasPrefix(entry.Name(), ".") || name == "raw" || name == "AGENTS.md":
		if entry.IsDir() {
			return fs.SkipDir
		}
	case entry.Type()&fs.ModeSymlink != 0 && (markdown || path.Ext(name) == ""):
		err = errors.New("links are not followed in a wiki; put a copy there instead")
	case markdown && entry.Type().IsRegular():
		err = l.load(name, entry)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", filepath.Join(l.dir, name), err)
	}
	return nil
}

func (l *loader) load(name string, entry fs.DirEntry) error {
	info, err := entry.Info()
	if err != nil {
		return err
	}
	switch l.count, l.bytes = l.count+1, l.bytes+info.Size(); {
	case info.Size() > MaxFileBytes:
		return fmt.Errorf("a page may hold %d MiB at most; split it, or move it under raw/", MaxFileBytes>>20)
	case l.count > MaxFiles || l.bytes > MaxTotalBytes:
		return fmt.Errorf("a wiki may hold %d pages and %d MiB at most; move some under raw/", MaxFiles, MaxTotalBytes>>20)
	}
	data, err := fs.ReadFile(l.files, name)
	if err != nil {
		return err
	}
	text := lineEndings.Replace(strings.TrimPrefix(string(data), "\ufeff"))
	if strings.ContainsRune(text, 0) {
		return errors.New("it is not UTF-8 text; save it again as UTF-8")
	}
	_, _ = fmt.Fprintf(l.digest, "%s\x00%s\x00", name, text)
	l.passages = append(l.passages, split(name, strings.ToValidUTF8(text, "\uFFFD"))...)
	return nil
}
