package sandbox

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"

	"cultivar/sandbox/paths"
)

// The first version of Landlock that has each feature.
const (
	abiRefer    = 2
	abiTruncate = 3
	abiScopes   = 6
	abiSockets  = 9
)

var native = sync.OnceValue(func() confiner {
	abi, err := ll.LandlockGetABIVersion()
	if err != nil || abi < 1 {
		return unconfined("needs Linux 5.13 or later with Landlock enabled")
	}
	return landlock{abi: abi, filters: probeFilters()}
})

// landlock confines with Landlock, and with a system call filter where that falls short.
type landlock struct {
	abi     int
	filters filterSupport
}

func (k landlock) probe() Report {
	protection := func(name string, enforced bool, limit, need string) Protection {
		if !enforced {
			return Protection{name, false, need}
		}
		return Protection{name, true, limit}
	}
	writeLimit := "/dev/shm is shared"
	if k.abi < abiTruncate && k.filters < canAsk {
		writeLimit += "; other files can be truncated before Linux 6.2"
	}
	if k.abi < abiRefer {
		writeLimit += "; files cannot move between folders before Linux 5.19"
	}
	return Report{Name: fmt.Sprintf("Landlock, ABI %d", k.abi), Available: true, Protections: []Protection{
		{ProtectWrites, true, writeLimit},
		{ProtectReads, true, "names and sizes stay visible"},
		protection(ProtectAttributes, k.filters == canAsk, "deliberate evasion is possible", "needs seccomp notifications"),
		protection(ProtectSignals, k.abi >= abiScopes, "", "needs Linux 6.12"),
		protection(ProtectSockets, k.abi >= abiSockets, "", "needs Landlock ABI 9"),
		protection(ProtectNetwork, k.filters >= canRefuse, "loopback is cut too", "needs seccomp on x86-64 or arm64"),
	}}
}

// start restricts one thread, which starts the process and then ends. The app's
// other threads stay free, and no helper program is needed.
func (k landlock) start(l *launch, a *access) (process *os.Process, err error) {
	if a.noNetwork && k.filters < canRefuse {
		return nil, errors.New(`this machine cannot cut the network; set "sandbox.network" to true in config.json`)
	}
	reads, err := k.readRules(a)
	if err != nil {
		return nil, err
	}
	writes, err := k.writeRules(a)
	if err != nil {
		return nil, err
	}
	defer writes.Close()
	listener := -1
	onDoomedThread(func() {
		if err = restrictThread(reads, writes); err != nil {
			return
		}
		if listener, err = installFilter(k.filters, a.noNetwork); err == nil {
			process, err = l.spawn()
		}
	})
	if listener >= 0 {
		l.tree.monitor = watchAttributes(listener, a.writable)
	}
	return process, err
}

// onDoomedThread runs work on a thread that then exits.
func onDoomedThread(work func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		runtime.LockOSThread()
		if unix.Gettid() != os.Getpid() {
			work()
			return
		}
		// The main thread cannot exit. Holding it sends the work to another.
		defer runtime.UnlockOSThread()
		onDoomedThread(work)
	}()
	<-done
}

func restrictThread(layers ...ruleset) error {
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return os.NewSyscallError("prctl", err)
	}
	for _, layer := range layers {
		err := ll.LandlockRestrictSelf(int(layer.Fd()), 0)
		runtime.KeepAlive(layer)
		if err != nil {
			return os.NewSyscallError("landlock_restrict_self", err)
		}
	}
	return dropCapabilities()
}

// dropCapabilities leaves root only its powers over files, which Landlock bounds.
func dropCapabilities() error {
	const kept = 1<<unix.CAP_CHOWN | 1<<unix.CAP_DAC_OVERRIDE | 1<<unix.CAP_FOWNER | 1<<unix.CAP_IPC_LOCK
	header := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	var held [2]unix.CapUserData
	if err := unix.Capget(&header, &held[0]); err != nil || held[0].Permitted|held[1].Permitted == 0 {
		return os.NewSyscallError("capget", err)
	}
	reduced := [2]unix.CapUserData{{Effective: held[0].Effective & kept, Permitted: held[0].Permitted & kept}}
	return os.NewSyscallError("capset", unix.Capset(&header, &reduced[0]))
}

const (
	fileWrites   = ll.AccessFSWriteFile | ll.AccessFSTruncate | ll.AccessFSResolveUnix
	folderWrites = fileWrites | ll.AccessFSRemoveDir | ll.AccessFSRemoveFile | ll.AccessFSMakeDir | ll.AccessFSMakeReg |
		ll.AccessFSMakeSock | ll.AccessFSMakeFifo | ll.AccessFSMakeSym | ll.AccessFSRefer
)

// known drops the rights that this kernel lacks.
func (k landlock) known(rights uint64) uint64 {
	for right, since := range map[uint64]int{ll.AccessFSRefer: abiRefer, ll.AccessFSTruncate: abiTruncate, ll.AccessFSResolveUnix: abiSockets} {
		if k.abi < since {
			rights &^= right
		}
	}
	return rights
}

// devices are written by ordinary research: terminals, GPUs, interconnects and
// the sockets that look up users.
var devices = sync.OnceValue(func() []string {
	paths := existing("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty", "/dev/ptmx", "/dev/pts",
		"/dev/nvidia*", "/dev/dri", "/dev/kfd", "/dev/dxg", "/dev/accel*", "/dev/infiniband",
		"/run/nvidia-persistenced/socket", "/tmp/nvidia-mps/control", "/var/lib/sss/pipes/nss", "/run/systemd/userdb")
	if os.Geteuid() != 0 { // CUDA names its threads there, but root could change kernel settings
		paths = append(paths, "/proc")
	}
	return paths
})

var resolverSockets = sync.OnceValue(func() []string {
	return existing("/run/nscd/socket", "/run/systemd/resolve/io.systemd.Resolve", "/run/avahi-daemon/socket")
})

func existing(patterns ...string) (paths []string) {
	for _, pattern := range patterns {
		matches, _ := filepath.Glob(pattern)
		paths = append(paths, matches...)
	}
	return paths
}

var sharedMemory = sync.OnceValue(func() string { return paths.Real("/dev/shm") })

func (k landlock) writeRules(a *access) (ruleset, error) {
	attributes := ll.RulesetAttr{HandledAccessFS: k.known(folderWrites | ll.AccessFSMakeChar | ll.AccessFSMakeBlock)}
	if k.abi >= abiScopes {
		attributes.Scoped = ll.ScopeSignal | ll.ScopeAbstractUnixSocket
	}
	rules, err := newRuleset(attributes)
	if err != nil {
		return rules, err
	}
	onFiles, onFolders := k.known(fileWrites), k.known(folderWrites)
	for _, path := range append([]string{sharedMemory()}, a.writable...) {
		if errors.Is(rules.allow(unix.AT_FDCWD, path, onFolders), unix.EINVAL) { // not a folder
			_ = rules.allow(unix.AT_FDCWD, path, onFiles)
		}
	}
	special := devices()
	if !a.noNetwork {
		special = slices.Concat(special, resolverSockets())
	}
	for _, path := range special {
		_ = rules.allow(unix.AT_FDCWD, path, onFiles)
	}
	return rules, nil
}

// ruleset is one layer of Landlock rules. What no rule allows is refused, so a
// rule that cannot be added takes nothing from safety.
type ruleset struct{ *os.File }

func newRuleset(attributes ll.RulesetAttr) (ruleset, error) {
	fd, err := ll.LandlockCreateRuleset(&attributes, 0)
	if err != nil {
		return ruleset{}, os.NewSyscallError("landlock_create_ruleset", err)
	}
	return ruleset{os.NewFile(uintptr(fd), "landlock")}, nil
}

func (r ruleset) allow(folder int, name string, rights uint64) error {
	fd, err := unix.Openat(folder, name, unix.O_PATH|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	return ll.LandlockAddPathBeneathRule(int(r.Fd()), &ll.PathBeneathAttr{AllowedAccess: rights, ParentFd: fd}, 0)
}
