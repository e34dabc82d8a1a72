package folder

import (
	"bufio"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
)

const (
	// longestLine is where a longer line is broken, so that any page is quick to read.
	longestLine = 4096
	pageLines   = 128
)

// Lines reads any line of a text file without holding the file in memory. It is
// used from one goroutine, except that Grow may be called from another.
type Lines struct {
	folder  Folder
	name    string
	info    fs.FileInfo
	starts  []int64 // of every page
	count   int
	longest int
	pages   map[int][]string
}

// Lines returns an index of a file that is empty until it Grows.
func (f Folder) Lines(name string) *Lines { return &Lines{folder: f, name: name} }

// Grow returns an index of the file as it is now. If the file was only added to,
// only the addition is read.
func (l *Lines) Grow(ctx context.Context) (*Lines, error) {
	file, err := l.folder.Open(l.name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	next := &Lines{folder: l.folder, name: l.name, pages: map[int][]string{}}
	if next.info, err = file.Stat(); err != nil {
		return nil, err
	}
	var offset int64
	if last := len(l.starts) - 1; last >= 0 && os.SameFile(l.info, next.info) && next.info.Size() > l.info.Size() {
		offset, next.starts, next.count, next.longest = l.starts[last], slices.Clone(l.starts[:last]), last*pageLines, l.longest
	}
	err = eachLine(file, offset, next.info.Size(), func(line []byte) bool {
		if next.count%pageLines == 0 {
			next.starts = append(next.starts, offset)
		}
		next.count++
		next.longest = max(next.longest, len(line))
		offset += int64(len(line))
		return next.count%pageLines != 0 || ctx.Err() == nil
	})
	return next, errors.Join(err, ctx.Err())
}

func eachLine(file io.ReaderAt, from, to int64, visit func([]byte) (more bool)) error {
	reader := bufio.NewReaderSize(io.NewSectionReader(file, from, to-from), longestLine)
	for {
		line, err := reader.ReadSlice('\n')
		if len(line) > 0 && !visit(line) || errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
}

// Len is the number of lines.
func (l *Lines) Len() int { return l.count }

// Columns is the length of the longest line, in bytes.
func (l *Lines) Columns() int { return l.longest }

// Text returns a line, or "" if the file no longer has it.
func (l *Lines) Text(i int) string {
	page, ok := l.pages[i/pageLines]
	if !ok {
		if len(l.pages) > 8 {
			clear(l.pages)
		}
		page = l.readPage(i / pageLines)
		l.pages[i/pageLines] = page
	}
	if i%pageLines >= len(page) {
		return ""
	}
	return page[i%pageLines]
}

func (l *Lines) readPage(number int) (page []string) {
	file, err := l.folder.Open(l.name)
	if err != nil {
		return nil
	}
	defer file.Close()
	_ = eachLine(file, l.starts[number], l.info.Size(), func(line []byte) bool { // what cannot be read stays blank
		page = append(page, strings.TrimRight(string(line), "\r\n"))
		return len(page) < pageLines
	})
	return page
}
