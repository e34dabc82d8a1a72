// Package ui is the window: the welcome page, and the shell around a project's views.
package ui

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"
	"fyne.io/fyne/v2/driver"

	"cultivar/agents"
	"cultivar/ui/idle"
	"cultivar/ui/prefs"
	"cultivar/ui/style"
)

const (
	appName = "Cultivar"
	appID   = "app.cultivar.Cultivar"
)

// Run shows the window until it is closed. With no project it shows the welcome page.
func Run(projectPath string) error {
	if projectPath != "" {
		if _, err := classify(projectPath); err != nil {
			return err
		}
	}
	desktop := newApp()
	idle.Start(desktop)
	var s *shell
	err := style.Catch(func() {
		s = newShell(desktop.NewWindow(appName), waking(style.NewDispatcher(func(err error) { s.reportFault(err) })))
		s.begin(projectPath)
		s.window.Show()
		style.MatchScreen(s.window.Canvas())
	})
	if s != nil {
		defer s.closeProject()
	}
	if s == nil || !hasSurface(s.window) {
		return explainNoWindow(projectPath)
	}
	if err == nil {
		go adoptLoginPath()
		err = style.Catch(desktop.Run)
	}
	if fault, ok := errors.AsType[*style.Panic](err); ok {
		s.outlive(fault)
	}
	return err
}

func newApp() fyne.App {
	metadata := fyne.AppMetadata{ID: appID, Name: appName, Icon: style.AppIcon, Migrations: map[string]bool{"fyneDo": true}}
	app.SetMetadata(metadata)
	desktop := app.NewWithID(appID)
	desktop.Settings().SetTheme(prefs.Theme())
	return desktop
}

// waking wakes the window to take an update, and keeps it awake to draw the result.
func waking(do style.Dispatcher) style.Dispatcher {
	return func(update func()) {
		do(func() {
			defer idle.Wake()
			update()
		})
		idle.Wake()
	}
}

// adoptLoginPath can take seconds, which the window does not wait for.
func adoptLoginPath() {
	if err := agents.AdoptLoginPath(context.Background()); err != nil {
		fyne.LogError("Cannot read the PATH of the login shell", err)
	}
}

// hasSurface reports whether the system gave the window anything to draw on. If not, Fyne would wait forever.
func hasSurface(window fyne.Window) (has bool) {
	if native, ok := window.(driver.NativeWindow); ok {
		native.RunNative(func(context any) {
			has = context != driver.X11WindowContext{} && context != driver.MacWindowContext{} && context != driver.WaylandWindowContext{}
		})
	}
	return has
}

func explainNoWindow(projectPath string) error {
	if projectPath == "" {
		projectPath = "PROJECT"
	}
	err := fmt.Errorf("the window cannot open: it needs a display with OpenGL 2.1, which remote desktops and virtual machines may lack "+
		"(on Debian, libgl1-mesa-dri supplies it). Everything also works without the window: cultivar run %s", projectPath)
	notify(appName+" cannot open its window", err.Error()) // started from a menu, nobody reads what is printed
	return err
}

// outlive lets a run go on after a fault has taken the window down.
func (s *shell) outlive(fault *style.Panic) {
	fmt.Fprintf(os.Stderr, "%v\n%s\n", fault, fault.Stack)
	if s.workspace == nil || !s.workspace.state.Going() {
		return
	}
	_ = style.Catch(s.window.Hide) // it may be past hiding
	const message = "The window failed. The run goes on; open the project again to follow it."
	fmt.Fprintln(os.Stderr, message)
	notify(appName, message)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	s.workspace.session.Wait(ctx)
}
