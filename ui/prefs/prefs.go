// Package prefs is what the window remembers between launches.
package prefs

import (
	"os"
	"slices"

	"fyne.io/fyne/v2"

	"cultivar/ui/style"
)

const maxRecent = 8

func store() fyne.Preferences { return fyne.CurrentApp().Preferences() }

// Theme is the chosen appearance.
func Theme() style.Theme {
	return style.Theme(store().StringWithFallback("theme", string(style.SystemTheme)))
}

// SetTheme chooses an appearance and applies it.
func SetTheme(theme style.Theme) {
	store().SetString("theme", string(theme))
	fyne.CurrentApp().Settings().SetTheme(theme)
}

// Terminal is the choice to pass to terminal.Open.
func Terminal() string { return store().String("terminal") }

// SetTerminal chooses a terminal by name or command.
func SetTerminal(choice string) { store().SetString("terminal", choice) }

// Recent lists the config files that were opened and still exist, newest first.
func Recent() []string {
	return slices.DeleteFunc(slices.Clone(store().StringList("recent")), func(file string) bool {
		_, err := os.Stat(file)
		return err != nil
	})
}

// AddRecent notes that a config file was opened.
func AddRecent(file string) {
	recent := append([]string{file}, slices.DeleteFunc(Recent(), func(other string) bool { return other == file })...)
	store().SetStringList("recent", recent[:min(len(recent), maxRecent)])
}

// WindowSize is the size that the window last had.
func WindowSize() fyne.Size {
	return fyne.NewSize(float32(store().FloatWithFallback("width", 1280)), float32(store().FloatWithFallback("height", 800)))
}

// SetWindowSize remembers the window's size.
func SetWindowSize(size fyne.Size) {
	store().SetFloat("width", float64(size.Width))
	store().SetFloat("height", float64(size.Height))
}
