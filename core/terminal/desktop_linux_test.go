package terminal

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"cultivar/sandbox"
)

func TestShowNeverLaunchesAFile(t *testing.T) {
	dir := t.TempDir()
	for name, c := range map[string]struct {
		mode   os.FileMode
		opened string
	}{"plot.png": {0o644, "plot.png"}, "run.sh": {0o755, ""}, "notes.Desktop": {0o644, ""}} {
		log := filepath.Join(t.TempDir(), "opened")
		standIn(t, "xdg-open", `printf %s "$1" > `+sandbox.Quote(log+".part")+"; mv "+sandbox.Quote(log+".part", log))
		file := filepath.Join(dir, name)
		if err := errors.Join(os.WriteFile(file, nil, c.mode), Show(file)); err != nil {
			t.Fatal(err)
		}
		opened, err := os.ReadFile(log)
		for deadline := time.Now().Add(time.Minute); err != nil && time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
			opened, err = os.ReadFile(log)
		}
		if want := filepath.Join(dir, c.opened); string(opened) != want {
			t.Errorf("%s: the system was given %q, want %q", name, opened, want)
		}
	}
}

func TestNoTerminalSaysWhatToDo(t *testing.T) {
	standIn(t, "other", "exit 0")
	if err := Open("", t.TempDir()); !errors.Is(err, ErrNone) {
		t.Errorf("got %v", err)
	}
}
