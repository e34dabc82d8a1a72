package terminal

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

var awkwardNames = []string{"plain", "two words", `it's "quoted"`, "$(touch x) `touch x`; & *", "-e", "new\nline", "実験 ü", "{dir} {command} %s \\"}

// standIn puts a terminal on the PATH that runs what follows its flag.
func standIn(t *testing.T, name, script string) {
	t.Helper()
	bin := t.TempDir()
	if err := os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\nPATH=/usr/bin:/bin\n"+script+"\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin)
	t.Setenv("SHELL", "true")
}

// opensIn checks that a terminal runs a command, with its arguments whole, in a folder of each name.
func opensIn(t *testing.T, choice string) {
	t.Helper()
	scripts := t.TempDir()
	t.Setenv("TMPDIR", scripts)
	for _, name := range awkwardNames {
		dir := filepath.Join(t.TempDir(), name)
		if err := os.Mkdir(dir, 0o755); err != nil {
			t.Fatal(err)
		}
		if err := Open(choice, dir, "/bin/sh", "-c", `printf '%s.' "$1" > seen`, "sh", name); err != nil {
			t.Fatalf("%q: %v", name, err)
		}
		for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
			if seen, _ := os.ReadFile(filepath.Join(dir, "seen")); string(seen) == name+"." {
				break
			} else if time.Now().After(deadline) {
				t.Fatalf("in %q the command wrote %q", name, seen)
			}
		}
		if entries, _ := os.ReadDir(dir); len(entries) != 1 {
			t.Errorf("%q was run as a command: the folder has %v", name, entries)
		}
	}
	if left, _ := filepath.Glob(filepath.Join(scripts, "cultivar-*")); len(left) > 0 {
		t.Errorf("scripts were left behind: %v", left)
	}
}

func TestEveryWayOfStartingTakesAnyFolderName(t *testing.T) {
	for _, c := range []struct{ choice, program, script string }{
		{"konsole", "konsole", `[ "$1" = -e ] && shift && exec "$@"`},
		{"kitty", "kitty", `exec "$@"`},
		{"tilix", "tilix", `[ $# = 2 ] && exec sh -c "$2"`},
		{"iTerm", "open", `[ "$1 $2" = "-a iTerm" ] && cd / && exec "$3"`},
		{"mine --in {dir} {command}", "mine", `cd / && [ -d "$2" ] && shift 2 && exec "$@"`},
		{"mine '--run={command}'", "mine", `exec sh -c "${1#--run=}"`},
		{"mine", "mine", `[ "$1" = -e ] && shift && exec "$@"`},
	} {
		t.Run(c.choice, func(t *testing.T) {
			standIn(t, c.program, c.script)
			opensIn(t, c.choice)
		})
	}
}

func TestFailuresAreExplained(t *testing.T) {
	standIn(t, "other", "exit 0")
	for choice, want := range map[string]string{"missing": "not found", "mine 'open": "check its quotes"} {
		if err := Open(choice, t.TempDir()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", choice, err, want)
		}
	}
	if err := Open("other", filepath.Join(t.TempDir(), "gone")); !os.IsNotExist(err) {
		t.Errorf("a missing folder gave %v", err)
	}
}
