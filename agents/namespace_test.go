//go:build integration && linux

package agents_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

// enterNamespace runs the tests again as an ordinary user, with loopback as the only network.
func enterNamespace() {
	const stage, user = "AGENTS_TEST_STAGE", 1000
	self, _ := os.Executable()
	var err error
	switch os.Getenv(stage) {
	case "ready":
		return
	case "entered":
		runtime.LockOSThread()
		if err = errors.Join(raiseLoopback(), unix.Prctl(unix.PR_CAP_AMBIENT, unix.PR_CAP_AMBIENT_CLEAR_ALL, 0, 0, 0)); err == nil {
			err = syscall.Exec(self, os.Args, []string{stage + "=ready"})
		}
	default:
		command := exec.Command(self, os.Args[1:]...)
		command.Env, command.Stdout, command.Stderr = []string{stage + "=entered"}, os.Stdout, os.Stderr
		command.SysProcAttr = &syscall.SysProcAttr{
			Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET,
			UidMappings: []syscall.SysProcIDMap{{ContainerID: user, HostID: os.Getuid(), Size: 1}},
			GidMappings: []syscall.SysProcIDMap{{ContainerID: user, HostID: os.Getgid(), Size: 1}},
			AmbientCaps: []uintptr{unix.CAP_NET_ADMIN},
		}
		if err = command.Run(); command.ProcessState != nil {
			syscall.Exit(command.ProcessState.ExitCode())
		}
	}
	panic(fmt.Sprint("these tests need a user and a network namespace: ", err))
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}
