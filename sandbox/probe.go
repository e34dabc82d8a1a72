package sandbox

import "errors"

// ErrUnavailable refuses code that the user did not write where nothing can confine it.
var ErrUnavailable = errors.New(`this machine has no kernel sandbox, so code written by agents is not run; ` +
	`to run it unconfined, set "sandbox.enabled" to false in config.json`)
