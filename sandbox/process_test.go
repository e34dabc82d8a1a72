package sandbox

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

// runaway leaves an orphan in a session of its own. On Linux it also tries to
// shed everything that it could be known by.
func runaway() string {
	shed, env := "", "os.environ"
	if runtime.GOOS == "linux" {
		shed, env = "os.closerange(0, 256)", "{}"
	}
	return py(`import os
if os.fork() == 0:
    os.setsid()
    if os.fork() == 0:
        `+shed+`
        os.execve("/bin/sh", ["sh", "-c", "trap '' TERM HUP; echo $$ > pid; exec sleep 100"], `+env+`)`) +
		"until test -s pid; do sleep 0.01; done\n"
}

func TestNoProcessIsLeft(t *testing.T) {
	for name, machine := range map[string]confiner{"confined": native(), "unconfined": unconfined("")} {
		ending := func(how, script string, end func(*scene, *Process, context.CancelFunc)) {
			t.Run(name+"/"+how, func(t *testing.T) {
				s := newScene(t, machine)
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				p, _ := s.start(ctx, runaway()+script)
				pid := s.pidIn("pid")
				end(s, p, cancel)
				if running(pid) {
					_ = syscall.Kill(pid, syscall.SIGKILL)
					t.Error("the runaway survived")
				}
			})
		}
		ending("exit", "", func(s *scene, p *Process, _ context.CancelFunc) {
			if exit, err := p.Wait(); !exit.OK() || err != nil {
				s.Error(exit, err)
			}
		})
		ending("kill", "sleep 100", func(_ *scene, p *Process, _ context.CancelFunc) { p.Kill() })
		ending("stop", "sleep 100", func(s *scene, p *Process, stop context.CancelFunc) {
			stop()
			if _, err := p.Wait(); !errors.Is(err, context.Canceled) {
				s.Error(err)
			}
		})
	}
}

func TestKilledAppLeavesNothing(t *testing.T) {
	s := newScene(t, native())
	app := exec.Command(os.Args[0])
	app.Dir = s.dir
	app.Env = append(os.Environ(), append(s.env, appVariable+`=ln -s "$TMPDIR" temp; echo $$ > leader; `+runaway()+"sleep 100")...)
	s.must(app.Start())
	pid, leader := s.pidIn("pid"), s.pidIn("leader")
	s.must(app.Process.Kill())
	_ = app.Wait()
	s.eventually("the processes end", func() bool { return !running(pid) && !running(leader) })
	s.eventually("the temporary folder goes", func() bool {
		_, err := os.Stat(filepath.Join(s.dir, "temp"))
		return err != nil
	})
}

func TestOneTreeEndsAndAnotherGoesOn(t *testing.T) {
	s, other := newScene(t, native()), newScene(t, native())
	s.start(t.Context(), runaway()+"sleep 100")
	pid := s.pidIn("pid")
	other.succeeds(runaway())
	if !running(pid) {
		t.Error("another tree's process was killed")
	}
}

func TestEndings(t *testing.T) {
	s := newScene(t, native())
	for script, want := range map[string]Exit{"exit 3": {Code: 3}, "kill -SEGV $$": {Code: -1, Signal: "SIGSEGV"}} {
		if exit, _ := s.run(script); exit != want {
			t.Errorf("%s: got %+v", script, exit)
		}
	}
	s.timeout = 50 * time.Millisecond
	if exit, _ := s.run("trap '' TERM; sleep 100"); !exit.TimedOut {
		t.Errorf("got %+v", exit)
	}
}

func TestMemoryCapCountsTheWholeTree(t *testing.T) {
	s := newScene(t, native())
	s.policy.MemoryMB = 100
	s.succeeds(py("import mmap, time; reserved = mmap.mmap(-1, 1 << 30); time.sleep(0.2)"))
	if exit, _ := s.run(py("import os, time; os.fork(); os.fork(); held = b'x' * (40 << 20); time.sleep(100)")); !exit.OutOfMemory {
		t.Errorf("got %+v", exit)
	}
}

func TestStreamsAndLookUp(t *testing.T) {
	s := newScene(t, native())
	s.must(os.WriteFile(filepath.Join(s.root, "tool"), []byte("#!/bin/sh\n/bin/cat; echo \"${HOME-unset}\" >&2"), 0o755))
	input := strings.Repeat("line\n", 100_000)
	var stdout, stderr bytes.Buffer
	c := Command{Args: []string{"tool"}, Stdin: strings.NewReader(input), Stdout: &stdout, Stderr: &stderr, Policy: s.policy}
	if _, err := Run(t.Context(), c); !errors.Is(err, exec.ErrNotFound) {
		t.Fatal(err)
	}
	c.Env = []string{"PATH=" + s.root, "HOME"}
	if exit, err := Run(t.Context(), c); err != nil || !exit.OK() || stdout.String() != input || stderr.String() != "unset\n" {
		t.Errorf("%v, %v, %d bytes, %q", exit, err, stdout.Len(), &stderr)
	}
}

func TestWithoutAKernelSandboxOnlyTheUsersCodeRuns(t *testing.T) {
	for _, c := range []struct {
		policy Policy
		want   error
	}{{Policy{}, ErrUnavailable}, {Policy{Trusted: true}, nil}, {Policy{Off: true}, nil}} {
		p, err := start(t.Context(), unconfined("none here"), Command{Args: Shell("true"), Policy: c.policy})
		if !errors.Is(err, c.want) {
			t.Errorf("%+v: got %v", c.policy, err)
		}
		if err == nil {
			p.Kill()
		}
	}
}

func TestSeatbeltProfileKeepsPathsOutOfItsText(t *testing.T) {
	const odd = `/x") (allow default) ("`
	args := seatbeltArguments(&access{writable: []string{odd}, hidden: []string{"/secret"}, noNetwork: true})
	profile := args[len(args)-1]
	if args[1] != "P0="+odd || strings.Contains(profile, odd) || strings.Count(profile, "(") != strings.Count(profile, ")") {
		t.Errorf("%q", args)
	}
	if !strings.HasSuffix(profile, `(deny file-read-data file-write* (subpath (param "P1")))`+"\n") || strings.Contains(profile, "remote ip") {
		t.Error(profile)
	}
}

// BenchmarkStart reports the CPU time of the app and the child for "sh -c true".
func BenchmarkStart(b *testing.B) {
	s := newScene(b, native())
	off := s.policy
	off.Off = true
	run := func(policy Policy) func() error {
		return func() error {
			_, err := Run(b.Context(), Command{Args: Shell("true"), Dir: s.dir, Policy: policy})
			return err
		}
	}
	for _, c := range []struct {
		name string
		run  func() error
	}{
		{"plain", func() error { return exec.Command("/bin/sh", "-c", "true").Run() }},
		{"supervised", run(off)},
		{"confined", run(s.policy)},
	} {
		b.Run(c.name, func(b *testing.B) {
			before := cpuTime()
			for b.Loop() {
				s.must(c.run())
			}
			b.ReportMetric(float64((cpuTime()-before).Microseconds())/float64(b.N), "cpu-µs/op")
		})
	}
}

func cpuTime() (total time.Duration) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		_ = syscall.Getrusage(who, &usage)
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return total
}
