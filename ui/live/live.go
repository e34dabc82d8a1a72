// Package live keeps the window up to date: it owns a project's engine, reads its
// record and config off the UI goroutine, and publishes immutable states.
package live

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"cultivar/core"
	"cultivar/core/folder"
	"cultivar/core/lab"
	"cultivar/core/nodes"
	"cultivar/core/project"
	"cultivar/core/store"
)

// How often the record is read while another process's run goes, and otherwise.
// This window's own engine says when there is news.
const (
	livePoll = 200 * time.Millisecond
	idlePoll = time.Second
)

// State is a project at one moment.
type State struct {
	// Project is the last valid config. ConfigErr says why the file no longer is one.
	Project   *project.Project
	ConfigErr error
	// Status is from this window's engine.
	Status core.Status
	Runs   []store.Run
	// Latest is the run that Run, Pause and Stop concern. Its ID is 0 if there is none.
	Latest store.Run
	// Foreign is true while another process controls Latest.
	Foreign bool
	// Shown is the run asked for with Show, or nil.
	Shown     *store.Snapshot
	RecordErr error
}

// Controlling reports whether this window's engine has a run going or paused.
func (s *State) Controlling() bool { return s.Status.Run.State.Live() }

// Going reports whether that run is at work, as a paused one is until its work in flight has ended.
func (s *State) Going() bool {
	return s.Status.Run.State == store.Running || s.Status.Run.State == store.Paused && s.Status.Working > 0
}

// Questions are those that Latest waits on. Of another process's, only the oldest is known.
func (s *State) Questions() []core.Question {
	if text, asks := strings.CutPrefix(s.Latest.Message, nodes.AwaitsApproval); asks && s.Foreign {
		return []core.Question{{Text: text}}
	}
	return s.Status.Questions
}

// Session is one open project. Its methods suit any goroutine.
type Session struct {
	engine  *core.Engine
	publish func(State)
	print   func(core.Line)
	wanted  atomic.Int64
	sending atomic.Int64
	going   atomic.Bool
	// heard is true from when this window's engine is given work until another process runs.
	heard   atomic.Bool
	wake    chan struct{}
	workers sync.WaitGroup

	// The rest belongs to the goroutine that follows.
	state  State
	config fs.FileInfo
	reader *store.Reader
	feed   *store.Feed
	fed    int
	log    logTail
}

// Open starts following a project. publish and print are called from other goroutines, and must not block.
func Open(p *project.Project, publish func(State), print func(core.Line)) *Session {
	s := &Session{engine: core.NewEngine(nil), publish: publish, print: print, wake: make(chan struct{}, 1), state: State{Project: p}}
	s.workers.Go(s.follow)
	s.workers.Go(func() {
		for line := range s.engine.Lines() {
			print(line)
		}
	})
	return s
}

// Send carries out a command, and blocks until it is done.
func (s *Session) Send(command core.Command) error {
	if _, starts := command.(core.Start); starts {
		s.sending.Add(1)
		defer s.sending.Add(-1)
	}
	s.heard.Store(true)
	defer s.Refresh()
	return s.engine.Send(command)
}

// Show chooses the run in State.Shown. 0 is whichever is the latest.
func (s *Session) Show(run int) {
	s.wanted.Store(int64(run))
	s.Refresh()
}

// Refresh reads the record and the config again soon.
func (s *Session) Refresh() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// Wait returns once the engine has no run that is going, or ctx ends.
func (s *Session) Wait(ctx context.Context) {
	for s.going.Load() && ctx.Err() == nil {
		time.Sleep(livePoll)
	}
}

// Close stops any run, and waits until nothing more is published.
func (s *Session) Close() {
	s.engine.Close()
	s.workers.Wait()
}

func (s *Session) follow() {
	defer s.closeRecord()
	indexErr := core.Index(s.state.Project)
	for news := true; ; {
		before := s.state
		s.going.Store(s.state.Going())
		s.readConfig()
		s.state.RecordErr = errors.Join(s.readRecord(), indexErr)
		if news || !same(&before, &s.state) {
			s.publish(s.state)
		}
		pause := idlePoll
		if s.state.Foreign {
			pause = livePoll
		}
		select {
		case s.state.Status, news = <-s.engine.Statuses():
			if !news {
				return
			}
		case <-s.wake:
			news = true
		case <-time.After(pause):
			news = false
		}
	}
}

func same(a, b *State) bool {
	sameRun := func(a, b store.Run) bool {
		return a.State == b.State && a.Experiments == b.Experiments && a.Elapsed == b.Elapsed && a.Message == b.Message
	}
	return a.Project == b.Project && a.Shown == b.Shown && a.Foreign == b.Foreign && slices.EqualFunc(a.Runs, b.Runs, sameRun) &&
		(a.ConfigErr == nil) == (b.ConfigErr == nil) && (a.RecordErr == nil) == (b.RecordErr == nil)
}

func (s *Session) readConfig() {
	info, _ := os.Stat(s.state.Project.File) // loading says what is wrong
	if folder.Unchanged(s.config, info) {
		return
	}
	p, err := project.Load(s.state.Project.File)
	if s.config, s.state.ConfigErr = info, err; err == nil && string(p.Raw) != string(s.state.Project.Raw) {
		s.state.Project = p
	}
}

func (s *Session) readRecord() (err error) {
	if s.reader != nil && !store.Exists(s.state.Project.Root) { // it was deleted by hand
		s.closeRecord()
		s.reader, s.fed = nil, 0
		s.state.Runs, s.state.Latest, s.state.Shown, s.state.Foreign = nil, store.Run{}, nil, false
	}
	if s.reader == nil {
		if s.reader, err = store.OpenReader(s.state.Project.Root); errors.Is(err, store.ErrNoRecord) {
			return nil
		} else if err != nil {
			return err
		}
	}
	if s.state.Runs, err = s.reader.Runs(); err != nil || len(s.state.Runs) == 0 {
		return err
	}
	if err := s.readLatest(); err != nil {
		return err
	}
	run := int(s.wanted.Load())
	if run == 0 {
		run = s.state.Latest.ID
	}
	if run != s.fed {
		s.feed, s.fed = s.reader.Follow(run), run
	}
	shown, err := s.feed.Poll()
	if err == nil {
		s.state.Shown = shown
	}
	return err
}

func (s *Session) readLatest() (err error) {
	state := &s.state
	if state.Latest, err = s.reader.Latest(); err != nil {
		return err
	}
	ours := state.Controlling() || s.sending.Load() > 0 || len(s.engine.Statuses()) > 0
	if state.Foreign = state.Latest.State.Live() && !ours; state.Controlling() {
		state.Latest = state.Status.Run
	} else if state.Foreign {
		state.Status = core.Status{} // what this window's engine last did is out of date
	}
	s.readLog()
	return nil
}

// readLog prints the latest run's log, except what this window's engine has printed itself.
func (s *Session) readLog() {
	lines := s.log.next(lab.LogFile(s.state.Project, s.state.Latest.ID))
	if s.state.Foreign {
		s.heard.Store(false)
	}
	if !s.heard.Load() {
		for _, line := range lines {
			s.print(line)
		}
	}
}

func (s *Session) closeRecord() {
	if s.reader != nil {
		_ = s.reader.Close() // it only read
	}
}
