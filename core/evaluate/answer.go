package evaluate

import (
	"bytes"
	"fmt"

	"cultivar/sandbox/excerpt"
)

// request is a job that awaits its answer.
type request struct {
	id, previousID string
	// proven says that some worker has answered properly, so that a result with
	// no id is only a stray print.
	proven bool
	answer chan map[string]any
	// complaint takes what is wrong with a line that seems meant as the answer.
	complaint chan string
	answered  bool // belongs to the goroutine that reads the output
}

// readLine takes a line of a worker's standard output.
func (w *worker) readLine(line []byte) {
	plain := withoutColour(line)
	object, _ := objectIn(plain)
	r := w.pending.Load()
	switch {
	case r == nil:
	case object == nil:
		r.considerText(plain)
	case r.isAnswer(object) && !r.answered:
		r.answered, w.given = true, object
		r.answer <- object
		return
	case w.contradicts(object):
		w.recanted.Store(new(fmt.Errorf(`%w: the worker gave %s two results, %s and %s; it must answer once, and print progress under another name than "fitness"`,
			ErrBroken, idOf(object), excerpt.Start(asText(w.given["fitness"]), 60), excerpt.Start(asText(object["fitness"]), 60))))
	default:
		r.consider(object)
	}
	_, _ = fmt.Fprintf(w.output.Load(), "%s\n", line)
}

// contradicts reports whether object changes the answer that has already been believed.
func (w *worker) contradicts(object map[string]any) bool {
	return object["fitness"] != nil && w.given["fitness"] != nil &&
		idOf(object) == idOf(w.given) && asText(object["fitness"]) != asText(w.given["fitness"])
}

func (w *worker) readOverflow(start []byte) (keep int) {
	if r := w.pending.Load(); r != nil && bytes.HasPrefix(start, []byte("{")) {
		r.complain("the worker's answer is longer than %d MiB", maxLine>>20)
	}
	return 0
}

func idOf(object map[string]any) string { return asText(unboxed(object["id"])) }

func (r *request) isAnswer(object map[string]any) bool {
	_, hasFitness := object["fitness"]
	return object["id"] != nil && idOf(object) == r.id && (hasFitness || object["error"] != nil)
}

// consider looks at an object that is not the answer.
func (r *request) consider(object map[string]any) {
	_, hasFitness := object["fitness"]
	_, isEcho := object["params"]
	switch id, addressed := idOf(object), object["id"] != nil; {
	case addressed && id == r.id && !isEcho:
		r.complain(`the worker's answer has no "fitness"`)
	case hasFitness && addressed && id != r.previousID:
		r.complain("the worker answered with id %q when asked for %q", excerpt.Start(id, 60), r.id)
	case hasFitness && !addressed && !r.proven:
		r.complain(`the worker's answer must repeat the "id" it was given`)
	}
}

// considerText spares an answer that cannot be read the wait for the timeout, which may be hours.
func (r *request) considerText(line []byte) {
	addressed := bytes.HasPrefix(line, []byte("{")) && bytes.Contains(line, []byte(r.id))
	if (addressed || !r.proven && bytes.IndexAny(line, `{"`) == 0) && bytes.Contains(line, fitnessKey) && meantAsResult.Match(line) {
		r.complain("the worker's answer must be valid JSON on one line, not %q", excerpt.Start(string(line), 200))
	}
}

func (r *request) complain(format string, args ...any) {
	select {
	case r.complaint <- fmt.Sprintf(format, args...):
	default: // the first stands
	}
}
