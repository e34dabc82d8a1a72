package guard

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// Small files live in memory and in the journal, which spares the disk a file each.
	maxInlineFile   = 32 << 10
	maxInlineFolder = 128 << 10
	maxFileBytes    = 64 << 30
)

// OpenFile opens a regular file in a folder for reading. Unlike os.Open it follows
// no link below the folder and never waits on a pipe.
func OpenFile(folder, name string) (*os.File, error) {
	if !filepath.IsLocal(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	for parent := filepath.Dir(name); parent != "."; parent = filepath.Dir(parent) {
		if info, err := os.Lstat(filepath.Join(folder, parent)); err == nil && !info.IsDir() {
			return nil, &fs.PathError{Op: "open", Path: filepath.Join(folder, name), Err: unix.ENOTDIR}
		}
	}
	file, err := openUnfollowed(filepath.Join(folder, name))
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil, errors.Join(fmt.Errorf("%s is not a regular file", file.Name()), err, file.Close())
	}
	return file, nil
}

func openUnfollowed(path string) (*os.File, error) {
	return open(path, unix.O_RDONLY|unix.O_NONBLOCK, 0)
}

// create makes a new file, never writing through a link of either kind.
func create(path string, perm uint32) (*os.File, error) {
	return open(path, unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL, perm)
}

func open(path string, flags int, perm uint32) (*os.File, error) {
	return os.OpenFile(path, flags|unix.O_NOFOLLOW|unix.O_NONBLOCK, fs.FileMode(perm))
}

// read sets the digest of a file's entry, and its data if it is small.
func (e *entry) read(path string) error {
	if e.Digest != "" {
		return nil
	}
	if e.Stamp.Size > maxFileBytes {
		return fmt.Errorf("%s is larger than the limit of %d GiB for a guarded file; list it in candidate.shared", path, maxFileBytes>>30)
	}
	e.settled = time.Since(time.Unix(0, e.Stamp.Changed)) > clockStep(e.Stamp.Changed)
	file, err := openUnfollowed(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if e.Stamp.Size > maxInlineFile {
		e.Digest, err = digestOf(file)
		return err
	}
	data := make([]byte, e.Stamp.Size)
	if _, err := io.ReadFull(file, data); err != nil {
		return fmt.Errorf("read %s: %w", path, err)
	}
	e.Digest, e.Data, e.Inline = Digest(data), data, true
	return nil
}

// clockStep bounds how coarse a file system's clock is, judging by one of its readings.
func clockStep(nanoseconds int64) time.Duration {
	if nanoseconds%int64(10*time.Millisecond) == 0 {
		return 3 * time.Second
	}
	return 25 * time.Millisecond
}

// Digest names contents as the vault does.
func Digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

var buffers = sync.Pool{New: func() any { return new([256 << 10]byte) }}

func digestOf(file *os.File) (string, error) {
	buffer := buffers.Get().(*[256 << 10]byte)
	defer buffers.Put(buffer)
	hash := sha256.New()
	_, err := io.CopyBuffer(hash, struct{ io.Reader }{file}, buffer[:]) // hides WriteTo, which ignores the buffer
	return hex.EncodeToString(hash.Sum(nil)), err
}

func checkDigest(path, want string) error {
	file, err := openUnfollowed(path)
	if err != nil {
		return err
	}
	defer file.Close()
	got, err := digestOf(file)
	if err == nil && got != want {
		return fmt.Errorf("the stored copy %s is damaged", path)
	}
	return err
}

func copyFile(from, to string) error {
	source, err := openUnfollowed(from)
	if err != nil {
		return err
	}
	defer source.Close()
	return duplicate(source, to)
}

// copyBytes uses copy_file_range on Linux, which shares blocks where the file system can.
func copyBytes(source io.Reader, to string) error {
	target, err := create(to, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}

// stampFile gives a new file the permissions and time of its entry.
func stampFile(path string, e *entry) error {
	if err := unix.Chmod(path, e.Perm); err != nil {
		return &fs.PathError{Op: "chmod", Path: path, Err: err}
	}
	return os.Chtimes(path, time.Time{}, time.Unix(0, e.Stamp.Modified))
}

func syncPath(path string) error {
	file, err := openUnfollowed(path)
	if err != nil {
		return err
	}
	return errors.Join(unix.Fsync(int(file.Fd())), file.Close())
}
