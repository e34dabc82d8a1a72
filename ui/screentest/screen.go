// Package screentest gives integration tests a real X display, and a mouse and
// keyboard for it. It needs Xvfb and xdotool.
package screentest

import (
	"bufio"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// Screen is a display of 1280×800 that lasts as long as a test.
type Screen struct {
	// Env is the entry for the environment of a program that is to appear on it.
	Env string
	tb  testing.TB
}

// Build compiles the program, and returns its path.
func Build(tb testing.TB) string {
	tb.Helper()
	binary := filepath.Join(tb.TempDir(), "cultivar")
	if output, err := exec.Command("go", "build", "-ldflags=-s", "-o", binary, "cultivar").CombinedOutput(); err != nil {
		tb.Fatalf("%v\n%s", err, output)
	}
	return binary
}

// Start returns a display of the test's own.
func Start(tb testing.TB) *Screen {
	tb.Helper()
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp", "-noreset")
	output, err := server.StdoutPipe()
	if err != nil {
		tb.Fatal(err)
	}
	s := &Screen{tb: tb}
	s.Keep(server)
	number, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		tb.Fatal("Xvfb gave no display:", err)
	}
	s.Env = "DISPLAY=:" + strings.TrimSpace(number)
	return s
}

// Keep starts a program that ends with the test.
func (s *Screen) Keep(program *exec.Cmd) {
	if err := program.Start(); err != nil {
		s.tb.Fatal(err)
	}
	s.tb.Cleanup(func() {
		stubborn := time.AfterFunc(5*time.Second, func() { _ = program.Process.Kill() })
		defer stubborn.Stop()
		_ = program.Process.Signal(syscall.SIGTERM) // it may have ended already
		_ = program.Wait()
	})
}

// Open starts a program, waits for a window whose title matches, and gives it the whole screen and the keyboard.
func (s *Screen) Open(program *exec.Cmd, title string) {
	s.tb.Helper()
	program.Env = append(program.Env, s.Env)
	s.Keep(program)
	s.Do("search", "--sync", "--onlyvisible", "--name", title, "windowmove", "0", "0", "windowsize", "1280", "800", "windowfocus", "--sync")
}

// Do runs xdotool.
func (s *Screen) Do(arguments ...any) {
	s.tb.Helper()
	tool := exec.CommandContext(s.tb.Context(), "timeout", "60", "xdotool")
	for _, argument := range arguments {
		tool.Args = append(tool.Args, fmt.Sprint(argument))
	}
	tool.Env = append(tool.Environ(), s.Env)
	if output, err := tool.CombinedOutput(); err != nil {
		s.tb.Fatalf("xdotool %v: %v\n%s", arguments, err, output)
	}
}

// Drag moves the mouse from one point to another with its first button held.
func (s *Screen) Drag(x, y, toX, toY int) {
	s.tb.Helper()
	const pause = 0.15 // Fyne reads the pointer once a frame
	s.Do("mousemove", x, y, "sleep", pause, "mousedown", 1, "sleep", pause, "mousemove", x+6, y+3, "sleep", pause,
		"mousemove", (x+toX)/2, (y+toY)/2, "sleep", pause, "mousemove", toX, toY, "sleep", pause, "mouseup", 1)
}
