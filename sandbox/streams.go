package sandbox

import (
	"errors"
	"io"
	"os"
	"reflect"
	"sync"
	"sync/atomic"
	"time"
)

const (
	copyBuffer = 32 << 10
	// Once a process has ended, a pipe that something else holds open is read for
	// no more than it can have buffered, and not waited for beyond drainPatience.
	drainLimit    = 2 << 20
	drainPatience = time.Second
)

var buffers = sync.Pool{New: func() any { return new([copyBuffer]byte) }}

// streams connects a process to its Reader and Writers.
type streams struct {
	child   [3]*os.File
	lent    []*os.File // the child's ends, to close once it has them
	input   *os.File
	outputs []*os.File
	copying sync.WaitGroup
	ended   atomic.Bool
}

func (s *streams) connect(c Command) (err error) {
	if s.child[0], err = s.reader(c.Stdin); err != nil {
		return err
	}
	if s.child[1], err = s.writer(c.Stdout); err != nil {
		return err
	}
	if c.Stderr == nil && c.Stdout == nil || reflect.ValueOf(c.Stderr).Comparable() && c.Stderr == c.Stdout {
		s.child[2] = s.child[1]
		return nil
	}
	s.child[2], err = s.writer(c.Stderr)
	return err
}

var nullDevice = sync.OnceValues(func() (*os.File, error) { return os.OpenFile(os.DevNull, os.O_RDWR, 0) })

func (s *streams) reader(from io.Reader) (*os.File, error) {
	switch from := from.(type) {
	case nil:
		return nullDevice()
	case *os.File:
		return from, nil
	}
	theirs, ours, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	s.lent, s.input = append(s.lent, theirs), ours
	go func() { // not waited for, as a Reader may block for ever
		_, _ = io.Copy(ours, from)
		ours.Close()
	}()
	return theirs, nil
}

func (s *streams) writer(to io.Writer) (*os.File, error) {
	switch to := to.(type) {
	case nil:
		return nullDevice()
	case *os.File:
		return to, nil
	}
	ours, theirs, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	s.lent, s.outputs = append(s.lent, theirs), append(s.outputs, ours)
	s.copying.Go(func() { s.forward(to, ours) })
	return theirs, nil
}

func (s *streams) forward(to io.Writer, from *os.File) {
	defer from.Close()
	buffer := buffers.Get().(*[copyBuffer]byte)
	defer buffers.Put(buffer)
	for drained := 0; drained < drainLimit; {
		ended := s.ended.Load()
		if ended {
			_ = from.SetReadDeadline(time.Now().Add(drainPatience))
		}
		n, err := from.Read(buffer[:])
		if n > 0 {
			_, _ = to.Write(buffer[:n]) // a failing Writer must not block the process
		}
		if ended {
			drained += n
		}
		if err != nil && (ended || !errors.Is(err, os.ErrDeadlineExceeded)) {
			return
		}
	}
}

func (s *streams) closeLent() {
	for _, file := range s.lent {
		file.Close()
	}
	s.lent = nil
}

// finish returns once all output has been forwarded.
func (s *streams) finish() {
	s.closeLent()
	if s.input != nil {
		s.input.Close()
	}
	s.ended.Store(true)
	for _, pipe := range s.outputs {
		_ = pipe.SetReadDeadline(time.Now().Add(drainPatience))
	}
	s.copying.Wait()
}
