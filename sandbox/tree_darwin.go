package sandbox

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// markVariable carries the mark, as macOS shows nothing else that is inherited.
const markVariable = "CULTIVAR_TREE"

const zombieState = 5

func (t *tree) markNext(env environment) (done func()) {
	env.set(markVariable, strconv.FormatUint(uint64(t.mark), 10))
	return func() {}
}

// markedProcesses lists the live processes with a matching mark, and their
// descendants, which may have cleared their environment.
func markedProcesses(match func(mark) bool, _ int) []int {
	all, _ := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Getuid())
	var pids []int
	unmarkedChildren := map[int][]int{}
	for _, process := range all {
		pid, parent := int(process.Proc.P_pid), int(process.Eproc.Ppid)
		switch {
		case process.Proc.P_stat == zombieState:
		case match(markOf(pid)):
			pids = append(pids, pid)
		default:
			unmarkedChildren[parent] = append(unmarkedChildren[parent], pid)
		}
	}
	for i := 0; i < len(pids); i++ {
		pids = append(pids, unmarkedChildren[pids[i]]...)
	}
	return pids
}

func markOf(pid int) mark {
	arguments, _ := unix.SysctlRaw("kern.procargs2", pid)
	_, rest, _ := bytes.Cut(arguments, []byte("\x00"+markVariable+"="))
	digits, _, _ := bytes.Cut(rest, []byte{0})
	value, _ := strconv.ParseUint(string(digits), 10, 64)
	return mark(value)
}

func usesMoreThan(pids []int, limit int64) bool {
	list := strings.ReplaceAll(strings.Trim(fmt.Sprint(pids), "[]"), " ", ",")
	output, _ := exec.Command("/bin/ps", "-o", "rss=", "-p", list).Output()
	var total int64
	for field := range strings.FieldsSeq(string(output)) {
		kilobytes, _ := strconv.ParseInt(field, 10, 64)
		total += kilobytes
	}
	return total<<10 > limit
}

func ownBinary() (string, []*os.File, error) {
	path, err := os.Executable()
	return path, nil, err
}
