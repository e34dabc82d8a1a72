package lab

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/sirupsen/logrus"

	"cultivar/agents/secret"
	"cultivar/core/project"
	"cultivar/core/store"
	"cultivar/sandbox"
)

// The sources of a Line.
const (
	FromEngine    = "engine"
	FromAgent     = "agent"
	FromEvaluator = "evaluator"
	FromShell     = "shell"
	FromPython    = "python"
)

const (
	sourceField     = "source"
	experimentField = "experiment"

	longestLine = 2000
	// A process may show this many lines a second. Its log file has them all.
	linesPerSecond = 200
)

// Line is one line for the console. What a process printed has the debug level.
type Line struct {
	Time       time.Time
	Level      logrus.Level
	Source     string
	Experiment string
	Text       string
}

// String is the line as a terminal shows it. Control characters in it stay text.
func (l Line) String() string {
	text := l.Text
	if l.Experiment != "" {
		text = l.Experiment + ": " + text
	}
	return l.Time.Format(time.TimeOnly) + " " + sandbox.Printable(text)
}

// LogFile is where a run's log is kept.
func LogFile(p *project.Project, run int) string {
	return p.StatePath("logs", fmt.Sprintf("run-%d.log", run))
}

func (l *Lab) openLog() error {
	path := LogFile(l.Project, l.run)
	if l.Scratch != "" {
		path = filepath.Join(l.Project.Path(l.Scratch), "log")
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	l.closeLater(file)
	l.log = logrus.New()
	l.log.SetOutput(file)
	l.log.SetFormatter(&logrus.TextFormatter{DisableColors: true, FullTimestamp: true})
	l.log.AddHook(consoleHook(l.console))
	return nil
}

// Logger writes to the run's log and the console.
func (l *Lab) Logger(source, experiment string) *logrus.Entry {
	fields := logrus.Fields{sourceField: source}
	if experiment != "" {
		fields[experimentField] = experiment
	}
	return l.log.WithFields(fields)
}

// consoleHook takes keys out of an entry, before it is written, and shows it.
type consoleHook func(Line)

func (consoleHook) Levels() []logrus.Level { return logrus.AllLevels }

func (show consoleHook) Fire(entry *logrus.Entry) error {
	entry.Message = secret.Redact(entry.Message)
	source, _ := entry.Data[sourceField].(string)
	experiment, _ := entry.Data[experimentField].(string)
	show(Line{entry.Time, entry.Level, source, experiment, entry.Message})
	return nil
}

func (l *Lab) show(source, experiment, text string) {
	l.console(Line{time.Now(), logrus.DebugLevel, source, experiment, secret.Redact(strings.ToValidUTF8(text, "\uFFFD"))})
}

// output returns a writer that shows what a process prints, line by line.
func (l *Lab) output(source, experiment string) io.WriteCloser {
	return &lineWriter{show: func(text string) { l.show(source, experiment, text) }}
}

type lineWriter struct {
	show func(string)

	mutex   sync.Mutex
	partial []byte
	second  int64
	shown   int // in that second
}

func (w *lineWriter) Write(data []byte) (int, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if now := time.Now().Unix(); now != w.second {
		w.second, w.shown = now, 0
	}
	for line := range bytes.Lines(data) {
		if w.shown > linesPerSecond {
			break
		}
		w.partial = append(w.partial, line[:min(len(line), longestLine-len(w.partial))]...)
		if line[len(line)-1] == '\n' {
			w.flush()
		}
	}
	return len(data), nil
}

func (w *lineWriter) flush() {
	if w.shown++; w.shown > linesPerSecond {
		w.show("… more lines than the console can show")
	} else if text := bytes.TrimRight(w.partial, "\r\n"); len(text) > 0 {
		w.show(string(text[bytes.LastIndexByte(text, '\r')+1:])) // the last state of a progress bar
	}
	w.partial = w.partial[:0]
}

// Close shows an unfinished last line.
func (w *lineWriter) Close() error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if len(w.partial) > 0 {
		w.flush()
	}
	return nil
}

// LogEnding writes how the run ended to the log file. The console has the status for that.
func (l *Lab) LogEnding(run store.Run) {
	l.log.ReplaceHooks(logrus.LevelHooks{})
	l.Logger(FromEngine, "").Infof("Run %d: %s. %s", run.ID, run.State, run.Message)
}
