package evaluate

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-json"

	"cultivar/sandbox/excerpt"
)

// Limits on what a result carries into the record.
const (
	maxMetrics    = 1000
	maxMetricText = 4 << 10
	maxFeedback   = 64 << 10
)

// pythonToken matches a string, a wrapped value, a word or a number. It also takes an
// escape outside any string, whose quote would begin a vain search to the end of the line.
var pythonToken = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|` + wrapper + `\([^()]*\)|[-+]?[\w.]+(?:[-+]\d+)?|[()]|\\.`)

// keywordArguments matches what follows the value in tensor(1., device='cpu').
var keywordArguments = regexp.MustCompile(`, \w+=.*`)

// DecodeObject reads a JSON object, or a dict as Python prints or dumps one.
// Numbers come as json.Number, and NaN and the infinities as the strings "NaN",
// "Infinity" and "-Infinity".
func DecodeObject(data []byte) (map[string]any, bool) {
	if !json.Valid(data) {
		data = pythonToken.ReplaceAllFunc(data, func(token []byte) []byte { return []byte(jsonToken(string(token))) })
		if !json.Valid(data) {
			return nil, false
		}
	}
	var object map[string]any
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	err := decoder.Decode(&object)
	return object, err == nil && object != nil
}

var jsonWords = map[string]string{
	"true": "true", "false": "false", "np.true_": "true", "np.false_": "false", "none": "null", "(": "[", ")": "]",
	"nan": `"NaN"`, "-nan": `"NaN"`, "inf": `"Infinity"`, "infinity": `"Infinity"`, "-inf": `"-Infinity"`, "-infinity": `"-Infinity"`,
}

var requote = strings.NewReplacer(`\\`, `\\`, `\'`, `'`, `\"`, `\"`, `"`, `\"`, `\x`, `\u00`)

func jsonToken(token string) string {
	switch {
	case token[0] == '"':
		return token
	case token[0] == '\'':
		return `"` + requote.Replace(token[1:len(token)-1]) + `"`
	case len(token) > 2 && strings.HasSuffix(token, ")"):
		value := keywordArguments.ReplaceAllString(token[strings.IndexByte(token, '(')+1:len(token)-1], "")
		return pythonToken.ReplaceAllStringFunc(value, jsonToken)
	}
	if word, ok := jsonWords[strings.ToLower(token)]; ok {
		return word
	}
	if digits := strings.TrimPrefix(token, "-"); strings.HasPrefix(digits, ".") { // as bc prints
		return strings.Replace(token, ".", "0.", 1)
	}
	if whole, found := strings.CutSuffix(token, "."); found { // as NumPy and PyTorch print
		return whole
	}
	return token
}

// objectIn finds the object that a line ends with, and says whether other text precedes it.
func objectIn(line []byte) (object map[string]any, prefixed bool) {
	const maxTries = 4
	if !bytes.HasSuffix(line, []byte("}")) {
		return nil, false
	}
	for start, tries := 0, 0; tries < maxTries; start, tries = start+1, tries+1 {
		brace := bytes.IndexByte(line[start:], '{')
		if brace < 0 {
			break
		}
		start += brace
		if object, ok := DecodeObject(line[start:]); ok {
			return object, start > 0
		}
	}
	return nil, false
}

// readObject turns the fields of a result into a Result.
func readObject(object map[string]any) (Result, reading) {
	result, number := readFitness(object)
	switch feasible := strings.ToLower(fmt.Sprint(unboxed(object["feasible"]))); feasible {
	case "false", "0", "0.0":
		result.Infeasible = true
	case "true", "1", "1.0", "<nil>":
	default:
		result = failure(CauseNoResult, `"feasible" must be true or false, not %s`, excerpt.Start(feasible, 60))
	}
	if feedback := unboxed(object["feedback"]); feedback != nil {
		result.Feedback = excerpt.Start(asText(feedback), maxFeedback)
	}
	if metrics, ok := object["metrics"].(map[string]any); ok && len(metrics) > 0 {
		result.Metrics = map[string]any{}
		flatten(result.Metrics, "", metrics)
	}
	return result, number
}

func readFitness(object map[string]any) (Result, reading) {
	// Evaluators that catch a crash often give it a score as well, which could outrank a true one.
	if reason := object["error"]; isComplaint(reason) {
		return failure(CauseRejected, "the evaluator reported an error: %s", excerpt.Start(asText(unboxed(reason)), maxMetricText)), reading{}
	}
	if object["fitness"] == nil {
		return failure(CauseNoResult, `the result has no "fitness"`), reading{}
	}
	return readScore(asText(object["fitness"]))
}

// isComplaint tells an "error" that reports a fault from one that is a measurement.
func isComplaint(value any) bool {
	switch value := value.(type) {
	case bool:
		return value
	case string:
		_, notNumber := strconv.ParseFloat(value, 64)
		return notNumber != nil && !slices.Contains([]string{"", "none", "null"}, strings.ToLower(strings.TrimSpace(value)))
	case []any:
		return slices.ContainsFunc(value, isComplaint)
	case map[string]any:
		return isComplaint(value["message"])
	}
	return false
}

// unboxed undoes the list of one in which R's JSON writers put every value.
func unboxed(value any) any {
	if list, _ := value.([]any); len(list) == 1 {
		return list[0]
	}
	return value
}

// readScore judges the text that stands where a fitness should.
func readScore(text string) (Result, reading) {
	number, ok := readNumber(text)
	switch {
	case !ok:
		return failure(CauseNoResult, "the result %q is not one plain number, such as 1234.5 or 5e-05", excerpt.Start(strings.TrimSpace(text), 60)), number
	case !number.finite():
		return failure(CauseNotFinite, "the result is %s, not a finite number", excerpt.Start(number.text, 60)), number
	default:
		return Result{Fitness: number.value}, number
	}
}

// flatten names nested metrics "outer.inner".
func flatten(into map[string]any, prefix string, metrics map[string]any) {
	for _, key := range slices.Sorted(maps.Keys(metrics)) {
		if len(into) == maxMetrics {
			return
		}
		name := excerpt.Start(prefix+key, 200)
		switch value := unboxed(metrics[key]).(type) {
		case nil:
		case bool:
			into[name] = value
		case map[string]any:
			flatten(into, name+".", value)
		case json.Number:
			if number, err := strconv.ParseFloat(string(value), 64); err == nil {
				into[name] = number
			}
		default:
			into[name] = excerpt.Start(asText(value), maxMetricText)
		}
	}
}

func asText(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	data, _ := json.Marshal(value) // it was just decoded
	return string(data)
}
