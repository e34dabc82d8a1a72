//go:build !headless

package launch

import (
	"cultivar/ui"
	"cultivar/ui/launch/hush"
)

// Window opens the window on a project, or on the welcome page if the path is empty.
func Window(project string) error {
	hush.End()
	return ui.Run(project)
}
