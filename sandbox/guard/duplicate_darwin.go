package guard

import (
	"os"

	"golang.org/x/sys/unix"
)

// duplicate copies an open file to a new path, by reflink where the file system can.
func duplicate(source *os.File, to string) error {
	if unix.Fclonefileat(int(source.Fd()), unix.AT_FDCWD, to, 0) == nil {
		return nil
	}
	return copyBytes(source, to)
}
