package agents

import (
	"bytes"
	"time"
)

const followInterval = 100 * time.Millisecond

// followedFile is a transcript and how much of it has been read.
type followedFile struct {
	name   string
	offset int64
}

// transcriptOf returns the name of a conversation's file in the home, or nothing.
func (s *session) transcriptOf(id string) string { return s.home.Find(s.program.transcript(id)) }

// followTranscript reads the transcript as it grows. Some programs report their usage
// only when they finish, which is too late for a budget, and never if they are killed.
func (s *session) followTranscript() (stop func()) {
	if s.program.readTranscript == nil {
		return func() {}
	}
	quit, done := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		for {
			select {
			case <-quit:
				return
			case <-time.After(followInterval):
				s.catchUp()
			}
		}
	}()
	return func() {
		close(quit)
		<-done
		s.catchUp()
	}
}

func (s *session) catchUp() {
	s.reading.Lock()
	defer s.reading.Unlock()
	if s.id != "" && s.followed.name == "" {
		s.followed.name = s.transcriptOf(s.id)
	}
	data, err := s.home.Read(s.followed.name, s.followed.offset)
	if err != nil {
		return // it has not been written yet
	}
	data = data[:bytes.LastIndexByte(data, '\n')+1]
	s.followed.offset += int64(len(data))
	for line := range bytes.Lines(data) {
		// Earlier runs were counted by the calls that made them.
		if stamp := decodeLine[struct{ Timestamp time.Time }](line); !stamp.Timestamp.Before(s.started) {
			s.program.readTranscript(s, line)
		}
	}
	s.report()
}
