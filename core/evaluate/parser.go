package evaluate

import (
	"bytes"
	"io"
	"regexp"
	"sync"

	"cultivar/sandbox/excerpt"
)

var (
	marker     = []byte("Best metric:")
	fitnessKey = []byte("fitness")
	// meantAsResult matches a misspelt marker, and a result's key in something that is not JSON.
	meantAsResult = regexp.MustCompile(`^[Bb]est metric|["']fitness["']\s*:`)
	// placeholder matches source code that prints the marker, as a warning quotes it.
	placeholder = regexp.MustCompile(`^\s*["'{%$]`)
)

// numberRoom is how far past the marker a number may reach.
const numberRoom = 1024

// Parser finds the result in a process's output, in bounded memory.
type Parser struct {
	// Stdout and Stderr take the two streams, which may be written at once.
	Stdout, Stderr io.Writer

	streams [2]lineWriter
	// trailing is the latest line of stdout if it may end in a result. With other
	// text before it, that counts only on the last line.
	trailing map[string]any

	mu       sync.Mutex
	numbers  readings
	details  Result // all but the fitness
	fault    Result // from the first unusable result line
	overlong bool
	nearMiss string // the last line that looks meant as a result, and is none
}

// NewParser returns a Parser that has seen nothing.
func NewParser() *Parser {
	p := &Parser{}
	p.streams[0] = lineWriter{line: func(text []byte) { p.trailing = p.readLine(text) }, overflow: p.readOverflow}
	p.streams[1] = lineWriter{line: func(text []byte) { p.readLine(text) }, overflow: p.readOverflow}
	p.Stdout, p.Stderr = &p.streams[0], &p.streams[1]
	return p
}

// Result gives the verdict once both streams have ended.
func (p *Parser) Result() Result {
	p.streams[0].flush()
	p.streams[1].flush()
	if p.trailing != nil {
		p.record(readObject(p.trailing))
	}
	result := p.verdict()
	result.Infeasible, result.Metrics, result.Feedback = p.details.Infeasible, p.details.Metrics, p.details.Feedback
	return result
}

func (p *Parser) verdict() Result {
	switch {
	case p.fault.Failed():
		return p.fault
	case p.numbers.count == 0 && p.overlong:
		return failure(CauseNoResult, "no result was found, and a line of JSON may be at most %d MiB", maxLine>>20)
	case p.numbers.count == 0 && p.nearMiss != "":
		return failure(CauseNoResult, `%q is not a result; print "Best metric: NUMBER", or valid JSON such as {"fitness": 1.5} on one line`, p.nearMiss)
	case p.numbers.count == 0:
		return failure(CauseNoResult, `no result was printed; print "Best metric: NUMBER", or {"fitness": NUMBER} on one line`)
	}
	if other, found := p.numbers.dissent(); found {
		return failure(CauseConflict, "result lines disagree: %s and %s; print the result once", excerpt.Start(p.numbers.finest.text, 60), excerpt.Start(other.text, 60))
	}
	return Result{Fitness: p.numbers.finest.value}
}

// readLine records a line's results, but returns an object that follows other text.
func (p *Parser) readLine(line []byte) (trailing map[string]any) {
	line = withoutColour(line)
	if bytes.Contains(line, fitnessKey) {
		object, prefixed := objectIn(bytes.TrimPrefix(line, []byte("\ufeff")))
		if _, isResult := object["fitness"]; isResult {
			if !prefixed {
				p.record(readObject(object))
				return nil
			}
			trailing = object
		}
	}
	if isNearMiss(line) {
		p.mu.Lock()
		p.nearMiss = excerpt.Start(string(line), 200)
		p.mu.Unlock()
	}
	p.readMarkers(line, len(line))
	return trailing
}

func isNearMiss(line []byte) bool {
	return (bytes.Contains(line, fitnessKey) || bytes.Contains(line, marker[1:len(marker)-1])) && meantAsResult.Match(line)
}

// readMarkers records the results whose markers begin before end.
func (p *Parser) readMarkers(text []byte, end int) {
	for at := 0; ; {
		found := bytes.Index(text[at:], marker)
		if found < 0 || at+found >= end {
			return
		}
		at += found + len(marker)
		if rest := withoutColour(text[at:min(len(text), at+numberRoom)]); !placeholder.Match(rest) {
			p.record(readScore(string(rest)))
		}
	}
}

func (p *Parser) readOverflow(text []byte) (keep int) {
	keep = len(marker) + numberRoom
	p.readMarkers(text, len(text)-keep)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.overlong = true
	return keep
}

func (p *Parser) record(result Result, number reading) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case !result.Failed():
		p.numbers.add(number)
	case !p.fault.Failed():
		p.fault = result
	}
	p.details.Infeasible = p.details.Infeasible || result.Infeasible
	if result.Metrics != nil {
		p.details.Metrics = result.Metrics
	}
	if result.Feedback != "" {
		p.details.Feedback = result.Feedback
	}
}
