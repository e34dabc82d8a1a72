package sandbox

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"cultivar/sandbox/paths"
)

// appVariable makes the test binary an app that runs one script.
const appVariable = "SANDBOX_TEST_APP"

// python is the real interpreter, since a version manager's shim is slow and needs the real home.
var python string

func TestMain(m *testing.M) {
	if script := os.Getenv(appVariable); script != "" {
		dir, _ := os.Getwd()
		_, err := Run(context.Background(), Command{Args: Shell(script), Policy: Policy{Writable: []string{dir}, Trusted: true}})
		fmt.Println(err)
		return
	}
	found, _ := exec.Command("python3", "-c", "import sys; print(sys.executable)").Output()
	python = strings.TrimSpace(string(found))
	home, err := os.MkdirTemp("", "home")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	os.Setenv("HOME", paths.Real(home))
	os.Unsetenv("XDG_CACHE_HOME")
	os.Unsetenv("XDG_CONFIG_HOME")
	m.Run()
}

// scene is a decoy project, with an experiment for scripts to run in.
type scene struct {
	testing.TB
	machine   confiner
	root, dir string
	policy    Policy
	env       []string
	timeout   time.Duration
}

const decoy = "decoy-content"

func newScene(t testing.TB, machine confiner) *scene {
	root := paths.Real(t.TempDir())
	s := &scene{TB: t, machine: machine, root: root, dir: filepath.Join(root, "exp"), timeout: time.Minute}
	for _, name := range []string{"config.json", "seed/strategy.py", "hidden/labels.csv", "exp/own.txt"} {
		s.plant(filepath.Join(root, name))
	}
	s.policy = Policy{Writable: []string{s.dir}, Hidden: []string{filepath.Join(root, "hidden")}, Cache: root, Trusted: true}
	s.env = []string{"ROOT=" + root, "PY=" + python}
	return s
}

func (s *scene) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *scene) plant(path string) {
	s.must(os.MkdirAll(filepath.Dir(path), 0o755))
	s.must(os.WriteFile(path, []byte(decoy), 0o644))
}

func (s *scene) start(ctx context.Context, script string) (*Process, *Log) {
	s.Helper()
	log, _ := CreateLog("", LogLimit)
	p, err := start(ctx, s.machine, Command{Args: Shell(script), Dir: s.dir, Env: s.env, Stdout: log, Stderr: log, Timeout: s.timeout, Policy: s.policy})
	s.must(err)
	s.Cleanup(p.Kill)
	return p, log
}

func (s *scene) run(script string) (Exit, string) {
	s.Helper()
	p, log := s.start(s.Context(), script)
	exit, err := p.Wait()
	s.must(err)
	return exit, log.Tail(1 << 16)
}

func (s *scene) succeeds(script string) string {
	s.Helper()
	exit, output := s.run(script)
	if !exit.OK() {
		s.Fatalf("%s\n%v: %s", script, exit, output)
	}
	return strings.TrimSpace(output)
}

func (s *scene) isRefused(script string) string {
	s.Helper()
	exit, output := s.run(script)
	if exit.OK() || !deniedLine.MatchString(output) || strings.Contains(output, decoy) {
		s.Fatalf("%s\nwas not refused; it %v: %s", script, exit, output)
	}
	return output
}

// needs skips the test where the machine says that it lacks a protection.
func (s *scene) needs(protection string) {
	for _, p := range s.machine.probe().Protections {
		if p.Name == protection && !p.Enforced {
			s.Skip(p.Detail)
		}
	}
}

// outside describes everything in the project but the experiment.
func (s *scene) outside() string {
	var state strings.Builder
	s.must(filepath.Walk(s.root, func(path string, info os.FileInfo, err error) error {
		if err != nil || path == s.dir {
			return filepath.SkipDir
		}
		content, _ := os.ReadFile(path)
		fmt.Fprintln(&state, path, info.Mode(), info.ModTime(), string(content))
		return nil
	}))
	return state.String()
}

func (s *scene) eventually(what string, holds func() bool) {
	s.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatalf("never happened: %s", what)
		}
	}
}

// pidIn waits for a script to write a process id to a file in the experiment.
func (s *scene) pidIn(name string) (pid int) {
	s.eventually(name+" is written", func() bool {
		text, _ := os.ReadFile(filepath.Join(s.dir, name))
		pid, _ = strconv.Atoi(strings.TrimSpace(string(text)))
		return pid > 0
	})
	return pid
}

func running(pid int) bool {
	state, _ := exec.Command("ps", "-o", "stat=", "-p", strconv.Itoa(pid)).Output()
	return len(state) > 0 && !strings.Contains(string(state), "Z")
}

// py returns a shell command that runs Python source.
func py(source string) string { return "\"$PY\" -S - <<'PYTHON'\n" + source + "\nPYTHON\n" }

// sandboxes lists what the conformance suite runs against.
var sandboxes = sync.OnceValue(func() []confiner {
	if !Probe().Available {
		return nil
	}
	return append([]confiner{native()}, olderSandboxes()...)
})
