// Package project reads a project's config.json.
package project

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/goccy/go-json"

	"cultivar/core/jsonfile"
	"cultivar/sandbox"
	"cultivar/sandbox/paths"
)

// ConfigName is the file that makes a folder a project.
const ConfigName = "config.json"

// Project is a validated config and where it was found. Treat it as immutable.
type Project struct {
	Config
	File string // the config file, absolute
	Root string // the project's folder, absolute and free of links
	Raw  []byte // the file's JSON, unknown fields included
	// HiddenRepositories are the .git folders around a hidden path, which are hidden too.
	HiddenRepositories []string
}

// Load reads the project at a folder or a config file.
func Load(path string) (*Project, error) {
	file, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if paths.IsDir(file) {
		file = filepath.Join(file, ConfigName)
	}
	if _, err := os.Stat(file); os.IsNotExist(err) {
		return nil, &jsonfile.Problem{File: file, Message: `not found; name a project's folder, or make one with "cultivar new"`}
	}
	data, err := jsonfile.Read(file)
	if err != nil {
		return nil, err
	}
	return Parse(file, data)
}

// Parse validates well-formed JSON as if it were the config at file, an absolute path.
func Parse(file string, data []byte) (*Project, error) {
	p := &Project{File: file, Raw: data, Config: Config{
		Seed:      1,
		Candidate: Candidate{Kind: "files"},
		Sandbox:   Sandbox{Enabled: true, Network: true},
	}}
	if err := jsonfile.Decode(file, "", data, &p.Config, jsonfile.IgnoreUnknown); err != nil {
		return nil, err
	}
	if err := p.findRoot(); err != nil {
		return nil, err
	}
	p.findHidden()
	p.anchorScorers()
	if err := p.validate(); err != nil {
		return nil, err
	}
	return p, nil
}

// findRoot follows root_dir unless the experiments lie beside the config: then
// root_dir is only where the project was before it was copied or moved.
func (p *Project) findRoot() (err error) {
	p.Root = filepath.Dir(p.File)
	if p.RootDir != "" && !paths.IsDir(p.Path("Branch_example")) {
		if named := p.Path(p.RootDir); paths.IsDir(named) {
			p.Root = named
		}
	}
	p.Root, err = filepath.EvalSymlinks(p.Root)
	return err
}

// Save writes the config back to its file.
func (p *Project) Save() error { return jsonfile.Write(p.File, json.RawMessage(p.Raw)) }

// With returns a validated copy with one field changed, or removed if value is nil.
func (p *Project) With(value any, path ...string) (*Project, error) {
	data, err := jsonfile.Set(p.Raw, path, value)
	if err != nil {
		return nil, err
	}
	return Parse(p.File, data)
}

// Title is the project's name for people.
func (p *Project) Title() string {
	if p.Name != "" {
		return p.Name
	}
	return filepath.Base(p.Root)
}

// Path makes a path from the config absolute.
func (p *Project) Path(name string) string {
	if rest, ok := strings.CutPrefix(name+"/", "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(p.Root, name)
}

// StatePath returns a path in the folder where the app keeps its own files.
func (p *Project) StatePath(names ...string) string {
	return filepath.Join(append([]string{p.Root, ".cultivar"}, names...)...)
}

// Problem reports a fault in one field of the config.
func (p *Project) Problem(field, format string, args ...any) error {
	return &jsonfile.Problem{File: p.File, Place: field, Message: fmt.Sprintf(format, args...)}
}

// DecodeCandidate fills a kind's options from the candidate section.
func (p *Project) DecodeCandidate(options any) error {
	return jsonfile.Decode(p.File, "candidate", p.Candidate.Raw, options, jsonfile.RefuseUnknown)
}

// Parallelism is the number of workers. Unless the config says, a built-in
// evaluator uses every core and an external one, which may want them all, runs alone.
func (p *Project) Parallelism() int {
	switch {
	case p.Workers > 0:
		return p.Workers
	case p.Evaluator.Command == "" && p.Evaluator.Worker == "":
		return runtime.GOMAXPROCS(0)
	default:
		return 1
	}
}

// MayWrite reports whether "sandbox.writable" covers a path, through any links.
func (p *Project) MayWrite(path string) bool {
	return slices.ContainsFunc(p.Sandbox.Writable, func(name string) bool { return paths.Within(paths.Real(path), paths.Real(p.Path(name))) })
}

// Policy confines a process that may write the given folders.
func (p *Project) Policy(writable ...string) sandbox.Policy {
	policy := sandbox.Policy{
		Off:       !p.Sandbox.Enabled,
		Writable:  writable,
		KeepEnv:   p.Sandbox.KeepEnv,
		NoNetwork: !p.Sandbox.Network,
		MemoryMB:  p.Sandbox.MemoryMB,
		Cache:     p.Root,
	}
	for _, name := range p.Sandbox.Writable {
		policy.Writable = append(policy.Writable, p.Path(name))
	}
	// Hiding the record inside a writable folder would not protect it, and would
	// keep a process from reading the files that it makes beside it.
	if !paths.Within(p.StatePath(), policy.Writable...) {
		policy.Hidden = append(policy.Hidden, p.StatePath())
	}
	for _, name := range p.Sandbox.Readable {
		policy.Readable = append(policy.Readable, p.Path(name))
	}
	for _, name := range p.Sandbox.Hidden {
		policy.Hidden = append(policy.Hidden, p.Path(name))
	}
	policy.Hidden = append(policy.Hidden, p.HiddenRepositories...)
	return policy
}
