package agents

import (
	"errors"
	"fmt"
	"time"
)

// Kind says what a run should do about an Error.
type Kind string

// The kinds of Error.
const (
	// Fatal will recur until the user acts: a bad key, an unknown model, a missing program.
	Fatal Kind = "fatal"
	// Unavailable is a rate limit or an outage that outlasted the request's Patience.
	Unavailable Kind = "unavailable"
	// Failed concerns this call alone: a timeout, garbage, or three replies that were refused.
	Failed Kind = "failed"
	// Spent means that the call's Allowance is used up.
	Spent Kind = "spent"
)

// Error is a classified failure of a call.
type Error struct {
	Kind       Kind
	Message    string
	Remedy     string
	RetryAfter time.Duration // as the provider asked, or zero
}

func (e *Error) Error() string {
	if e.Remedy == "" {
		return e.Message
	}
	return e.Message + "; " + e.Remedy
}

// KindOf returns the kind of an error from Call. It is empty for nil and for a context's error.
func KindOf(err error) Kind {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.Kind
	}
	return ""
}

func failed(format string, args ...any) *Error {
	return &Error{Kind: Failed, Message: fmt.Sprintf(format, args...)}
}

func fatal(remedy, format string, args ...any) *Error {
	return &Error{Kind: Fatal, Message: fmt.Sprintf(format, args...), Remedy: remedy}
}
