package terminal

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"
)

// failureWindow is how long a program has to fail before it is taken to have opened.
const failureWindow = 700 * time.Millisecond

// launchers are the extensions of files that a desktop runs rather than shows.
var launchers = []string{".desktop", ".command", ".terminal", ".tool", ".app", ".appimage", ".jar", ".webloc", ".fileloc"}

// Show opens a file in the program that the system has for it. A file that the
// system might run instead, which an agent could have written, is only revealed.
func Show(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	risky := info.IsDir() || info.Mode()&0o111 != 0
	for _, extension := range launchers {
		risky = risky || strings.EqualFold(filepath.Ext(path), extension)
	}
	if risky {
		return Reveal(path)
	}
	if runtime.GOOS == "darwin" {
		return launch("", []string{"open", path})
	}
	return launch("", []string{"xdg-open", path})
}

// Edit opens a text file in the system's editor.
func Edit(path string) error {
	if runtime.GOOS == "darwin" {
		return launch("", []string{"open", "-t", path})
	}
	return Show(path)
}

// Reveal shows a file or folder in the file manager.
func Reveal(path string) error {
	if runtime.GOOS == "darwin" {
		return launch("", []string{"open", "-R", path})
	}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		path = filepath.Dir(path)
	}
	return launch("", []string{"xdg-open", path})
}

// launch starts a program that outlives the app.
func launch(dir string, args []string) error {
	process := exec.Command(args[0], args[1:]...)
	process.Dir, process.SysProcAttr = dir, &syscall.SysProcAttr{Setsid: true}
	if err := process.Start(); err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- process.Wait() }()
	select {
	case err := <-ended:
		if err != nil {
			return fmt.Errorf("%s did not open: %w", args[0], err)
		}
	case <-time.After(failureWindow):
	}
	return nil
}
