package cluster

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"cultivar/sandbox"
)

const (
	// maxCommands bounds the commands in flight, to spare the login node.
	maxCommands = 4
	// sshFailed is the status with which ssh reports a fault of its own.
	sshFailed = 255
	// outputBegins follows whatever a login shell prints.
	outputBegins = "cultivar-output-begins"
)

// errOffline marks a command that ssh could not carry. It may have run all the same.
var errOffline = errors.New("ssh failed")

// host runs shell scripts where the scheduler's commands are.
type host struct {
	name  string // an ssh destination, or empty for this machine
	turns chan struct{}
}

func newHost(name string) *host { return &host{name, make(chan struct{}, maxCommands)} }

// exchange is a script, on one line so that any login shell can pass it on, and its streams.
type exchange struct {
	script  string
	send    func(io.Writer) error // may be nil
	receive func(io.Reader) error
}

// output runs a script on the given input.
func (h *host) output(ctx context.Context, script, input string) (string, error) {
	return h.outputFrom(ctx, script, func(w io.Writer) error {
		_, err := io.WriteString(w, input)
		return err
	})
}

func (h *host) outputFrom(ctx context.Context, script string, send func(io.Writer) error) (string, error) {
	var output bytes.Buffer
	err := h.run(ctx, exchange{script, send, func(r io.Reader) error {
		_, err := output.ReadFrom(r)
		return err
	}})
	return output.String(), err
}

func (h *host) run(ctx context.Context, e exchange) error {
	select {
	case h.turns <- struct{}{}:
		defer func() { <-h.turns }()
	case <-ctx.Done():
		return ctx.Err()
	}
	cmd := h.command(ctx, "echo; echo "+outputBegins+"; "+e.script)
	complaints, _ := sandbox.CreateLog("", 4<<10)
	cmd.Stderr = complaints
	input, inputErr := cmd.StdinPipe()
	output, outputErr := cmd.StdoutPipe()
	if err := errors.Join(inputErr, outputErr); err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	sent := make(chan error, 1)
	go func() { sent <- sendAndClose(e.send, input) }()
	receiveErr := receiveOutput(e.receive, output)
	err := cmd.Wait()
	sendErr := <-sent
	complaint := strings.TrimSpace(complaints.Tail(2 << 10))
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case sendErr != nil:
		return sendErr
	case h.name != "" && cmd.ProcessState.ExitCode() == sshFailed:
		return fmt.Errorf("%w for %s: %s", errOffline, h.name, complaint)
	case err != nil:
		return fmt.Errorf("%w: %s", err, complaint)
	default:
		return receiveErr
	}
}

func (h *host) command(ctx context.Context, script string) *exec.Cmd {
	args := sandbox.Shell(script)
	if h.name != "" {
		// A login shell, because that is where clusters put their commands on the PATH.
		args = []string{
			"ssh", "-T", "-o", "BatchMode=yes", "-o", "ConnectTimeout=20", "-o", "ServerAliveInterval=15",
			"--", h.name, "bash -lc " + sandbox.Quote(script),
		}
	}
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // Ctrl-C must not interrupt the cancelling of jobs
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = time.Second
	return cmd
}

// sendAndClose reports only faults on this side: a script need not read its input.
func sendAndClose(send func(io.Writer) error, input io.WriteCloser) error {
	defer input.Close()
	if send == nil {
		return nil
	}
	watched := &watchedWriter{Writer: input}
	if err := send(watched); !watched.failed {
		return err
	}
	return nil
}

type watchedWriter struct {
	io.Writer
	failed bool
}

func (w *watchedWriter) Write(data []byte) (int, error) {
	n, err := w.Writer.Write(data)
	w.failed = w.failed || err != nil
	return n, err
}

func receiveOutput(receive func(io.Reader) error, output io.Reader) error {
	lines := bufio.NewReader(output)
	for {
		line, err := lines.ReadString('\n')
		if err != nil {
			return fmt.Errorf("the login shell did not run the command: %w", err)
		}
		if line == outputBegins+"\n" {
			break
		}
	}
	err := receive(lines)
	_, _ = io.Copy(io.Discard, lines)
	return err
}
