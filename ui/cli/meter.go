package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"cultivar/core"
	"cultivar/core/report"
	"cultivar/core/store"
)

const (
	barWidth = 24
	// Without a terminal, progress is a plain line: soon after a new best, and now and then without.
	bestInterval  = time.Second
	plainInterval = 30 * time.Second
)

// meter shows a run's progress: on a terminal as a bar below the log.
type meter struct {
	out      io.Writer
	quiet    bool
	terminal bool

	bar     string // on the screen now
	shown   store.Run
	shownAt time.Time
}

func newMeter(out io.Writer, quiet bool) *meter {
	return &meter{out: out, quiet: quiet, terminal: isTerminal(out) && os.Getenv("TERM") != "dumb", shownAt: time.Now()}
}

func (m *meter) print(line string) {
	if !m.quiet {
		bar := m.bar
		m.clear()
		m.bar = bar
		fmt.Fprint(m.out, line, "\n", bar)
	}
}

func (m *meter) clear() {
	if m.bar != "" {
		fmt.Fprint(m.out, "\r\x1b[K")
		m.bar = ""
	}
}

func (m *meter) update(run store.Run) {
	waited := time.Since(m.shownAt)
	switch {
	case m.quiet:
	case m.terminal:
		fraction, _, _ := core.Remaining(run)
		filled := int(fraction * barWidth)
		bar := []rune(strings.Repeat("█", filled) + strings.Repeat("░", barWidth-filled) + " " + progress(run))
		if width, _, err := term.GetSize(int(m.out.(*os.File).Fd())); err == nil && width > 1 {
			bar = bar[:min(len(bar), width-1)]
		}
		m.bar = string(bar)
		fmt.Fprint(m.out, "\r", m.bar, "\x1b[K")
	case run.Best != m.shown.Best && waited > bestInterval, run.Evaluations != m.shown.Evaluations && waited > plainInterval:
		m.shown, m.shownAt = run, time.Now()
		m.print(time.Now().Format(time.TimeOnly) + " " + progress(run))
	}
}

func progress(run store.Run) string {
	parts := []string{fmt.Sprint(run.Evaluations, " evaluations")}
	if run.Budget.Evaluations > 0 {
		parts[0] = fmt.Sprintf("%d/%d evaluations", run.Evaluations, run.Budget.Evaluations)
	}
	if run.MaxCycles > 0 {
		parts = append(parts, fmt.Sprintf("cycle %d/%d", run.Cycles, run.MaxCycles))
	}
	if _, left, known := core.Remaining(run); run.State == store.Paused {
		parts = append(parts, "paused")
	} else if known {
		parts = append(parts, left.Round(time.Second).String()+" left")
	}
	if run.Best != 0 {
		parts = append(parts, "best "+report.Number(run.BestFitness))
	}
	if run.Calls > 0 {
		parts = append(parts, fmt.Sprint(run.Tokens, " tokens"))
	}
	return strings.Join(parts, " · ")
}
