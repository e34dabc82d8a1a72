package nodes

import (
	"fmt"

	"github.com/goccy/go-json"
	"github.com/sirupsen/logrus"

	"cultivar/core/flow"
	"cultivar/core/lab"
	"cultivar/core/ladder"
	"cultivar/core/ledger"
)

// service answers a script's calls to service, logger and json_history.
type service struct {
	step *flow.Step
	halt error // a spent budget or a fatal error, which the script cannot catch
}

// serviceCall holds the arguments of any of them.
type serviceCall struct {
	Text     string          `json:"text"`
	Error    bool            `json:"error"`
	Folder   string          `json:"folder"`
	Parent   string          `json:"parent"`
	History  ladder.History  `json:"history"`
	Branch   int             `json:"branch"`
	Level    int             `json:"level"`
	Step     int             `json:"step"`
	Improved *ladder.Attempt `json:"improved"`
	Last     *ladder.Attempt `json:"last"`
}

func (s *service) serve(method string, arguments json.RawMessage) (any, error) {
	var call serviceCall
	if err := json.Unmarshal(arguments, &call); err != nil {
		return nil, err
	}
	value, err := s.dispatch(method, call)
	if !ledger.Recoverable(err) {
		s.halt = err
	}
	return value, err
}

func (s *service) dispatch(method string, call serviceCall) (any, error) {
	l := s.step.Lab
	p, folder := l.Project, l.Project.Path(call.Folder)
	switch method {
	case "log":
		level := logrus.InfoLevel
		if call.Error {
			level = logrus.WarnLevel
		}
		l.Logger(lab.FromPython, s.step.Text("experiment")).Log(level, call.Text)
		return nil, nil
	case "scan":
		attempts := ladder.Scan(folder)
		improved, last := ladder.Tip(attempts)
		return map[string]any{"all": append([]ladder.Attempt{}, attempts...), "improved": improved, "last": last}, nil
	case "next":
		return s.next(call), nil
	case "setup":
		return l.SetUp(folder, ladder.Position{Branch: call.Branch, Level: call.Level, Step: call.Step}, call.Parent)
	case "save_history":
		return nil, call.History.Save(folder)
	case "init_history":
		history := l.ChildHistory(call.Parent, call.History)
		return history, history.Save(folder)
	case "lessons":
		return l.Lessons(lab.LessonQuery{Count: defaultLessons, Improved: new(false)})
	case "branch":
		return l.Ledger.Run().Branch, nil
	case "highest_branch":
		return ladder.HighestBranch(p.Root), nil
	case "config":
		return json.RawMessage(p.Raw), nil
	case "workflow_graph":
		return l.Graph, nil
	case "new_branch_meta":
		return map[string]string{"name": p.BranchName, "hint": p.BranchHint, "parent_exp": p.ParentExp}, nil
	}
	return nil, fmt.Errorf("service has no %q", method)
}

func (s *service) next(call serviceCall) map[string]any {
	var parent string
	position := ladder.Next(ladder.Position{}, false)
	if call.Last != nil {
		position = ladder.Next(call.Last.Position, call.Last.Improved)
	}
	// Until something improves on it, a chosen starting point stays the parent.
	if call.Improved != nil && call.Improved.Level > 0 {
		parent = call.Improved.Path
	} else if parent = s.step.Lab.StartingFolder(); parent == "" && call.Improved != nil {
		parent = call.Improved.Path
	}
	return map[string]any{"l": position.Level, "s": position.Step, "parent": parent}
}
