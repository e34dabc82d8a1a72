package sandbox

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"cultivar/sandbox/paths"
)

// fileArguments says which arguments of a system call name its file, counting
// from 1. Zero means that the call has no such argument.
type fileArguments struct {
	fd, path, flags int
	onLink          bool // acts on a link itself
}

// attributeCalls change a file in ways that Landlock does not see.
var attributeCalls = map[uint32]fileArguments{
	unix.SYS_FCHMOD:        {fd: 1},
	unix.SYS_FCHMODAT:      {fd: 1, path: 2},
	unix.SYS_FCHMODAT2:     {fd: 1, path: 2, flags: 4},
	unix.SYS_FCHOWN:        {fd: 1},
	unix.SYS_FCHOWNAT:      {fd: 1, path: 2, flags: 5},
	unix.SYS_UTIMENSAT:     {fd: 1, path: 2, flags: 4},
	unix.SYS_TRUNCATE:      {path: 1},
	unix.SYS_SETXATTR:      {path: 1},
	unix.SYS_LSETXATTR:     {path: 1, onLink: true},
	unix.SYS_FSETXATTR:     {fd: 1},
	unix.SYS_SETXATTRAT:    {fd: 1, path: 2, flags: 3},
	unix.SYS_REMOVEXATTR:   {path: 1},
	unix.SYS_LREMOVEXATTR:  {path: 1, onLink: true},
	unix.SYS_FREMOVEXATTR:  {fd: 1},
	unix.SYS_REMOVEXATTRAT: {fd: 1, path: 2, flags: 3},
}

// heldCall is the kernel's seccomp_notif.
type heldCall struct {
	id        uint64
	thread    uint32
	_         uint32
	number    uint32
	_         uint32
	_         uint64
	arguments [6]uint64
}

// callVerdict is the kernel's seccomp_notif_resp.
type callVerdict struct {
	id    uint64
	_     int64
	errno int32
	flags uint32
}

// attributeWatch refuses changes to the mode, owner, times and extended
// attributes of files outside the writable folders. The kernel reads the path
// again after the check, so code that swaps it meanwhile gets through.
type attributeWatch struct {
	listener *os.File
	conn     syscall.RawConn
	writable []string
}

func watchAttributes(listener int, writable []string) *attributeWatch {
	_ = unix.SetNonblock(listener, true) // so that it waits in Go's poller, not on a thread
	w := &attributeWatch{listener: os.NewFile(uintptr(listener), "seccomp")}
	w.writable = append([]string{sharedMemory(), "/dev/pts"}, writable...)
	w.conn, _ = w.listener.SyscallConn()
	go func() {
		defer w.listener.Close()
		_ = w.conn.Read(func(fd uintptr) bool {
			for poll(fd, unix.POLLIN, 0)&unix.POLLIN != 0 {
				w.answer(fd)
			}
			return false
		})
	}()
	return w
}

func (w *attributeWatch) close() { _ = w.listener.SetReadDeadline(time.Now()) }

// deserted waits a moment, since the thread that started the tree counts as part
// of it and may not have exited yet.
func (w *attributeWatch) deserted() (deserted bool) {
	const milliseconds = 5
	_ = w.conn.Control(func(fd uintptr) { deserted = poll(fd, 0, milliseconds)&unix.POLLHUP != 0 })
	return deserted
}

func poll(fd uintptr, wanted int16, milliseconds int) int16 {
	events := []unix.PollFd{{Fd: int32(fd), Events: wanted}}
	for {
		// A signal during the poll can also show as POLLERR.
		if _, err := unix.Poll(events, milliseconds); !errors.Is(err, unix.EINTR) && events[0].Revents&unix.POLLERR == 0 {
			return events[0].Revents
		}
	}
}

func (w *attributeWatch) answer(listener uintptr) {
	var call heldCall
	if ioctl(listener, unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(&call)) != 0 {
		return
	}
	verdict := callVerdict{id: call.id, flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}
	if path, err := call.file(); err == nil && isOnDisk(path) && !paths.Within(path, w.writable...) {
		verdict = callVerdict{id: call.id, errno: -int32(unix.EACCES)}
	}
	ioctl(listener, unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&verdict))
}

func ioctl(fd, request uintptr, argument unsafe.Pointer) unix.Errno {
	for {
		if _, _, errno := unix.Syscall(unix.SYS_IOCTL, fd, request, uintptr(argument)); errno != unix.EINTR {
			return errno
		}
	}
}

// isOnDisk tells a path from the name of a pipe, a socket or anonymous memory.
func isOnDisk(path string) bool {
	return strings.HasPrefix(path, "/") && !strings.HasPrefix(path, "/memfd:")
}

// file returns the real path of the file that the call would change.
func (c *heldCall) file() (string, error) {
	shape := attributeCalls[c.number]
	caller := fmt.Sprintf("/proc/%d/", c.thread)
	base := caller + "cwd"
	if shape.fd > 0 && int32(c.arguments[shape.fd-1]) != unix.AT_FDCWD {
		base = fmt.Sprintf("%sfd/%d", caller, int32(c.arguments[shape.fd-1]))
	}
	path, err := c.text(shape.path)
	switch {
	case err != nil:
		return "", err
	case path == "":
		return os.Readlink(base)
	case path[0] != '/':
		path = base + "/" + path
	}
	for alias, own := range map[string]string{"/proc/self/": "", "/proc/thread-self/": "", "/dev/fd/": "fd/"} {
		if rest, ok := strings.CutPrefix(path, alias); ok {
			path = caller + own + rest
		}
	}
	flags := unix.O_PATH | unix.O_CLOEXEC
	if shape.onLink || shape.flags > 0 && c.arguments[shape.flags-1]&unix.AT_SYMLINK_NOFOLLOW != 0 {
		flags |= unix.O_NOFOLLOW
	}
	fd, err := unix.Open(path, flags, 0)
	if err != nil {
		return "", err
	}
	defer unix.Close(fd)
	return os.Readlink(fmt.Sprintf("/proc/self/fd/%d", fd))
}

// text reads a string argument from the caller's memory.
func (c *heldCall) text(position int) (string, error) {
	if position == 0 || c.arguments[position-1] == 0 {
		return "", nil
	}
	buffer := make([]byte, unix.PathMax)
	local := unix.Iovec{Base: &buffer[0]}
	local.SetLen(len(buffer))
	remote := unix.RemoteIovec{Base: uintptr(c.arguments[position-1]), Len: len(buffer)}
	n, err := unix.ProcessVMReadv(int(c.thread), []unix.Iovec{local}, []unix.RemoteIovec{remote}, 0)
	text, _, _ := bytes.Cut(buffer[:max(n, 0)], []byte{0})
	return string(text), err
}
