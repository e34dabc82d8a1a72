package sandbox

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"sync"

	"golang.org/x/sys/unix"
)

// markLimit carries the mark. Linux does not enforce this limit, children inherit
// it, others can read it, and the system call filter keeps it from being changed.
const markLimit = unix.RLIMIT_LOCKS

var marking sync.Mutex

// markNext marks the processes that the app starts until done is called. A limit
// belongs to the whole app, so it is set for one start at a time.
func (t *tree) markNext(environment) (done func()) {
	marking.Lock()
	var usual unix.Rlimit
	if unix.Getrlimit(markLimit, &usual) != nil || unix.Setrlimit(markLimit, &unix.Rlimit{Cur: uint64(t.mark), Max: usual.Max}) != nil {
		return marking.Unlock // inside another sandbox, whose mark stays
	}
	return func() {
		_ = unix.Setrlimit(markLimit, &usual)
		marking.Unlock()
	}
}

// markedProcesses lists the live processes with a matching mark. It spares the
// app's session, where one started by other means may have caught a mark.
func markedProcesses(match func(mark) bool, appSession int) []int {
	proc, err := os.Open("/proc")
	if err != nil {
		return nil
	}
	defer proc.Close()
	names, _ := proc.Readdirnames(-1)
	var pids []int
	for _, name := range names {
		var limit unix.Rlimit
		pid, err := strconv.Atoi(name)
		if err != nil || unix.Prlimit(pid, markLimit, nil, &limit) != nil || !match(mark(limit.Cur)) {
			continue
		}
		if session, err := unix.Getsid(pid); err == nil && session != appSession && isAlive(pid) {
			pids = append(pids, pid)
		}
	}
	return pids
}

// isAlive tells a zombie from a process, even one whose first thread has exited.
func isAlive(pid int) bool {
	status := readProc(pid, "status")
	return status != nil && (!bytes.Contains(status, []byte("\nState:\tZ")) || procField(status, "Threads") > 1)
}

func readProc(pid int, name string) []byte {
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, name))
	return data
}

func procField(table []byte, name string) (value int64) {
	_, rest, _ := bytes.Cut(table, []byte("\n"+name+":"))
	_, _ = fmt.Fscan(bytes.NewReader(rest), &value)
	return value
}

// usesMoreThan leaves out mapped files, which the kernel can drop. The quick sum
// counts pages that forked processes share many times, so the slow one confirms it.
func usesMoreThan(pids []int, limit int64) bool {
	var quick, exact int64
	resident := make([]int64, len(pids))
	for i, pid := range pids {
		status := readProc(pid, "status")
		resident[i] = procField(status, "RssAnon") + procField(status, "RssShmem")
		quick += resident[i]
	}
	if quick<<10 <= limit {
		return false
	}
	for i, pid := range pids {
		if shares := readProc(pid, "smaps_rollup"); len(shares) > 0 {
			exact += procField(shares, "Pss_Anon") + procField(shares, "Pss_Shmem")
		} else if isAlive(pid) {
			exact += resident[i]
		}
	}
	return exact<<10 > limit
}

// ownBinary returns a path by which a child that inherits the files can run this
// program, even after it was replaced or deleted.
func ownBinary() (string, []*os.File, error) {
	binary, err := os.Open("/proc/self/exe")
	return "/proc/self/fd/3", []*os.File{binary}, err
}
