package sandbox

import (
	"maps"

	"golang.org/x/sys/unix"
)

// Newer architectures lack these older calls.
func init() {
	maps.Copy(attributeCalls, map[uint32]fileArguments{
		unix.SYS_CHMOD:     {path: 1},
		unix.SYS_CHOWN:     {path: 1},
		unix.SYS_LCHOWN:    {path: 1, onLink: true},
		unix.SYS_UTIME:     {path: 1},
		unix.SYS_UTIMES:    {path: 1},
		unix.SYS_FUTIMESAT: {fd: 1, path: 2},
	})
}
