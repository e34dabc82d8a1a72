package cluster

import (
	"archive/tar"
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"
)

const (
	// nodeVariable holds a ticket's folder, or ping, when this program is started as a job.
	nodeVariable = "CULTIVAR_NODE"
	ping         = "ping"
	// protocol changes whenever tickets or outcomes do.
	protocol = "cultivar node 2\n"

	filesPrefix = "files/"
	// maxReturned bounds the bytes that come back from one job.
	maxReturned = 4 << 30
)

// Work does a task on a node, given the project's folder there and the copy of
// the task's folder, and returns the answer.
type Work func(ticket []byte, root, dir string) ([]byte, error)

// Serve returns at once unless this program was started as a job. Then it does
// the task and exits. Call it from an init function.
func Serve(work Work) {
	folder := os.Getenv(nodeVariable)
	if folder == "" {
		return
	}
	if folder == ping {
		fmt.Print(protocol)
	} else if err := errors.Join(os.Unsetenv(nodeVariable), serve(folder, work)); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

func serve(folder string, work Work) error {
	// Holding the folder keeps a cancelled job from answering for its successor.
	tickets, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer tickets.Close()
	ticket, err := tickets.ReadFile(ticketFile)
	if err != nil {
		return err
	}
	root := filepath.Join(folder, "../../..")
	dir := filepath.Join(root, workCopy(filepath.Base(folder)))
	before := regularFiles(dir)
	answer, err := work(ticket, root, dir)
	if err != nil {
		return err
	}
	const unfinished = outcomeFile + ".part"
	file, err := tickets.Create(unfinished)
	if err != nil {
		return err
	}
	if err := errors.Join(writeOutcome(file, dir, before, answer), file.Sync(), file.Close()); err != nil {
		return err
	}
	return tickets.Rename(unfinished, outcomeFile)
}

// version tells whether a file was written.
type version struct {
	size     int64
	modified time.Time
}

// regularFiles passes over what cannot be read, which is the candidate's doing.
func regularFiles(dir string) map[string]version {
	files := map[string]version{}
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return fs.SkipDir
		}
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && info.Mode()&0o400 != 0 {
			files[name] = version{info.Size(), info.ModTime()}
		}
		return nil
	})
	return files
}

func writeOutcome(file *os.File, dir string, before map[string]version, answer []byte) error {
	buffer := bufio.NewWriter(file)
	archive := tar.NewWriter(buffer)
	after, room := regularFiles(dir), int64(maxReturned)
	smallestFirst := func(a, b string) int { return cmp.Compare(after[a].size, after[b].size) }
	for _, name := range slices.SortedFunc(maps.Keys(after), smallestFirst) {
		if after[name] == before[name] {
			continue
		}
		if room -= after[name].size; room < 0 {
			fmt.Printf("%s was not brought back: a job may return at most %d GiB.\n", name, maxReturned>>30)
		} else if err := addFile(archive, dir, name, filesPrefix+name); err != nil {
			return err
		}
	}
	return errors.Join(addData(archive, "answer", answer), archive.Close(), buffer.Flush())
}
