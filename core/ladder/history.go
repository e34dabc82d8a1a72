package ladder

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/goccy/go-json"

	"cultivar/core/evaluate"
	"cultivar/sandbox"
	"cultivar/sandbox/excerpt"
)

// HistoryName is the file in which an experiment tells its story.
const HistoryName = "history.json"

const maxHistoryBytes = 64 << 20

// The keys of a history that the app itself reads or writes.
const (
	KeyHypothesis = "hypothesis"
	KeyDesign     = "exp_design"
	KeyAnalysis   = "result_analysis"
	KeyHint       = "hint"
	KeyImproved   = "if_improved"
	KeyMetrics    = "metrics"
	KeyParent     = "parent_exp"
	KeyBranchName = "branch_name"
	KeyError      = "error"
	// These are there only when true.
	KeyInfeasible  = "infeasible"
	KeyUnconfirmed = "unconfirmed"
)

// olderKeys are what early AgentCommander projects call some keys.
var olderKeys = map[string]string{KeyHypothesis: "goal", KeyAnalysis: "summary"}

// History is a history.json, an object that anyone may add to.
type History map[string]any

// LoadHistory reads an experiment's history, which is empty if it is absent or damaged.
func LoadHistory(dir string) History {
	history, _ := readHistory(dir)
	return history
}

var errDamaged = errors.New("damaged")

func readHistory(dir string) (History, error) {
	// A candidate may have left a link or a pipe under this name.
	file, err := os.OpenFile(filepath.Join(dir, HistoryName), os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
	if err != nil {
		return History{}, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxHistoryBytes))
	if err != nil {
		return History{}, err
	}
	if history, ok := evaluate.DecodeObject(data); ok {
		return history, nil
	}
	return History{}, errDamaged
}

// UpdateHistory changes an experiment's history. A damaged one is kept beside the new.
func UpdateHistory(dir string, change func(History)) (History, error) {
	history, err := readHistory(dir)
	if errors.Is(err, errDamaged) {
		err = os.Rename(filepath.Join(dir, HistoryName), filepath.Join(dir, HistoryName+".damaged"))
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ELOOP) {
		return nil, err
	}
	change(history)
	return history, history.Save(dir)
}

// Save replaces an experiment's history in one step.
func (h History) Save(dir string) error {
	data, err := json.MarshalIndentWithOption(h, "", "  ", json.DisableHTMLEscape())
	if err != nil {
		return err
	}
	draft := filepath.Join(dir, "."+HistoryName+".new")
	file, err := sandbox.CreateFile(draft)
	if err != nil {
		return err
	}
	_, err = file.Write(append(data, '\n'))
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(draft, filepath.Join(dir, HistoryName))
}

// Text returns a field that holds text, or "".
func (h History) Text(key string) string {
	for _, key := range []string{key, olderKeys[key]} {
		if text, _ := h[key].(string); text != "" && text != "None" {
			return text
		}
	}
	return ""
}

// Improved reports whether the experiment beat its parent.
func (h History) Improved() bool { return strings.EqualFold(fmt.Sprint(h[KeyImproved]), "true") }

// Metric returns the score. An experiment that was evaluated and has none failed.
func (h History) Metric() (score float64, scored, evaluated bool) {
	value := h[KeyMetrics]
	if object, isObject := value.(map[string]any); isObject {
		if value, evaluated = object["metric_score"]; !evaluated {
			value, evaluated = object["score"]
		}
	} else {
		_, evaluated = h[KeyMetrics]
	}
	score, err := strconv.ParseFloat(strings.TrimSpace(fmt.Sprint(value)), 64)
	if err != nil || math.IsNaN(score) || math.IsInf(score, 0) {
		return 0, false, evaluated
	}
	return score, true, true
}

// NewHistory returns the history that a child of the named parent begins with,
// with the parent's values for the given keys.
func NewHistory(parentName string, parent History, inherit ...string) History {
	child := History{KeyImproved: false, KeyMetrics: map[string]any{}, KeyParent: parentName}
	for _, key := range inherit {
		if text := parent.Text(key); text != "" {
			child[key] = text
		}
	}
	return child
}

// ScriptInherited are the keys that a child made by a script takes from its parent.
var ScriptInherited = []string{"gemini_session_id", "claude_session_id", KeyHypothesis, KeyDesign, KeyHint, KeyAnalysis}

// Lesson sums an experiment up for a prompt.
func (h History) Lesson(name string) string {
	field := func(key string) string {
		if text := h.Text(key); text != "" {
			return excerpt.Ends(text, lessonField)
		}
		return "N/A"
	}
	return fmt.Sprintf("[%s]\n[Hypothesis] %s\n[Exp Design] %s\n[Result Analysis] %s",
		name, field(KeyHypothesis), field(KeyDesign), field(KeyAnalysis))
}

const lessonField = 6000
