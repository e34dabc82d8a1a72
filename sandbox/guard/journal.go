package guard

import (
	"bufio"
	"crypto/rand"
	"encoding/gob" // unlike JSON, it keeps file names that are not UTF-8
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const journalSuffix = ".journal"

// journal is all that is needed to end a watch in another process.
type journal struct {
	Folder     string // relative to the vault, since a project may be moved or copied
	Rules      Rules
	Before     tree
	ParentPerm uint32 // 0 unless the parent was locked
}

func (w *Watch) writeJournal() (err error) {
	if w.Folder, err = filepath.Rel(w.vault.dir, w.index.folder); err != nil {
		return err
	}
	if w.sheet, err = w.vault.blankSheet(); err != nil {
		return err
	}
	w.file = w.sheet.Name()
	buffered := bufio.NewWriter(io.NewOffsetWriter(w.sheet, 0))
	return errors.Join(gob.NewEncoder(buffered).Encode(w.journal), buffered.Flush())
}

// blankSheet returns an empty journal file. They are used again, because making
// and deleting a file can cost more than all the rest of a watch.
func (v *Vault) blankSheet() (*os.File, error) {
	select {
	case sheet := <-v.sheets:
		return sheet, nil
	default:
		return create(filepath.Join(v.private, rand.Text()+journalSuffix), 0o600)
	}
}

// dropJournal leaves nothing for Recover, unless the watch has given up its file's name.
func (w *Watch) dropJournal() error {
	if w.sheet != nil && w.file != "" && w.sheet.Truncate(0) == nil {
		select {
		case w.vault.sheets <- w.sheet:
			return nil
		default:
		}
	}
	if w.sheet != nil {
		_ = w.sheet.Close() // every write to it has been checked
	}
	if w.file == "" {
		return nil
	}
	return os.Remove(w.file)
}

// Recovery is the rollback of one interrupted watch.
type Recovery struct {
	Folder   string
	Reverted []Change
}

// Recover rolls back the folders whose watch a crash interrupted. Watches of vaults
// that are still open, in any process, are left alone, and so is the work in folders
// whose Commit had been recorded.
func (v *Vault) Recover(recorded ...string) ([]Recovery, error) {
	var recovered []Recovery
	var problems []error
	for _, private := range list(filepath.Dir(v.private), "") {
		lock := lockOf(private)
		if free, _ := lock.TryLock(); !free {
			continue
		}
		for _, file := range list(private, journalSuffix) {
			recovery, err := v.recoverWatch(file, recorded)
			if problems = append(problems, err); len(recovery.Reverted) > 0 {
				recovered = append(recovered, recovery)
			}
		}
		problems = append(problems, removeIfDone(private), lock.Unlock())
	}
	return recovered, errors.Join(problems...)
}

func (v *Vault) recoverWatch(file string, recorded []string) (Recovery, error) {
	w := &Watch{vault: v, file: file, from: heldIn(filepath.Dir(file))}
	source, err := os.Open(file)
	if err != nil {
		return Recovery{}, err
	}
	defer source.Close()
	if gob.NewDecoder(source).Decode(&w.journal) != nil {
		return Recovery{}, os.Remove(file) // blank or cut short, so no process was at work
	}
	folder := filepath.Join(v.dir, w.Folder)
	if _, err := os.Lstat(folder); errors.Is(err, fs.ErrNotExist) {
		if w.ParentPerm != 0 {
			_ = unlockParent(folder, w.ParentPerm) // it may be gone as well
		}
		return Recovery{}, os.Remove(file)
	}
	w.index = &index{folder: folder}
	end := w.Rollback
	if slices.Contains(recorded, folder) {
		end = w.Finish
	}
	result, err := end()
	if err != nil { // reported once, or it would stop every later run
		err = errors.Join(err, os.Remove(file))
	}
	return Recovery{folder, result.Reverted}, err
}

func removeIfDone(private string) error {
	if len(list(private, journalSuffix)) > 0 {
		return nil
	}
	return os.RemoveAll(private)
}

// list returns the paths in a folder that end in suffix; none if it cannot be read.
func list(folder, suffix string) (paths []string) {
	files, _ := os.ReadDir(folder)
	for _, file := range files {
		if strings.HasSuffix(file.Name(), suffix) {
			paths = append(paths, filepath.Join(folder, file.Name()))
		}
	}
	return paths
}
