package ui

import (
	"context"
	"html"
	"runtime"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/systray"
	"github.com/godbus/dbus/v5"

	"cultivar/assets"
)

// tray is the app's icon among the system's. Fyne's own tray cannot be started
// once the app runs, and this one should appear only when it is asked for.
type tray struct {
	started bool
	status  *systray.MenuItem // nil until the tray is ready
	text    string
}

// trayAvailable keeps the window from being hidden where nothing could bring it back.
func trayAvailable() bool {
	if runtime.GOOS == "darwin" {
		return true
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	bus, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithContext(ctx))
	if err != nil {
		return false
	}
	defer bus.Close()
	var owned bool
	return bus.Auth(nil) == nil && bus.Hello() == nil &&
		bus.BusObject().Call("org.freedesktop.DBus.NameHasOwner", 0, "org.kde.StatusNotifierWatcher").Store(&owned) == nil && owned
}

func (s *shell) hideInTray() {
	s.window.Hide()
	if s.inFront = false; s.tray.started {
		return
	}
	s.tray.started = true
	start, _ := systray.RunWithExternalLoop(func() { s.do(s.fillTray) }, nil)
	start()
}

func (s *shell) fillTray() {
	systray.SetIcon(assets.IconPNG)
	systray.SetTooltip(appName)
	if runtime.GOOS != "darwin" { // some trays need a title, which macOS would print beside the icon
		systray.SetTitle(appName)
	}
	s.tray.status = systray.AddMenuItem(s.tray.text, "")
	s.tray.status.Disable()
	show, quit := systray.AddMenuItem("Show the window", ""), systray.AddMenuItem("Quit", "")
	go func() {
		for {
			select {
			case <-show.ClickedCh:
				s.do(s.window.Show)
			case <-quit.ClickedCh:
				s.do(s.window.Show)
				s.do(s.quit)
			}
		}
	}()
}

func (t *tray) setStatus(text string) {
	if t.status != nil && text != t.text {
		t.status.SetTitle(text)
	}
	t.text = text
}

// notify shows a notification of the system's. It may block.
func notify(title, text string) {
	if runtime.GOOS != "darwin" { // there the text is read as markup
		text = html.EscapeString(text)
	}
	fyne.CurrentApp().SendNotification(fyne.NewNotification(title, text))
}
