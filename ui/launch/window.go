//go:build !headless

package launch

import "cultivar/ui"

// Window opens the window on a project, or on the welcome page if the path is empty.
func Window(project string) error { return ui.Run(project) }
