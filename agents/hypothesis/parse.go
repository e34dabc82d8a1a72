package hypothesis

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/goccy/go-json"

	"cultivar/agents/jsontext"
)

const maxClaimRunes = 2000

// ErrNoPrediction is returned for text that declares no direction. Such a hypothesis is NotTested.
var ErrNoPrediction = errors.New("it declares no prediction. " + Instructions)

// fieldNames maps the names that agents use to ours.
var fieldNames = map[string]string{
	"hypothesis": "claim", "claim": "claim", "mechanism": "mechanism", "metric": "metric", "percent": "percent",
	"direction": "direction", "predicted_direction": "direction", "expected_direction": "direction",
	"size": "size", "minimum_change": "size", "minimum_change_nm": "size", "min_change": "size", "expected_change": "size",
	"prediction": "prediction", "evidence": "evidence", "evidence_ids": "evidence",
}

var (
	labelledLine  = regexp.MustCompile(`^[\s#>*_\d.-]*([A-Za-z][A-Za-z_ ]{2,24}?)[*_\s]*:[*_\s]*(.*)`)
	claimLabel    = regexp.MustCompile(`(?i)^\W*(hypothesis|claim|prediction)\W*:|^Direction:`)
	quantity      = regexp.MustCompile(`(?:^|[^\w.,])(\d{1,3}(?:,\d{3})+(?:\.\d+)?|[\d.,]*\d(?:[eE][+-]?\d+)?)\s*(%|percent)?`)
	thousands     = regexp.MustCompile(`^[1-9]\d{0,2}(,\d{3})+(\.\d+)?$`)
	percentRange  = regexp.MustCompile(`^\D*[\d.]+\s*(-|–|to)\s*[\d.]+\s*(%|percent)`)
	openingAmount = regexp.MustCompile(`^(at least|at most|about|around|roughly|up to)?\W*\d([\d.,%–-]|e[+-]?\d| ?(%|percent)| ?(-|–|to) \d)*`)
	fromValue     = regexp.MustCompile(`\bfrom\b.*\d`)
	fromValueTo   = regexp.MustCompile(`\bfrom\b.*\d.*\bto\b.*\d`)
	aside         = regexp.MustCompile(`( \(|[.;] | [-–] |—).*`)
	evidenceID    = regexp.MustCompile(`\bW\d+\b`)
)

// Parse reads a hypothesis from JSON, alone or among prose, or from labelled lines.
// The error is worded for the agent; the Claim is filled in even then.
func Parse(text string) (Hypothesis, error) {
	fields := labelledFields(text)
	if fields["direction"] == "" {
		if found := jsonFields(text); found != nil {
			fields = found
		}
	}
	h := Hypothesis{
		Claim:     fmt.Sprintf("%.*s", maxClaimRunes, cmp.Or(fields["claim"], strings.TrimSpace(text))),
		Mechanism: fmt.Sprintf("%.*s", maxClaimRunes, fields["mechanism"]),
		Evidence:  evidenceIn(fields),
	}
	if metric := strings.Trim(fields["metric"], "`*. "); !strings.EqualFold(metric, "fitness") && !strings.EqualFold(metric, "score") {
		h.Metric = metric
	}
	phrase := cmp.Or(fields["direction"], fields["prediction"])
	if phrase == "" {
		return h, ErrNoPrediction
	}
	direction, err := directionIn(phrase)
	if err != nil {
		if direction, _ = directionIn(aside.ReplaceAllString(fields["direction"], "")); direction == "" {
			return h, err
		}
	}
	size, percent, err := sizeIn(cmp.Or(leadingAmount(fields["size"]), fields["size"], fields["prediction"], phrase))
	if err != nil {
		return h, err
	}
	h.Direction, h.Size, h.Percent = direction, size, percent || fields["percent"] == "true"
	return h, nil
}

// evidenceIn keeps whatever a JSON list cites, so that a false citation can be rejected.
func evidenceIn(fields map[string]string) []string {
	var listed []string
	if json.Unmarshal([]byte(fields["evidence"]), &listed) == nil {
		return listed
	}
	return evidenceID.FindAllString(fields["evidence"], -1)
}

// jsonFields returns the fields of the last JSON object that predicts something, or nil.
// Code has settings called direction too.
func jsonFields(text string) (last map[string]string) {
	text = strings.TrimSpace(text)
	values, _ := jsontext.Values(text)
	for _, value := range values {
		var members map[string]json.RawMessage
		if json.Unmarshal([]byte(value), &members) != nil {
			continue
		}
		fields := map[string]string{}
		for name, raw := range members {
			content := string(raw)
			_ = json.Unmarshal(raw, &content) // anything but a string stays as it was written
			if field := fieldNames[strings.ToLower(name)]; field != "" && string(raw) != "null" {
				fields[field] = max(fields[field], strings.TrimSpace(content)) // the same whatever the map's order
			}
		}
		if _, unclear := directionIn(fields["direction"]); unclear == nil || fields["direction"] != "" && (fields["claim"] != "" || len(value) == len(text)) {
			last = fields
		}
	}
	return last
}

// labelledFields takes the first of each label outside code. An empty one takes the next line.
func labelledFields(text string) map[string]string {
	fields := map[string]string{}
	pending := ""
	for line := range proseLines(text) {
		field, content := pending, line
		if match := labelledLine.FindStringSubmatch(line); match != nil {
			if named := fieldNames[strings.ReplaceAll(strings.ToLower(match[1]), " ", "_")]; named != "" {
				field, content = named, strings.TrimRight(match[2], "*")
			}
		}
		if field == "" || fields[field] != "" {
			continue
		}
		if fields[field], pending = content, ""; content == "" {
			pending = field
		}
	}
	return fields
}

// proseLines leaves out search/replace blocks, and fences unless they open with a claim.
func proseLines(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		var inBlock, inFence, opened, isCode bool
		for line := range strings.Lines(text) {
			switch line = strings.TrimSpace(line); {
			case strings.HasPrefix(line, "<<<<<") || strings.HasPrefix(line, ">>>>>"):
				inBlock = line[0] == '<'
			case strings.HasPrefix(line, "```"):
				inFence = !inFence
				opened, isCode = inFence, inFence
			default:
				if opened {
					opened, isCode = false, !claimLabel.MatchString(line)
				}
				if !inBlock && !isCode && !yield(line) {
					return
				}
			}
		}
	}
}

// leadingAmount returns the number that a size opens with, without the words that explain
// it. In "0.95, up from 0.9" that number is the value reached, and it returns nothing.
func leadingAmount(size string) string {
	if fromValue.MatchString(size) && !fromValueTo.MatchString(size) {
		return ""
	}
	return strings.TrimPrefix(openingAmount.FindString(strings.ToLower(size)), "up to")
}

// sizeIn reads the number after "by", or else the first. Its sign is left to the direction.
func sizeIn(phrase string) (size float64, percent bool, err error) {
	if _, after, found := strings.Cut(phrase, " by "); found && quantity.MatchString(after) {
		phrase = after
	} else if strings.Contains(phrase, "from ") || strings.Contains(" "+phrase, " to ") && len(quantity.FindAllString(phrase, 2)) == 1 {
		return 0, false, fmt.Errorf("the size must be the amount of the change, not the value reached: %.60q", phrase)
	}
	match := quantity.FindStringSubmatch(phrase)
	if match != nil {
		if thousands.MatchString(match[1]) {
			match[1] = strings.ReplaceAll(match[1], ",", "")
		}
		size, err = strconv.ParseFloat(match[1], 64)
	}
	if match == nil || err != nil || math.IsInf(size, 0) {
		return 0, false, fmt.Errorf("the size must be a number such as 0.02, or a percentage such as 5%%, not %.60q", phrase)
	}
	// The sign may follow a range, as in "5-10%".
	return size, match[2] != "" || percentRange.MatchString(phrase), nil
}
