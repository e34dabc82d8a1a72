//go:build !linux || ci

package idle

import "fyne.io/fyne/v2"

// Start does nothing here: sleeping has been tried only under X11.
func Start(fyne.App) {}
