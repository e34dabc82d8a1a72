// Package task shows a long job's output while it works.
package task

import (
	"context"
	"io"
	"strings"
	"sync"

	"fyne.io/fyne/v2"

	"cultivar/sandbox/excerpt"
	"cultivar/ui/style"
)

const keptBytes = 64 << 10

// Log is a view of the end of what a job has written.
type Log struct {
	View    *style.CodeView
	mu      sync.Mutex
	text    []byte
	publish func(string)
}

// NewLog returns an empty log.
func NewLog(do style.Dispatcher) *Log {
	l := &Log{View: style.NewCodeView()}
	l.View.Follow = true
	l.publish = style.Latest(do, func(text string) {
		var printed strings.Builder
		for line := range strings.Lines(text) {
			printed.WriteString(style.Printed(line) + "\n")
		}
		l.View.Update(style.Prose(printed.String()))
	})
	return l
}

// Write suits any goroutine.
func (l *Log) Write(data []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.text = append(l.text, data...)
	l.text = l.text[max(0, len(l.text)-keptBytes):]
	l.publish(string(l.text))
	return len(data), nil
}

// Job is work that writes of its progress, and sums up its result in a sentence.
type Job func(ctx context.Context, progress io.Writer) (string, error)

// Show runs a job behind a dialog that can cancel it. If it succeeds, the dialog
// closes and next is called or, if next is nil, it stays to show the result.
func Show(window fyne.Window, do style.Dispatcher, title string, job Job, next func()) {
	log, loader := NewLog(do), &style.Loader[string]{Do: do}
	body := style.Column(style.Margin, style.Callout(style.Running, "Working…"), style.Boxed(log.View, 220))
	dialog := style.ShowDialog(window, title, 680, body, style.Cancel)
	dialog.OnClosed = loader.Cancel
	loader.Load(func(ctx context.Context) (string, error) { return job(ctx, log) }, func(summary string, err error) {
		switch {
		case err != nil:
			body.Objects[0] = Failure(err)
		case next == nil:
			body.Objects[0] = style.Callout(style.Success, summary)
		default:
			dialog.Hide()
			next()
			return
		}
		dialog.SetChoices(style.Choice{Label: "Close"})
		dialog.Fit()
	})
}

// Failure shows the start of an error, whose details the log has shown.
func Failure(err error) fyne.CanvasObject {
	return style.Callout(style.Failure, excerpt.Start(style.Sentence(err), 600))
}
