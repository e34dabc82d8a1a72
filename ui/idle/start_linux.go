//go:build !ci

package idle

import (
	"syscall"
	"time"

	"fyne.io/fyne/v2"
	"github.com/go-gl/glfw/v3.3/glfw"
)

// Start lets the app's windows sleep from now on. Call it before the app runs.
func Start(app fyne.App) {
	fyne.SetCurrentApp(stillApp{app})
	shared.wait = func(longest time.Duration) { glfw.WaitEventsTimeout(longest.Seconds()) }
	shared.interrupt = glfw.PostEmptyEvent
	var try func()
	try = func() {
		// Once the app has quit, and GLFW with it, Do calls its function on the caller's thread.
		if syscall.Gettid() == syscall.Getpid() {
			time.AfterFunc(shared.sleep(), func() { fyne.Do(try) })
		}
	}
	app.Lifecycle().SetOnStarted(func() { time.AfterFunc(inputTime, func() { fyne.Do(try) }) })
}

// stillApp has a caret that does not blink. Each step of a blink repaints the whole
// window, for as long as a field has the keyboard.
type stillApp struct{ fyne.App }

func (a stillApp) Settings() fyne.Settings { return stillSettings{a.App.Settings()} }

type stillSettings struct{ fyne.Settings }

func (stillSettings) ShowAnimations() bool { return false }
