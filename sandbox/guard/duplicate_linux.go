package guard

import "os"

// duplicate copies an open file to a new path, by reflink where the file system can.
func duplicate(source *os.File, to string) error { return copyBytes(source, to) }
