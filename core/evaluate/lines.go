package evaluate

import (
	"bytes"

	"cultivar/sandbox"
)

// maxLine bounds a line of JSON, and the memory spent on any line.
const maxLine = 4 << 20

// lineWriter cuts a stream into lines, which end at \n or \r.
type lineWriter struct {
	// line receives each line that is not blank, and may not keep it.
	line func(text []byte)
	// overflow receives the start of a line that has passed maxLine, and returns
	// how many of its last bytes to keep.
	overflow func(text []byte) int
	pending  []byte
}

func (w *lineWriter) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		for {
			before, after, found := bytes.Cut(piece, []byte("\r"))
			w.add(before)
			if !found {
				break
			}
			w.flush()
			piece = after
		}
		if bytes.HasSuffix(piece, []byte("\n")) {
			w.flush()
		}
	}
	return len(data), nil
}

func (w *lineWriter) add(data []byte) {
	w.pending = append(w.pending, data...)
	if len(w.pending) > maxLine {
		keep := w.overflow(w.pending)
		w.pending = append(w.pending[:0], w.pending[len(w.pending)-keep:]...)
	}
}

func (w *lineWriter) flush() {
	if text := bytes.TrimSpace(w.pending); len(text) > 0 {
		w.line(text)
	}
	w.pending = w.pending[:0]
}

func withoutColour(text []byte) []byte {
	if bytes.IndexByte(text, 0x1b) < 0 {
		return text
	}
	return bytes.TrimSpace([]byte(sandbox.WithoutColour(string(text))))
}
