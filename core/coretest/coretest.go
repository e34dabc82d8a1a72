// Package coretest makes small real projects, and runs them, for tests.
package coretest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"cultivar/core"
	"cultivar/core/project"
	"cultivar/core/store"
)

// Isolate gives a test binary a home of its own, and returns what removes it.
func Isolate() (cleanup func()) {
	home, err := os.MkdirTemp("", "home")
	if err != nil {
		panic(err)
	}
	for name, dir := range map[string]string{"HOME": "", "XDG_CONFIG_HOME": "config", "XDG_CACHE_HOME": "cache", "XDG_STATE_HOME": "state", "XDG_DATA_HOME": "data"} {
		_ = os.Setenv(name, filepath.Join(home, dir))
	}
	_ = os.Setenv("PATH", "/usr/bin:/bin") // no agent program of the developer's can be reached
	return func() { _ = os.RemoveAll(home) }
}

// Files maps names in a project to their contents, in which $ROOT is its folder.
type Files map[string]string

// Project is a project in a temporary folder. Its processes may write to its folder "out".
type Project struct {
	*project.Project
	t testing.TB
}

// New writes a project. config is the inside of its JSON object.
func New(t testing.TB, config string, files ...Files) *Project {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	Must(t, err)
	p := &Project{&project.Project{Root: root}, t}
	if !strings.Contains(config, `"sandbox"`) {
		config += `, "sandbox": {"writable": ["out"]}`
	}
	Must(t, os.Mkdir(filepath.Join(root, "out"), 0o755))
	for _, some := range append(files, Files{project.ConfigName: "{" + config + "}"}) {
		for name, content := range some {
			p.Write(name, content)
		}
	}
	p.Project, err = project.Load(root)
	Must(t, err)
	return p
}

// Must ends a test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Write puts a file in the project.
func (p *Project) Write(name, content string) {
	p.t.Helper()
	Must(p.t, os.MkdirAll(filepath.Dir(p.Path(name)), 0o755))
	Must(p.t, os.WriteFile(p.Path(name), []byte(strings.ReplaceAll(content, "$ROOT", p.Root)), 0o644))
}

// Read returns a file of the project, or "" if there is none.
func (p *Project) Read(name string) string {
	data, _ := os.ReadFile(p.Path(name))
	return string(data)
}

// Lines returns the lines of a file of the project.
func (p *Project) Lines(name string) []string {
	return strings.FieldsFunc(p.Read(name), func(r rune) bool { return r == '\n' })
}

// Set changes a field of the config, such as "budget.evaluations".
func (p *Project) Set(field string, value any) *Project {
	p.t.Helper()
	changed, err := p.With(value, strings.Split(field, ".")...)
	Must(p.t, err)
	Must(p.t, changed.Save())
	p.Project = changed
	return p
}

// Start begins or resumes a run, which is stopped when the test ends.
func (p *Project) Start(start core.Start) *core.Engine {
	p.t.Helper()
	engine := core.NewEngine(nil)
	p.t.Cleanup(engine.Close)
	start.Project = p.Project
	Must(p.t, engine.Send(start))
	return engine
}

// Try runs the project to its end, and returns the last status or why it could not start.
func (p *Project) Try(start core.Start) (core.Status, error) {
	engine := core.NewEngine(nil)
	defer engine.Close()
	start.Project = p.Project
	if err := engine.Send(start); err != nil {
		return core.Status{}, err
	}
	return engine.Wait(), nil
}

// Run runs the project, which must finish, and returns its record.
func (p *Project) Run() *store.Snapshot {
	p.t.Helper()
	status, err := p.Try(core.Start{})
	Must(p.t, err)
	if status.Run.State != store.Finished {
		p.t.Fatalf("the run is %s: %s\n%s", status.Run.State, status.Run.Message, p.Read(fmt.Sprintf(".cultivar/logs/run-%d.log", status.Run.ID)))
	}
	return p.Snapshot()
}

// Fail runs the project, which must fail or be refused, and returns the message.
func (p *Project) Fail() string {
	p.t.Helper()
	status, err := p.Try(core.Start{})
	if err != nil {
		return err.Error()
	}
	if status.Run.State != store.Failed {
		p.t.Fatalf("the run is %s, not failed: %s", status.Run.State, status.Run.Message)
	}
	return status.Run.Message
}

// Reader opens the record for the rest of the test.
func (p *Project) Reader() *store.Reader {
	p.t.Helper()
	reader, err := store.OpenReader(p.Root)
	Must(p.t, err)
	p.t.Cleanup(func() { _ = reader.Close() })
	return reader
}

// Snapshot verifies the record and returns its latest run.
func (p *Project) Snapshot() *store.Snapshot {
	p.t.Helper()
	Must(p.t, core.Verify(p.Project))
	reader := p.Reader()
	run, err := reader.Latest()
	Must(p.t, err)
	snapshot, err := reader.Snapshot(run.ID)
	Must(p.t, err)
	return snapshot
}

// Notes returns the evidence of an experiment of the latest run.
func (p *Project) Notes(seq int) []store.Note {
	p.t.Helper()
	reader := p.Reader()
	run, err := reader.Latest()
	Must(p.t, err)
	notes, err := reader.Notes(run.ID, seq)
	Must(p.t, err)
	return notes
}

// Await waits for something that a run will bring about.
func Await(t testing.TB, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !happened(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// Story tells a run in a form that leaves out timing, so that two runs can be compared.
func Story(s *store.Snapshot) string {
	var story strings.Builder
	for _, e := range s.Experiments {
		fmt.Fprintln(&story, e.ID, e.Parents, e.Status, e.Fitness, string(e.Candidate))
	}
	fmt.Fprintln(&story, "best", s.Run.Best, "evaluations", s.Run.Evaluations, "failures", s.Run.Failures)
	return story.String()
}

// Graph writes a workflow. Each node is "id type {config}", and each edge "source>target" or "source>target:label".
func Graph(edges string, nodes ...string) string {
	var nodeList, edgeList []string
	for _, node := range append(nodes, "start start", "end end") {
		parts := append(strings.SplitN(node, " ", 3), "{}")
		nodeList = append(nodeList, fmt.Sprintf(`{"id": %q, "type": %q, "config": %s}`, parts[0], parts[1], parts[2]))
	}
	for _, chain := range strings.Fields(edges) {
		stops := strings.Split(chain, ">")
		for i := range stops[1:] {
			source, _, _ := strings.Cut(stops[i], ":")
			target, label, _ := strings.Cut(stops[i+1], ":")
			edgeList = append(edgeList, fmt.Sprintf(`{"source": %q, "target": %q, "label": %q}`, source, target, label))
		}
	}
	return fmt.Sprintf(`{"nodes": [%s], "edges": [%s]}`, strings.Join(nodeList, ", "), strings.Join(edgeList, ", "))
}
