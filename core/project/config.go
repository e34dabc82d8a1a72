package project

import (
	"strings"

	"github.com/goccy/go-json"

	"cultivar/agents"
	"cultivar/core/jsonfile"
)

// Config is config.json. Paths in it are relative to the project's folder.
type Config struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Task tells agents what to achieve.
	Task string `json:"task"`
	// Workflow is a path, a template's name or an inline graph.
	Workflow json.RawMessage `json:"workflow"`
	Seed     int64           `json:"seed"`
	// Workers is how many evaluations may run at once.
	Workers    int            `json:"workers"`
	Candidate  Candidate      `json:"candidate"`
	Evaluator  Evaluator      `json:"evaluator"`
	Agent      agents.Config  `json:"agent"`
	Budget     Budget         `json:"budget"`
	Sandbox    Sandbox        `json:"sandbox"`
	Cluster    *Cluster       `json:"cluster"`
	Python     Python         `json:"python"`
	Wiki       string         `json:"wiki"`
	Cycles     int            `json:"n_cycles"`
	GlobalVars map[string]any `json:"global_vars"`
	RootDir    string         `json:"root_dir"`
	Branch
}

// Candidate names the kind. The kind reads the other fields with DecodeCandidate.
type Candidate struct {
	Kind string
	Raw  json.RawMessage
}

var tellingFields = map[string]string{"space": "params", "target": "expression", "smiles": "molecule"}

// UnmarshalJSON keeps the whole section for the kind.
func (c *Candidate) UnmarshalJSON(data []byte) error {
	members, err := jsonfile.Members(data)
	var rest []jsonfile.Member
	for _, member := range members {
		if strings.EqualFold(member.Key, "kind") {
			c.Kind = strings.ToLower(strings.Trim(string(member.Value), `" `))
		} else {
			rest = append(rest, member)
		}
	}
	// A field that only one kind has says which is meant.
	for _, member := range rest {
		if kind := tellingFields[strings.ToLower(member.Key)]; kind != "" && len(rest) == len(members) {
			c.Kind = kind
		}
	}
	c.Raw = jsonfile.Object(rest)
	return err
}

// Evaluator says how candidates are scored.
type Evaluator struct {
	Command string `json:"command"`
	// Score seals the evaluation: it runs after Command, and only its output is read.
	Score         string  `json:"score"`
	Worker        string  `json:"worker"`
	Builtin       string  `json:"builtin"`
	Direction     string  `json:"direction"` // min or max
	Timeout       float64 `json:"timeout"`   // seconds
	Deterministic bool    `json:"deterministic"`
	// Stages are cheap checks that can reject a candidate before the costly one.
	Stages []Stage `json:"stages"`
	// Holdout scores the final best once, out of the agents' sight.
	Holdout *Step `json:"holdout"`
}

// Step is a further evaluation, sealed if it has a Score.
type Step struct {
	Command string  `json:"command"`
	Score   string  `json:"score"`
	Timeout float64 `json:"timeout"`
	// Reads lists hidden paths that Command may read all the same.
	Reads []string `json:"reads"`
}

// Stage passes a candidate if its command succeeds and, given a Threshold, its
// result is at least that good.
type Stage struct {
	Step
	Threshold *float64 `json:"threshold"`
}

// Budget holds a run's hard limits. Zero is no limit.
type Budget struct {
	Evaluations int     `json:"evaluations,omitempty"`
	Minutes     float64 `json:"minutes,omitempty"`
	Tokens      int     `json:"tokens,omitempty"`
	USD         float64 `json:"usd,omitempty"`
	// Unlimited asks for a run that nothing but Stop may end.
	Unlimited bool `json:"unlimited,omitempty"`
}

// Sandbox adjusts what the processes of a run may touch.
type Sandbox struct {
	Enabled  bool     `json:"enabled"`
	Writable []string `json:"writable"`
	Hidden   []string `json:"hidden"`
	Network  bool     `json:"network"`
	MemoryMB int      `json:"memory_mb"`
	// Readable opens credential stores, and KeepEnv passes variables that look like keys.
	Readable []string `json:"readable"`
	KeepEnv  []string `json:"keep_env"`
}

// Python describes the environment that "cultivar setup" creates.
type Python struct {
	// Interpreter names an existing one to use instead.
	Interpreter string   `json:"interpreter"`
	Packages    []string `json:"packages"`
}

// Branch says where a Branch/Level/Step run begins.
type Branch struct {
	Mode           string `json:"mode"` // new or resume
	ResumeBranchID string `json:"resume_branch_id"`
	BranchName     string `json:"branch_name"`
	BranchHint     string `json:"branch_hint"`
	ParentExp      string `json:"parent_exp"`
}

// Resumes reports whether the run goes on with a branch that exists.
func (b Branch) Resumes() bool { return b.Mode != "" && !strings.EqualFold(b.Mode, "new") }
