package sandbox

import (
	"errors"
	"maps"
	"os"
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// filterSupport says what a seccomp filter can do on this machine.
type filterSupport int

const (
	noFilters filterSupport = iota
	canRefuse               // fail a system call
	canAsk                  // also hold one until the app has looked at it
)

var nativeArch = map[string]uint32{"amd64": unix.AUDIT_ARCH_X86_64, "arm64": unix.AUDIT_ARCH_AARCH64}[runtime.GOARCH]

// probeFilters tries each kind, since a container may already hold the one listener allowed.
func probeFilters() (support filterSupport) {
	if nativeArch == 0 {
		return noFilters
	}
	onDoomedThread(func() {
		if unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != nil {
			return
		}
		for support = canAsk; support > noFilters; support-- {
			if listener, err := installFilter(support, false); err == nil {
				_ = unix.Close(listener)
				return
			}
		}
	})
	return support
}

// installFilter filters the calling thread. It returns the descriptor on which
// the kernel asks about calls, or -1.
func installFilter(support filterSupport, noNetwork bool) (listener int, err error) {
	if support == noFilters {
		return -1, nil
	}
	program := filterProgram(support, noNetwork)
	flags := uintptr(unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW) // or older kernels slow the process down
	if support == canRefuse {
		_, err := seccomp(program, flags)
		return -1, err
	}
	flags |= unix.SECCOMP_FILTER_FLAG_NEW_LISTENER
	listener, err = seccomp(program, flags|unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV)
	if errors.Is(err, unix.EINVAL) { // before Linux 5.19
		return seccomp(program, flags)
	}
	return listener, err
}

func seccomp(program []unix.SockFilter, flags uintptr) (int, error) {
	header := unix.SockFprog{Len: uint16(len(program)), Filter: &program[0]}
	fd, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(&header)))
	if errno != 0 {
		return -1, os.NewSyscallError("seccomp", errno)
	}
	return int(fd), nil
}

// Offsets in the kernel's seccomp_data, and what a filter may answer.
const (
	callNumber, callArch, callArguments = 0, 4, 16

	allowCall  = unix.SECCOMP_RET_ALLOW
	refuseCall = unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)
	askApp     = unix.SECCOMP_RET_USER_NOTIF
)

type code = []unix.SockFilter

func load(offset uint32) code {
	return code{{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}}
}
func answer(verdict uint32) code { return code{{Code: unix.BPF_RET | unix.BPF_K, K: verdict}} }

// when runs body, which must answer, if the loaded word is one of values.
func when(values []uint32, body ...code) code {
	block := slices.Concat(body...)
	tests := make(code, len(values))
	for i, value := range values {
		tests[i] = unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: value, Jt: uint8(len(values) - 1 - i)}
	}
	tests[len(tests)-1].Jf = uint8(len(block))
	return append(tests, block...)
}

func is(values ...uint32) []uint32 { return values }

func filterProgram(support filterSupport, noNetwork bool) code {
	argument := func(index, half uint32) code { return load(callArguments + 8*index + 4*half) }
	allow, refuse := answer(allowCall), answer(refuseCall)

	// The mark may be read but not set.
	calls := slices.Concat(
		when(is(unix.SYS_SETRLIMIT), argument(0, 0), when(is(markLimit), refuse), allow),
		when(is(unix.SYS_PRLIMIT64), argument(1, 0),
			when(is(markLimit), argument(2, 0), when(is(0), argument(2, 1), when(is(0), allow)), refuse), allow),
	)
	if support == canAsk {
		calls = append(calls, when(slices.Collect(maps.Keys(attributeCalls)), answer(askApp))...)
	}
	foreign := allow // 32-bit programs number their calls differently
	if noNetwork {
		const x32Calls = 0x40000000
		foreign = refuse
		calls = slices.Concat(calls,
			when(is(unix.SYS_SOCKET), argument(0, 0), when(is(unix.AF_UNIX, unix.AF_NETLINK), allow), refuse),
			when(is(unix.SYS_IO_URING_SETUP, x32Calls|unix.SYS_IO_URING_SETUP, x32Calls|unix.SYS_SOCKET), refuse),
		)
	}
	return slices.Concat(load(callArch), when(is(nativeArch), load(callNumber), calls, allow), foreign)
}
