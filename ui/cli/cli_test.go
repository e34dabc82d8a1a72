package cli_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"cultivar/core/coretest"
	"cultivar/ui/cli"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"cultivar": func() {
		os.Exit(cli.Main(os.Args[1:], func(project string) error { return errors.New("a window on " + project) }))
	}})
}

// program is this test binary under the name that makes it the command line.
func program(t testing.TB) string {
	path, err := exec.LookPath("cultivar")
	coretest.Must(t, err)
	return path
}

// plainPath has the command line and the system's programs, and no agent program of the developer's.
func plainPath(t testing.TB) string { return filepath.Dir(program(t)) + ":/usr/bin:/bin" }

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
			env.Setenv("PATH", plainPath(t))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "await": await},
	})
}

// exits runs cultivar and checks its exit status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	if failure := new(exec.ExitError); errors.As(ts.Exec("cultivar", args[1:]...), &failure) {
		status = failure.ExitCode()
	}
	if fmt.Sprint(status) != args[0] {
		ts.Fatalf("the exit status is %d, not %s", status, args[0])
	}
}

// await repeats "cultivar status" until it prints a text.
func await(ts *testscript.TestScript, _ bool, args []string) {
	for deadline := time.Now().Add(time.Minute); ts.Exec("cultivar", "status", args[0]) != nil || !strings.Contains(ts.ReadFile("stdout"), args[1]); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			ts.Fatalf("the status never said %q", args[1])
		}
	}
}
