package console

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sirupsen/logrus"

	"cultivar/core"
	"cultivar/ui/style"
)

// The console remembers between kept and twice as many lines, each of at most longestLine bytes.
const (
	kept        = 10_000
	longestLine = 1000
	// drawDelay gathers lines that come fast into one drawing.
	drawDelay = 120 * time.Millisecond
)

// log collects lines from any goroutine. Its slice is only appended to or
// replaced, so a snapshot of it needs no copy.
type log struct {
	mu      sync.Mutex
	lines   []core.Line
	pending bool
	publish func([]core.Line)
}

func (l *log) add(line core.Line) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for text := range strings.Lines(line.Text) {
		line.Text = strings.Clone(text[:min(len(text), longestLine)])
		l.lines = append(l.lines, line)
	}
	if len(l.lines) > 2*kept {
		l.lines = slices.Clone(l.lines[len(l.lines)-kept:])
	}
	if !l.pending {
		l.pending = true
		time.AfterFunc(drawDelay, l.flush)
	}
}

func (l *log) flush() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.pending = false
	l.publish(l.lines)
}

func (l *log) clear() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lines = nil
	l.publish(nil)
}

// filter is what the user asked to see. Empty fields match everything.
type filter struct {
	sources          []string
	experiment, text string
}

func (f filter) apply(lines []core.Line) (shown document) {
	text := strings.ToLower(f.text)
	for i := range lines {
		line := &lines[i]
		if (f.sources == nil || slices.Contains(f.sources, line.Source)) && (f.experiment == "" || f.experiment == line.Experiment) &&
			(text == "" || strings.Contains(strings.ToLower(line.Text), text)) {
			shown.lines = append(shown.lines, line)
			shown.columns = max(shown.columns, len(line.Experiment)+len(line.Text))
		}
	}
	return shown
}

type document struct {
	lines   []*core.Line
	columns int
}

const sourceWidth = len("evaluator  ")

var sourceInks = map[string]style.ColorName{
	"agent": style.Series(3), "evaluator": style.Series(1), "shell": style.Series(2), "python": style.Series(2),
}

func (d document) Len() int     { return len(d.lines) }
func (d document) Columns() int { return d.columns + len(time.TimeOnly) + sourceWidth + 4 }

func (d document) Line(i int) style.Line {
	line := d.lines[i]
	spans := []style.Span{
		{Text: line.Time.Format(time.TimeOnly) + "  ", Ink: style.Faint},
		{Text: fmt.Sprintf("%-*s", sourceWidth, line.Source), Ink: cmp.Or(sourceInks[line.Source], style.Muted)},
	}
	if line.Experiment != "" {
		spans = append(spans, style.Span{Text: line.Experiment + "  ", Ink: style.Muted})
	}
	return style.Line{Spans: append(spans, style.Span{Text: style.Printed(line.Text), Ink: inkOf(line, style.Foreground)})}
}

func inkOf(line *core.Line, usual style.ColorName) style.ColorName {
	switch {
	case line.Level <= logrus.ErrorLevel:
		return style.Failure
	case line.Level == logrus.WarnLevel:
		return style.Warning
	}
	return usual
}
