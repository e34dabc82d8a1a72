package sandbox

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
)

// LogLimit is the usual cap on a log file, in bytes.
const LogLimit = 8 << 20

// maxTail bounds the memory that a Log holds.
const maxTail = 256 << 10

// Log streams output to a file up to a limit. Past it the middle is dropped, so
// the file keeps the head and the tail. Several goroutines may write at once.
type Log struct {
	mu       sync.Mutex
	file     *os.File
	headSize int64
	tailSize int
	total    int64
	tail     []byte
	err      error
}

// CreateLog replaces whatever is at path with a new log of about limit bytes at
// most. With an empty path there is no file, and only the tail is kept.
func CreateLog(path string, limit int64) (*Log, error) {
	tailSize := min(limit/2, maxTail)
	log := &Log{headSize: limit - tailSize, tailSize: int(tailSize)}
	if path == "" {
		return log, nil
	}
	var err error
	log.file, err = CreateFile(path)
	return log, err
}

// CreateFile makes a new file in a folder that confined code could write. It
// removes a link or anything else planted at that name and never writes through it.
func CreateFile(path string) (*os.File, error) {
	const flags = os.O_WRONLY | os.O_CREATE | os.O_EXCL
	file, err := os.OpenFile(path, flags, 0o666)
	if !errors.Is(err, os.ErrExist) {
		return file, err
	}
	if err := os.RemoveAll(path); err != nil {
		return nil, err
	}
	return os.OpenFile(path, flags, 0o666)
}

// Write never fails, so a full disk does not break the process's pipe. Close reports it.
func (l *Log) Write(data []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if room := l.headSize - l.total; room > 0 {
		l.store(data[:min(int64(len(data)), room)])
	}
	l.total += int64(len(data))
	l.tail = append(l.tail, last(data, l.tailSize)...)
	if len(l.tail) > 2*l.tailSize {
		l.tail = append(l.tail[:0], last(l.tail, l.tailSize)...)
	}
	return len(data), nil
}

// Tail returns at most the last n bytes written, as valid text. A Log remembers
// half its limit, up to 256 KiB.
func (l *Log) Tail(n int) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return strings.ToValidUTF8(string(last(l.tail, min(n, l.tailSize))), "")
}

// Close completes the file and returns the first error in writing it.
func (l *Log) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.file == nil {
		return l.err
	}
	if pending := l.total - l.headSize; pending > 0 {
		kept := min(pending, int64(l.tailSize))
		if pending > kept {
			l.store(fmt.Appendf(nil, "\n[%d bytes of output left out]\n", pending-kept))
		}
		l.store(last(l.tail, int(kept)))
	}
	l.err = errors.Join(l.err, l.file.Close())
	l.file = nil
	return l.err
}

func (l *Log) store(data []byte) {
	if l.file != nil && l.err == nil {
		_, l.err = l.file.Write(data)
	}
}

func last(data []byte, n int) []byte { return data[max(0, len(data)-n):] }
