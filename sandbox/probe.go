package sandbox

import (
	"errors"
	"os"
)

// ErrUnavailable refuses code that the user did not write where nothing can confine it.
var ErrUnavailable = errors.New(`this machine has no kernel sandbox, so code written by agents is not run; ` +
	`to run it unconfined, set "sandbox.enabled" to false in config.json`)

// The names of the protections in a Report.
const (
	ProtectWrites     = "Writes stay in the experiment"
	ProtectReads      = "Hidden paths and credentials are unreadable"
	ProtectAttributes = "Modes and times of other files cannot be changed"
	ProtectSignals    = "Other programs cannot be signalled"
	ProtectSockets    = "Local control sockets are out of reach"
	ProtectNetwork    = "The network can be cut"
)

// Report says what the sandbox enforces on this machine.
type Report struct {
	Name string
	// Available is false if there is no kernel sandbox: see ErrUnavailable.
	Available   bool
	Protections []Protection
}

// Protection is one thing that a sandbox may enforce.
type Protection struct {
	Name     string
	Enforced bool
	Detail   string // its limits, or what it would take
}

// Probe reports what is enforced on this machine.
func Probe() Report { return native().probe() }

// confiner is a way to start a process with limited access.
type confiner interface {
	probe() Report
	start(l *launch, a *access) (*os.Process, error)
}

// unconfined starts processes as they are, for the given reason.
type unconfined string

func (u unconfined) probe() Report {
	report := Report{Name: "none"}
	for _, name := range []string{ProtectWrites, ProtectReads, ProtectAttributes, ProtectSignals, ProtectSockets, ProtectNetwork} {
		report.Protections = append(report.Protections, Protection{Name: name, Detail: string(u)})
	}
	return report
}

func (unconfined) start(l *launch, _ *access) (*os.Process, error) { return l.spawn() }

// choose picks how to start a process under policy, given what the machine has.
func choose(machine confiner, policy Policy) (confiner, error) {
	_, none := machine.(unconfined)
	switch {
	case policy.Off:
		return unconfined(""), nil
	case none && !policy.Trusted:
		return nil, ErrUnavailable
	default:
		return machine, nil
	}
}
