package core

import (
	"context"
	"runtime"
	"time"

	"cultivar/sandbox"
)

// A run that is over sooner than this never starts a process to stay awake.
const awakeAfter = 20 * time.Second

// keepAwake keeps the machine from idle sleep until release is called.
func keepAwake(ctx context.Context) (release func()) {
	args := []string{"systemd-inhibit", "--what=idle:sleep", "--who=Cultivar", "--why=A run is going", "--no-ask-password", "sleep", "infinity"}
	if runtime.GOOS == "darwin" {
		args = []string{"caffeinate", "-i"}
	}
	ctx, cancel := context.WithCancel(ctx)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		select {
		case <-time.After(awakeAfter):
			// A machine without the program, such as a login node, does not idle-sleep.
			_, _ = sandbox.Run(ctx, sandbox.Command{Args: args, Policy: sandbox.Policy{Off: true}})
		case <-ctx.Done():
		}
	}()
	return func() {
		cancel()
		<-ended
	}
}
