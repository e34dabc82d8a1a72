// Package hush silences the standard log until the window opens. Fyne complains
// there as it loads, as of the C locale, which would spoil every command's output.
// Go starts this package before Fyne's because its path sorts first.
package hush

import (
	"io"
	"log"
	"os"
)

func init() { log.SetOutput(io.Discard) }

// End lets the standard log speak again.
func End() { log.SetOutput(os.Stderr) }
