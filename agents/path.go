package agents

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"cultivar/sandbox"
)

const (
	loginShellTimeout = 5 * time.Second
	pathMarker        = "__CULTIVAR_PATH__"
)

// AdoptLoginPath gives an app that was started from Finder or a desktop menu the
// PATH of the user's login shell. Started from a terminal, it changes nothing.
func AdoptLoginPath(ctx context.Context) error {
	if term := os.Getenv("TERM"); term != "" && term != "dumb" {
		return nil
	}
	shell := cmp.Or(os.Getenv("SHELL"), "/bin/sh")
	var output capture
	// Interactive, since nvm and conda add themselves in files that only such a shell reads.
	exit, err := sandbox.Run(ctx, sandbox.Command{
		Args:    []string{shell, "-i", "-l", "-c", "echo " + pathMarker + "; /usr/bin/printenv PATH"},
		Dir:     "/",
		Stdout:  &output,
		Timeout: loginShellTimeout,
		Policy:  sandbox.Policy{Off: true},
	})
	if err != nil {
		return fmt.Errorf("cannot ask %s for the PATH: %w", shell, err)
	}
	_, rest, found := strings.Cut(output.String(), pathMarker+"\n")
	if !found {
		return fmt.Errorf("%s %v before it printed the PATH", shell, exit)
	}
	login, _, _ := strings.Cut(rest, "\n")
	var folders []string
	for _, folder := range slices.Concat(filepath.SplitList(login), filepath.SplitList(os.Getenv("PATH"))) {
		if filepath.IsAbs(folder) && !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	return os.Setenv("PATH", strings.Join(folders, string(filepath.ListSeparator)))
}
