package sandbox

import (
	"os"
	"os/exec"
	"slices"
	"sync"
)

const sandboxExec = "/usr/bin/sandbox-exec"

var native = sync.OnceValue(func() confiner {
	trial := append(seatbeltArguments(&access{}), "/usr/bin/true")
	if output, err := exec.Command(sandboxExec, trial...).CombinedOutput(); err != nil {
		return unconfined("sandbox-exec does not work here: " + string(output))
	}
	return seatbelt{}
})

// seatbelt confines with the sandbox of macOS.
type seatbelt struct{}

func (seatbelt) probe() Report {
	return Report{Name: "Seatbelt", Available: true, Protections: []Protection{
		{ProtectWrites, true, ""},
		{ProtectReads, true, ""},
		{ProtectAttributes, true, ""},
		{ProtectSignals, true, ""},
		{ProtectSockets, true, "most system services stay reachable"},
		{ProtectNetwork, true, "loopback is cut too"},
	}}
}

func (seatbelt) start(l *launch, a *access) (*os.Process, error) {
	l.args = slices.Concat([]string{sandboxExec}, seatbeltArguments(a), []string{l.program}, l.args[1:])
	l.program = sandboxExec
	return l.spawn()
}
