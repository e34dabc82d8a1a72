//go:build headless

package launch

import "errors"

// Window explains that this build has no window.
func Window(string) error {
	return errors.New(`this build has no window; use "cultivar run PROJECT", or see "cultivar --help"`)
}
