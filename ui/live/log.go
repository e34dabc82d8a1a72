package live

import (
	"bytes"
	"io"
	"os"
	"regexp"
	"strconv"
	"time"

	"github.com/sirupsen/logrus"

	"cultivar/core"
)

// tailBytes is the most of a log that is read at once. What lies before it is passed over.
const tailBytes = 256 << 10

// logTail reads what is added to a run's log file.
type logTail struct {
	file   string
	offset int64
}

// next returns the whole lines that have come since it was last called.
func (t *logTail) next(file string) (lines []core.Line) {
	log, err := os.Open(file)
	if err != nil {
		return nil // the run has not begun its log
	}
	defer log.Close()
	size, _ := log.Seek(0, io.SeekEnd)
	if file != t.file || size < t.offset {
		t.file, t.offset = file, 0
	}
	t.offset = max(t.offset, size-tailBytes)
	text, _ := io.ReadAll(io.NewSectionReader(log, t.offset, size-t.offset)) // the rest is read next time
	text = text[:bytes.LastIndexByte(text, '\n')+1]
	t.offset += int64(len(text))
	for entry := range bytes.Lines(text) {
		if line, ok := parseLine(string(entry)); ok {
			lines = append(lines, line)
		}
	}
	return lines
}

var logField = regexp.MustCompile(`(\w+)=("(?:[^"\\]|\\.)*"|\S*)`)

func parseLine(entry string) (core.Line, bool) {
	fields := map[string]string{}
	for _, match := range logField.FindAllStringSubmatch(entry, -1) {
		fields[match[1]] = match[2]
		if text, err := strconv.Unquote(match[2]); err == nil {
			fields[match[1]] = text
		}
	}
	at, err := time.Parse(time.RFC3339, fields["time"])
	level, _ := logrus.ParseLevel(fields["level"]) // a line with a time has one
	return core.Line{Time: at.Local(), Level: level, Source: fields["source"], Experiment: fields["experiment"], Text: fields["msg"]}, err == nil
}
