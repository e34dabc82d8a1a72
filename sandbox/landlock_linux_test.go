package sandbox

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"sync"
	"testing"
)

// olderSandboxes act as this machine would with an older kernel.
func olderSandboxes() (older []confiner) {
	newest := native().(landlock)
	for _, k := range []landlock{{abiRefer, newest.filters}, {abiScopes, min(canRefuse, newest.filters)}} {
		if k.abi < newest.abi {
			older = append(older, k)
		}
	}
	return older
}

func TestMisbehaviourOnLinuxIsRefused(t *testing.T) {
	forEachSandbox(t, "abstract socket", func(s *scene) {
		s.needs(ProtectSignals) // they came in one version
		name := fmt.Sprint("decoy", os.Getpid())
		listener, err := net.Listen("unix", "@"+name)
		s.must(err)
		defer listener.Close()
		s.isRefused(py(`import socket; socket.socket(socket.AF_UNIX).connect("\0` + name + `")`))
	})
	forEachSandbox(t, "shed the mark", func(s *scene) {
		s.needs(ProtectNetwork) // both take a filter
		s.isRefused("ulimit -w 0 || ulimit -x 0")
	})
	forEachSandbox(t, "extended attribute", func(s *scene) {
		s.needs(ProtectAttributes)
		s.isRefused(py(`import os; os.setxattr("../config.json", "user.note", b"x")`))
	})
}

func TestTheAppStaysFree(t *testing.T) {
	s := newScene(t, native())
	var all sync.WaitGroup
	for i := range 50 {
		all.Go(func() {
			exit, runErr := Run(t.Context(), Command{Args: Shell("true"), Policy: s.policy})
			labels, readErr := os.ReadFile(filepath.Join(s.root, "hidden/labels.csv"))
			writeErr := os.WriteFile(filepath.Join(s.root, fmt.Sprint(i)), labels, 0o644)
			if !exit.OK() || runErr != nil || readErr != nil || writeErr != nil {
				t.Error(exit, runErr, readErr, writeErr)
			}
		})
	}
	all.Wait()
}
