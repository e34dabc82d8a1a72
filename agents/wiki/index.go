package wiki

import (
	"iter"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// BM25's usual constants, and how many times a heading's words count.
const (
	saturation    = 1.2
	lengthPenalty = 0.75
	headingWeight = 2
)

type posting struct{ passage, count int32 }

type index struct {
	postings   map[string][]posting
	lengths    []int32
	meanLength float64
}

func newIndex(passages []passage) index {
	x := index{postings: map[string][]posting{}, lengths: make([]int32, len(passages))}
	for i, p := range passages {
		x.add(int32(i), p.heading, headingWeight)
		x.add(int32(i), p.body, 1)
		x.meanLength += float64(x.lengths[i]) / float64(len(passages))
	}
	return x
}

func (x *index) add(passage int32, text string, weight int32) {
	for term := range terms(text) {
		x.lengths[passage] += weight
		list := x.postings[term]
		if last := len(list) - 1; last >= 0 && list[last].passage == passage {
			list[last].count += weight
		} else {
			x.postings[strings.Clone(term)] = append(list, posting{passage, weight})
		}
	}
}

// rarity is the term's inverse document frequency.
func (x *index) rarity(term string) float64 {
	holders := float64(len(x.postings[term]))
	return math.Log(1 + (float64(len(x.lengths))-holders+0.5)/(holders+0.5))
}

// scores returns each passage's BM25 score for distinct terms.
func (x *index) scores(query []string) []float64 {
	scores := make([]float64, len(x.lengths))
	for _, term := range query {
		rarity := x.rarity(term)
		for _, p := range x.postings[term] {
			count := float64(p.count)
			length := 1 - lengthPenalty + lengthPenalty*float64(x.lengths[p.passage])/x.meanLength
			scores[p.passage] += rarity * count * (saturation + 1) / (count + saturation*length)
		}
	}
	return scores
}

// terms yields the words of a text in a normal form. Chinese and Japanese, which
// have no spaces, are read a character at a time.
func terms(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		separates := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r) }
		for word := range strings.FieldsFuncSeq(strings.ToLower(norm.NFKC.String(text)), separates) {
			for word != "" {
				end := strings.IndexFunc(word, unspaced)
				if end == 0 {
					_, end = utf8.DecodeRuneInString(word)
				} else if end < 0 {
					end = len(word)
				}
				if !commonWords[word[:end]] && !yield(singular(word[:end])) {
					return
				}
				word = word[end:]
			}
		}
	}
}

func unspaced(r rune) bool {
	return r >= utf8.RuneSelf && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

// commonWords would otherwise make every passage a hit.
var commonWords = func() map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq("a an and are as at be by for from how in is it of on or that the this to was what with") {
		words[word] = true
	}
	return words
}()

// singular makes an English noun and its plural alike, which need not give a real word.
func singular(word string) string {
	if len(word) <= 3 {
		return word
	}
	if stem, found := strings.CutSuffix(word, "ies"); found {
		return stem + "y"
	}
	if strings.HasSuffix(word, "ss") {
		return word
	}
	if word = strings.TrimSuffix(word, "s"); len(word) > 3 {
		return strings.TrimSuffix(word, "e")
	}
	return word
}
