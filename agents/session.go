package agents

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/goccy/go-json"

	"cultivar/agents/home"
	"cultivar/sandbox"
)

// conversationID is strict, since an id goes into paths and command lines.
var conversationID = regexp.MustCompile(`^\w[\w-]{7,79}$`)

// session is one run of a program.
type session struct {
	*call
	program *program
	home    *home.Home
	dir     string // Dir without links, as the program sees it
	key     string
	resumes *Conversation // nil for a new one

	started time.Time
	stop    context.CancelFunc

	reading  sync.Mutex // held while a line is read; guards the rest
	id       string
	answer   strings.Builder
	working  bool   // the last thing that it did was to use a tool, so it will ask again
	finished bool   // the program has said that it is done
	failure  *Error // the latest that it reported
	status   int    // the HTTP status of that failure, if its log gave one
	// Usage is known from its events, from its transcript, and from its closing total.
	streamed, logged tally
	total            Usage
	cost             float64
	before           claudeTotals
	followed         followedFile
}

// command returns a confined process that uses the private home.
func (s *session) command(args ...string) sandbox.Command {
	command := s.call.command(args...)
	// MCP servers are often started through npx or uvx, which must be able to fill a cache.
	command.Env = append(command.Env, "PWD="+s.dir, "NO_COLOR=1", "npm_config_cache="+s.home.Path("npm"), "UV_CACHE_DIR="+s.home.Path("uv"))
	_, provider := s.program.provider(s)
	command.Env = slices.Concat(command.Env, s.program.environment(s), provider)
	command.Policy.NoNetwork = false // the model is beyond it
	command.Policy.MemoryMB = 0      // the cap is sized for evaluations
	command.Policy.Cache, command.Policy.SecretTemp = s.home.Dir, true
	command.Policy.Writable = append(command.Policy.Writable, s.home.Dir)
	command.Policy.Hidden = slices.Concat(command.Policy.Hidden, s.userLogins(), []string{filepath.Dir(s.home.Dir)})
	return command
}

func (s *session) run(ctx context.Context, args []string, prompt string) error {
	running, stop := context.WithCancel(ctx)
	defer stop()
	s.started, s.stop = time.Now().Truncate(time.Millisecond), stop
	var stderr capture
	events := s.lines(s.program.readEvent, s.keepRaw)
	log := s.lines(s.program.readLog, stderr.add)
	command := s.command(args...)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(prompt), events, log

	stopFollowing := s.followTranscript()
	exit, err := sandbox.Run(running, command)
	events.flush()
	log.flush()
	stopFollowing()

	switch {
	case s.finished && s.failure == nil:
		return nil // even if it was killed on its way out
	case ctx.Err() != nil:
		return ctx.Err()
	case s.failure != nil && s.status != 0:
		return s.classify(s.status, s.failure.Message)
	case s.failure != nil:
		return s.failure
	case err != nil:
		return s.startFailure(err)
	}
	return s.exitFailure(exit, stderr.String())
}

func (s *session) startFailure(err error) *Error {
	if errors.Is(err, exec.ErrNotFound) {
		return fatal(`install it with "`+s.backend.Install+`", or choose another back end`, "%s is not installed", s.backend.Title)
	}
	return fatal("", "cannot start %s: %v", s.backend.Title, err)
}

func (s *session) exitFailure(exit sandbox.Exit, stderr string) *Error {
	failure := s.classifyExit(s.backend.Title, exit, stderr)
	_, hasStarted := s.agent.started.Load(s.backend.Name)
	if failure.Kind == Failed && !hasStarted && s.resumes == nil && exit.Signal == "" {
		failure.Kind = Fatal // it has never got as far as a prompt
		failure.Remedy = `check that "` + s.backend.Name + `" works in a terminal, and update it with "` + s.backend.Install + `"`
	}
	return failure
}

func (s *session) classifyExit(name string, exit sandbox.Exit, stderr string) *Error {
	reason := cmp.Or(strings.TrimSpace(sandbox.WithoutColour(stderr)), "it gave no answer and no reason")
	return s.classify(0, fmt.Sprintf("%s %v: %s", name, exit, reason))
}

// output runs a helping command of the program and returns what it printed. That
// goes to a file, since the programs may exit before a pipe has taken all of it.
func (s *session) output(ctx context.Context, command sandbox.Command) ([]byte, error) {
	stdout, err := os.CreateTemp(s.home.Dir, "output-")
	if err != nil {
		return nil, err
	}
	defer os.Remove(stdout.Name())
	defer stdout.Close()
	var stderr capture
	command.Stdout, command.Stderr = stdout, &stderr
	exit, err := sandbox.Run(ctx, command)
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err != nil:
		return nil, s.startFailure(err)
	case !exit.OK():
		return nil, s.classifyExit(strings.Join(command.Args[:2], " "), exit, stderr.String())
	}
	return s.home.Read(filepath.Base(stdout.Name()), 0)
}

// programOutput is output for a call that has no session.
func (c *call) programOutput(ctx context.Context, args ...string) ([]byte, error) {
	if err := c.ensureDir(); err != nil {
		return nil, err
	}
	s, err := c.openSession(ctx, c.homeName())
	if err != nil {
		return nil, err
	}
	defer s.close(ctx)
	return s.output(ctx, s.command(args...))
}

// lineWriter cuts a stream into lines, and drops any that is too long to be an event.
type lineWriter struct {
	take    func(line []byte)
	keep    func(data []byte)
	partial []byte
}

func (s *session) lines(read func(*session, []byte), keep func([]byte)) *lineWriter {
	return &lineWriter{keep: keep, take: func(line []byte) {
		if read != nil {
			s.reading.Lock()
			defer s.reading.Unlock()
			read(s, line)
			s.report()
		}
	}}
}

func (w *lineWriter) Write(data []byte) (int, error) {
	w.keep(data)
	for piece := range bytes.Lines(data) {
		if len(w.partial) <= maxAnswerBytes {
			w.partial = append(w.partial, piece...)
		}
		if piece[len(piece)-1] == '\n' {
			w.flush()
		}
	}
	return len(data), nil
}

func (w *lineWriter) flush() {
	if len(w.partial) > 0 && len(w.partial) <= maxAnswerBytes {
		w.take(w.partial)
	}
	w.partial = w.partial[:0]
}

// decodeLine returns the zero value for a line that is not the expected JSON.
func decodeLine[T any](line []byte) (event T) {
	if json.Unmarshal(line, &event) != nil {
		return *new(T)
	}
	return event
}

// The methods below are what a program's events turn into.

func (s *session) identify(id string) {
	if s.id == "" && conversationID.MatchString(id) {
		s.id = id
		s.agent.started.Store(s.backend.Name, true)
	}
}

func (s *session) say(text string) {
	if s.answer.Len()+len(text) > maxAnswerBytes {
		s.abort(errTooLong)
		return
	}
	s.working = false
	s.answer.WriteString(text)
	s.stream(text)
}

// useTool also forgets what was said so far: the answer is what follows the last tool.
func (s *session) useTool(name string, arguments []byte) {
	s.working = true
	s.answer.Reset()
	s.emit(EventTool, name+" "+string(arguments))
}

// giveUpIfUnavailable ends a program that would retry out of sight, using up the timeout.
func (s *session) giveUpIfUnavailable(failure *Error) {
	if failure.Kind == Unavailable {
		s.failure = failure
		s.stop()
	}
}
