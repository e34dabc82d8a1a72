package guard

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"golang.org/x/sys/unix"
)

// Original is a folder as it was when pinned, which its copies can be held to.
// It lasts until its vault closes.
type Original struct {
	vault  *Vault
	folder string
	layout Layout
	tree   tree
}

// Pin stores the contents of a folder, less what the layout links or leaves out.
func (v *Vault) Pin(folder string, layout Layout) (*Original, error) {
	i, err := v.checkOut(folder)
	if err != nil {
		return nil, err
	}
	defer v.checkIn(i)
	found, err := v.scan(&index{folder: i.folder}, false, layout.skips)
	if err != nil {
		return nil, err
	}
	return &Original{v, i.folder, layout, found}, v.held.hold(i.folder, found, map[string]bool{})
}

// Digest identifies the names and contents of the original's files, less those that skip reports.
func (o *Original) Digest(skip func(name string) bool) string {
	var listing []byte
	for _, name := range o.tree.paths() {
		if !skip(name) {
			listing = fmt.Appendf(listing, "%q %s\n", name, o.tree[name].Digest)
		}
	}
	return Digest(listing)
}

// Conform undoes the differences between a copy and the original that the judge does
// not allow. It passes over the paths that skip reports.
func (o *Original) Conform(folder string, skip func(name string) bool, judge func(Change) Verdict) (Report, error) {
	i, err := o.vault.checkOut(folder)
	if err != nil {
		return Report{}, err
	}
	defer o.vault.checkIn(i)
	have, err := o.vault.scan(i, true, skip)
	if err != nil {
		return Report{}, err
	}
	want := o.layout.placed(o.tree, o.folder, i.folder)
	for name := range want {
		if skip(name) {
			delete(want, name)
		}
	}
	want["."] = have["."]
	return (&repair{root: i.folder, want: want, have: have, from: o.vault.held.store, kept: o.vault.kept}).run(judge)
}

// File is a regular file in a folder.
type File struct {
	Path       string // relative to the folder
	Size       int64
	Executable bool
}

// List returns the regular files that a clone of the folder would copy, sorted.
func List(folder string, layout Layout) ([]File, error) {
	folder, err := resolve(folder)
	if err != nil {
		return nil, err
	}
	found, err := scanner{root: folder, skip: layout.skips}.scan()
	var files []File
	for _, name := range found.paths() {
		if e := found[name]; e.isFile() {
			files = append(files, File{name, e.Stamp.Size, e.Perm&unix.S_IXUSR != 0})
		}
	}
	return files, err
}

// Keep stores contents for good, and returns their digest.
func (v *Vault) Keep(data []byte) (string, error) {
	e := &entry{Digest: Digest(data), Data: data, Inline: true, Stamp: stamp{Size: int64(len(data))}}
	return e.Digest, v.kept.put("", e, true)
}

var digestSyntax = regexp.MustCompile(`^[0-9a-f]{64}$`)

// Contents returns what Keep stored, or a revert saved, under a digest.
func (v *Vault) Contents(digest string) ([]byte, error) {
	if !digestSyntax.MatchString(digest) {
		return nil, fmt.Errorf("%q is not a digest", digest)
	}
	data, err := os.ReadFile(v.kept.path(digest))
	if err == nil && Digest(data) != digest {
		return nil, fmt.Errorf("the stored copy %s is damaged", v.kept.path(digest))
	}
	return data, err
}

// Content is what a file holds.
type Content struct {
	Data       []byte
	Executable bool
}

// WriteFile replaces a file in a folder, making the folders between. It follows no link.
func WriteFile(folder, name string, content Content) error {
	if !filepath.IsLocal(name) {
		return fmt.Errorf("%q is outside %s", name, folder)
	}
	if err := makeFolders(folder, filepath.Dir(name)); err != nil {
		return err
	}
	full, perm := filepath.Join(folder, name), uint32(0o644)
	if content.Executable {
		perm |= executeBits
	}
	if err := os.RemoveAll(full); err != nil {
		return err
	}
	file, err := create(full, perm)
	if err != nil {
		return err
	}
	_, err = file.Write(content.Data)
	return errors.Join(err, file.Close())
}

func makeFolders(folder, name string) error {
	if name == "." {
		return nil
	}
	if err := makeFolders(folder, filepath.Dir(name)); err != nil {
		return err
	}
	if info, err := os.Lstat(filepath.Join(folder, name)); err == nil && info.IsDir() {
		return nil
	}
	return os.Mkdir(filepath.Join(folder, name), 0o755)
}
