package textarea

import (
	"slices"
	"sort"
	"unicode"

	"cultivar/sandbox/excerpt"
)

const (
	tabColumns = 4
	maxUndo    = 200
)

// buffer is text with a selection, wrapped into rows.
type buffer struct {
	text          []rune
	anchor, caret int // the ends of the selection
	columns       int
	rows          []row
	undo, redo    []snapshot
	typing        bool // the next letter joins the last undo step
}

// row is a line on screen: text[start:end], without its line break.
type row struct {
	start, end int
	line       int // of the text, from 0
	lineStart  int
}

type snapshot struct {
	text          []rune
	anchor, caret int
}

func (b *buffer) selection() (from, to int) { return min(b.anchor, b.caret), max(b.anchor, b.caret) }

func (b *buffer) selected() string {
	from, to := b.selection()
	return string(b.text[from:to])
}

func (b *buffer) moveTo(at int, extend bool) {
	b.caret, b.typing = min(max(at, 0), len(b.text)), false
	if !extend {
		b.anchor = b.caret
	}
}

// replace puts text in place of the selection.
func (b *buffer) replace(text string) {
	letters := []rune(text)
	inWord := len(letters) == 1 && !unicode.IsSpace(letters[0])
	if !b.typing || !inWord {
		b.undo = append(b.undo[max(0, len(b.undo)+1-maxUndo):], snapshot{b.text, b.anchor, b.caret})
	}
	from, to := b.selection()
	b.text, b.redo = slices.Concat(b.text[:from], letters, b.text[to:]), nil
	b.moveTo(from+len(letters), false)
	b.typing = inWord
	b.wrap()
}

// travel undoes or redoes, and reports whether there was anything to.
func (b *buffer) travel(from, to *[]snapshot) bool {
	if len(*from) == 0 {
		return false
	}
	last := (*from)[len(*from)-1]
	*from, *to = (*from)[:len(*from)-1], append(*to, snapshot{b.text, b.anchor, b.caret})
	b.text, b.anchor, b.caret, b.typing = last.text, last.anchor, last.caret, false
	b.wrap()
	return true
}

func (b *buffer) wrap() {
	b.rows = b.rows[:0]
	current, used, afterSpace := row{}, 0, 0
	for i, letter := range b.text {
		if letter == '\n' {
			current.end = i
			b.rows = append(b.rows, current)
			current, used = row{start: i + 1, line: current.line + 1, lineStart: i + 1}, 0
			continue
		}
		if used += columnsOf(letter); used > b.columns && letter != ' ' && i > current.start {
			if current.end = i; afterSpace > current.start {
				current.end = afterSpace
			}
			b.rows = append(b.rows, current)
			current.start, used = current.end, 0
			for _, carried := range b.text[current.start : i+1] {
				used += columnsOf(carried)
			}
		}
		if letter == ' ' {
			afterSpace = i + 1
		}
	}
	current.end = len(b.text)
	b.rows = append(b.rows, current)
}

func columnsOf(letter rune) int {
	if letter == '\t' {
		return tabColumns
	}
	return excerpt.Columns(letter)
}

func (b *buffer) rowOf(at int) int {
	return sort.Search(len(b.rows), func(i int) bool { return b.rows[i].start > at }) - 1
}

// rowEnd is the last place on a row: a wrapped row's end already belongs to the next.
func (b *buffer) rowEnd(i int) int {
	if i+1 < len(b.rows) && b.rows[i+1].start == b.rows[i].end {
		return b.rows[i].end - 1
	}
	return b.rows[i].end
}

func (b *buffer) lineEnd(at int) int {
	if offset := slices.Index(b.text[at:], '\n'); offset >= 0 {
		return at + offset
	}
	return len(b.text)
}

func inWord(letter rune) bool {
	return letter == '_' || unicode.IsLetter(letter) || unicode.IsDigit(letter)
}

// skip moves one way, -1 or 1, over the letters that are or are not part of a word.
func (b *buffer) skip(at, way int, word bool) int {
	for next := at + min(way, 0); next >= 0 && next < len(b.text) && inWord(b.text[next]) == word; next += way {
		at += way
	}
	return at
}

func (b *buffer) nextWord(way int) int { return b.skip(b.skip(b.caret, way, false), way, true) }

// indentation returns the white space that starts the caret's line.
func (b *buffer) indentation() string {
	from, _ := b.selection()
	start := b.rows[b.rowOf(from)].lineStart
	end := start
	for end < from && (b.text[end] == ' ' || b.text[end] == '\t') {
		end++
	}
	return string(b.text[start:end])
}
