// Package terminal hands a folder or a file to the user's own terminal, editor or file manager.
package terminal

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"cultivar/sandbox"
)

// Placeholders in a custom command.
const (
	DirPlaceholder     = "{dir}"
	CommandPlaceholder = "{command}"
)

// ErrNone means that no terminal was found.
var ErrNone = errors.New("no terminal was found; install one, or give its command in the preferences")

type program struct {
	name string
	// flags come between the name and the command to run.
	flags []string
	// joined is for a terminal that takes the command as one argument.
	joined bool
}

// linuxPrograms has a desktop's own terminal before xterm, which is often there unasked.
var linuxPrograms = []program{
	{name: "xdg-terminal-exec"},
	{name: "ptyxis", flags: []string{"--new-window", "--"}},
	{name: "gnome-terminal", flags: []string{"--"}},
	{name: "kgx", flags: []string{"--"}},
	{name: "konsole", flags: []string{"-e"}},
	{name: "xfce4-terminal", flags: []string{"-x"}},
	{name: "mate-terminal", flags: []string{"-x"}},
	{name: "terminator", flags: []string{"-x"}},
	{name: "tilix", flags: []string{"-e"}, joined: true},
	{name: "lxterminal", flags: []string{"-e"}, joined: true},
	{name: "qterminal", flags: []string{"-e"}},
	{name: "ghostty", flags: []string{"-e"}},
	{name: "kitty"},
	{name: "alacritty", flags: []string{"-e"}},
	{name: "wezterm", flags: []string{"start", "--"}},
	{name: "foot"},
	{name: "urxvt", flags: []string{"-e"}},
	{name: "xterm", flags: []string{"-e"}},
	{name: "x-terminal-emulator", flags: []string{"-e"}},
}

var macApps = []string{"Terminal", "iTerm"}

// Installed lists the terminals on this machine. The first is the default.
func Installed() []string {
	if runtime.GOOS == "darwin" {
		if _, err := os.Stat("/Applications/iTerm.app"); err != nil {
			return macApps[:1:1]
		}
		return slices.Clone(macApps)
	}
	var names []string
	for _, p := range linuxPrograms {
		if _, err := exec.LookPath(p.name); err == nil {
			names = append(names, p.name)
		}
	}
	return names
}

// Open starts a terminal in a folder, runs a command there if one is given, and
// leaves the user's shell. choice is a terminal's name, a custom command, or
// empty for the default. Open waits a moment, to report a terminal that fails at once.
func Open(choice, dir string, command ...string) error {
	if _, err := os.Stat(dir); err != nil {
		return err
	}
	if choice = strings.TrimSpace(choice); choice == "" {
		installed := Installed()
		if len(installed) == 0 {
			return ErrNone
		}
		choice = installed[0]
	}
	script, err := writeScript(dir, command)
	if err != nil {
		return err
	}
	args, err := arguments(choice, dir, script, len(command) > 0)
	if err == nil {
		err = launch(dir, args)
	}
	if err != nil || !strings.Contains(strings.Join(args, " "), filepath.Base(script)) {
		return errors.Join(err, os.RemoveAll(script))
	}
	return nil
}

// writeScript puts the folder and the command where no terminal's own quoting
// rules can touch them. The script removes itself. macOS runs it for its extension.
func writeScript(dir string, command []string) (string, error) {
	text := "#!/bin/sh\nrm -f -- \"$0\"\ncd -- " + sandbox.Quote(dir) + " || exit\n"
	if len(command) > 0 {
		text += sandbox.Quote(command...) + "\n"
	}
	file, err := os.CreateTemp("", "cultivar-*.command")
	if err != nil {
		return "", err
	}
	_, err = file.WriteString(text + "exec \"${SHELL:-/bin/sh}\"\n")
	return file.Name(), errors.Join(err, file.Chmod(0o700), file.Close())
}

func arguments(choice, dir, script string, hasCommand bool) ([]string, error) {
	if slices.Contains(macApps, choice) {
		return []string{"open", "-a", choice, script}, nil
	}
	run := []string{"/bin/sh", script}
	for _, p := range linuxPrograms {
		if p.name != choice {
			continue
		}
		if p.joined {
			run = []string{sandbox.Quote(run...)}
		}
		return slices.Concat([]string{p.name}, p.flags, run), nil
	}
	words, err := shell.Fields(choice, nil)
	if err != nil || len(words) == 0 {
		return nil, fmt.Errorf("cannot read the terminal command %q; check its quotes", choice)
	}
	var args []string
	for _, word := range words {
		if word == CommandPlaceholder {
			args = append(args, run...)
		} else {
			args = append(args, strings.NewReplacer(DirPlaceholder, dir, CommandPlaceholder, sandbox.Quote(run...)).Replace(word))
		}
	}
	if hasCommand && !strings.Contains(choice, CommandPlaceholder) {
		args = slices.Concat(args, []string{"-e"}, run)
	}
	return args, nil
}
