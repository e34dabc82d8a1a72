package reporttest

import (
	"time"

	"golang.org/x/sys/unix"
)

// ProcessCPU is the CPU time used so far, which other load on the machine does not inflate.
func ProcessCPU() time.Duration { return clock(unix.CLOCK_PROCESS_CPUTIME_ID) }

// ThreadCPU is ProcessCPU for the calling thread alone.
func ThreadCPU() time.Duration { return clock(unix.CLOCK_THREAD_CPUTIME_ID) }

func clock(id int32) time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(id, &now) // it fails only for an unknown clock
	return time.Duration(now.Nano())
}
