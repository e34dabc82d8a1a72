package guard

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

// TestMain doubles as an app that is killed in the middle of a watch.
func TestMain(m *testing.M) {
	if root := os.Getenv("GUARD_TEST_CRASH_IN"); root != "" {
		rules := Rules{Mode: Open, NoExec: Patterns{"run.sh"}, LockParent: true}
		if _, err := New(filepath.Join(root, ".cultivar")).Watch(filepath.Join(root, "Branch1/exp"), rules); err == nil {
			_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
		}
		os.Exit(1)
	}
	os.Exit(m.Run())
}

func (l *lab) crash() {
	app := exec.Command(os.Args[0])
	app.Env = []string{"GUARD_TEST_CRASH_IN=" + l.root}
	if err := app.Run(); app.ProcessState.ExitCode() != -1 {
		l.Fatalf("the app was not killed: %v", err)
	}
}

func TestRecoverRollsBackInAMovedProject(t *testing.T) {
	root := filepath.Join(t.TempDir(), "project")
	if err := os.Mkdir(root, 0o755); err != nil {
		t.Fatal(err)
	}
	l := newLab(t, root)
	before := l.state()
	l.crash()
	l.sh("rm big.bin; echo half > strategy.py; touch .envrc")
	l.must(os.Rename(l.root, l.root+"2"))
	l.root += "2"
	l.folder, l.vault = filepath.Join(l.root, "Branch1/exp"), New(filepath.Join(l.root, ".cultivar"))
	recovered, err := l.vault.Recover()
	if err != nil || len(recovered) != 1 || pathsOf(recovered[0].Reverted) != ".envrc big.bin strategy.py" {
		t.Errorf("got %+v, %v", recovered, err)
	}
	l.expect(before)
	if left := list(filepath.Dir(l.vault.private), ""); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestRecoverLeavesLiveWatchesAlone(t *testing.T) {
	l := newLab(t, t.TempDir())
	w := l.watch(anything)
	l.sh("touch new")
	if _, err := l.vault.Watch(l.folder, anything); err == nil {
		t.Error("one folder was watched twice")
	}
	for _, vault := range []*Vault{l.vault, New(l.vault.dir)} {
		_, err := vault.Recover()
		l.must(err)
	}
	if result, err := w.Finish(); pathsOf(result.Changed) != "new" || err != nil {
		t.Errorf("got %+v, %v", result, err)
	}
	l.must(l.vault.Close())
	if left := list(filepath.Dir(l.vault.private), ""); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
