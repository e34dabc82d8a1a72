//go:build integration && linux

package ui

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"

	"cultivar/core"
	"cultivar/core/project"
	"cultivar/core/store"
	"cultivar/examples"
	"cultivar/ui/screentest"
	"cultivar/ui/style/styletest"
)

// The place of the Run button in the orbits example, at 1280×800.
const runX, runY = 190, 52

// machine is a user's computer: an empty home, a display, and the real program.
type machine struct {
	*screentest.Screen
	*styletest.Loop
	tb          testing.TB
	binary, dir string
	env         []string
}

func newMachine(tb testing.TB) *machine {
	m := &machine{tb: tb, binary: screentest.Build(tb), Screen: screentest.Start(tb), Loop: styletest.New(tb)}
	home := tb.TempDir()
	tb.Setenv("HOME", home)
	tb.Setenv("XDG_CONFIG_HOME", "")
	m.dir = filepath.Join(home, `it's "my" $(project) 実験`)
	m.env = []string{"HOME=" + home, "PATH=/usr/bin:/bin", "TERM=xterm", "LANG=en_US.UTF-8", "FYNE_SCALE=1", "DBUS_SESSION_BUS_ADDRESS=unix:path=" + home + "/no-bus"}
	return m
}

func (m *machine) command(arguments ...string) *exec.Cmd {
	program := exec.Command(m.binary, arguments...)
	program.Env = m.env
	return program
}

func (m *machine) untilLatest(what string, holds func(store.Run) bool) (run store.Run) {
	m.tb.Helper()
	m.Until(what, func() bool {
		reader, err := store.OpenReader(m.dir)
		if err != nil {
			return false
		}
		defer reader.Close()
		time.Sleep(50 * time.Millisecond)
		run, err = reader.Latest()
		return err == nil && holds(run)
	})
	return run
}

func finished(run store.Run) bool { return run.State == store.Finished }

func TestIntegrationOrbitsIsSolvedFromTheWindowAndOpenedInXterm(t *testing.T) {
	m := newMachine(t)
	must(t, examples.Copy("orbits", m.dir))
	p, err := project.Load(m.dir)
	must(t, err)
	p, err = p.With(3000, "budget", "evaluations")
	must(t, err)
	must(t, p.Save())
	writeFile(t, filepath.Join(os.Getenv("HOME"), ".bashrc"), `echo "$XTERM_VERSION" > opened-in; exit`)
	bin := t.TempDir() // so that xterm is the only terminal
	for _, name := range []string{"xterm", "rm"} {
		path, err := exec.LookPath(name)
		must(t, err)
		must(t, os.Symlink(path, filepath.Join(bin, name)))
	}
	m.env = append(m.env, "SHELL=/bin/bash", "PATH="+bin)

	m.Open(m.command(m.dir), "Orbits")
	m.Screen.Do("sleep", 1, "mousemove", runX, runY, "sleep", 0.3, "click", 1)
	run := m.untilLatest("the run has finished", finished)
	status, err := m.command("status", m.dir, "--json").Output()
	if must(t, err); run.Evaluations != 3000 || !strings.Contains(string(status), "distance**1.5") {
		t.Errorf("the run did not find Kepler's law: %s", status)
	}

	m.Screen.Do("key", "ctrl+t")
	m.Until("xterm has opened in the project", func() bool {
		version, _ := os.ReadFile(filepath.Join(m.dir, "opened-in"))
		return strings.HasPrefix(string(version), "XTerm")
	})
}

func TestIntegrationWithoutOpenGLItPointsToTheCommandLine(t *testing.T) {
	m := newMachine(t)
	for name, env := range map[string][]string{
		"no display": nil,
		"no OpenGL":  {m.Env, "__GLX_VENDOR_LIBRARY_NAME=mesa", "LIBGL_DRIVERS_PATH=" + t.TempDir(), "GALLIUM_DRIVER=none", "MESA_GL_VERSION_OVERRIDE=1.1"},
	} {
		program := m.command()
		program.Env = append(program.Env, env...)
		stubborn := time.AfterFunc(time.Minute, func() { _ = program.Process.Kill() })
		output, _ := program.CombinedOutput()
		if stubborn.Stop(); program.ProcessState.ExitCode() != 1 || !strings.Contains(string(output), "cultivar run") {
			t.Errorf("with %s it ended with %v: %s", name, program.ProcessState, output)
		}
	}
}

// services are the tray and the notification service, on a bus of the test's own.
type services struct {
	bus  *dbus.Conn
	mu   sync.Mutex
	seen map[string]string
}

func (d *services) note(what, text string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.seen[what] = text
}

func (d *services) saw(what string) string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.seen[what]
}

func (d *services) RegisterStatusNotifierItem(sender dbus.Sender, _ string) *dbus.Error {
	d.note("tray", string(sender))
	return nil
}

func (d *services) Notify(_ string, _ uint32, _, title, _ string, _ []string, _ map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
	d.note("notification", title)
	return 1, nil
}

func (m *machine) startServices() *services {
	config := filepath.Join(m.tb.TempDir(), "bus.conf")
	writeFile(m.tb, config, `<busconfig><listen>unix:dir=`+os.TempDir()+`</listen>
		<policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>`)
	daemon := exec.Command("dbus-daemon", "--config-file="+config, "--print-address", "--nofork")
	output, err := daemon.StdoutPipe()
	must(m.tb, err)
	m.Keep(daemon)
	address, err := bufio.NewReader(output).ReadString('\n')
	must(m.tb, err)
	m.env = append(m.env, "DBUS_SESSION_BUS_ADDRESS="+strings.TrimSpace(address))
	d := &services{seen: map[string]string{}}
	d.bus, err = dbus.Connect(strings.TrimSpace(address))
	must(m.tb, err)
	m.tb.Cleanup(func() { d.bus.Close() })
	for name, path := range map[string]dbus.ObjectPath{"org.kde.StatusNotifierWatcher": "/StatusNotifierWatcher", "org.freedesktop.Notifications": "/org/freedesktop/Notifications"} {
		must(m.tb, d.bus.Export(d, path, name))
		_, err := d.bus.RequestName(name, 0)
		must(m.tb, err)
	}
	return d
}

func (m *machine) showing(title string) bool {
	search := exec.Command("xdotool", "search", "--onlyvisible", "--name", title)
	search.Env = []string{m.Env}
	return search.Run() == nil
}

func TestIntegrationARunGoesOnInTheTrayAndNotifies(t *testing.T) {
	m := newMachine(t)
	d := m.startServices()
	writeFile(t, filepath.Join(m.dir, project.ConfigName), gatedSearch)
	writeFile(t, filepath.Join(m.dir, "gate/shut"), "")
	p, err := project.Load(m.dir)
	must(t, err)
	must(t, core.Trust(p))
	m.Open(m.command(m.dir), "Gated")
	m.Screen.Do("sleep", 1, "key", "ctrl+Return")
	m.untilLatest("the run is going", func(run store.Run) bool { return run.Experiments > 0 })
	m.Screen.Do("sleep", 2, "key", "ctrl+q", "Tab", "Tab", "space") // the dialog's second button
	m.Until("it is in the tray", func() bool { return d.saw("tray") != "" && !m.showing("Gated") })

	writeFile(t, filepath.Join(m.dir, "gate/open"), "")
	m.Until("it notifies", func() bool { return d.saw("notification") == "Gated has finished" })
	const showItem = int32(2)
	must(t, d.bus.Object(d.saw("tray"), "/StatusNotifierMenu").Call("com.canonical.dbusmenu.Event", 0, showItem, "clicked", dbus.MakeVariant(""), uint32(0)).Err)
	m.Until("the window is back", func() bool { return m.showing("Gated") })
}

// cpuTime is what all of a process's threads have used.
func cpuTime(tb testing.TB, program *exec.Cmd) (used time.Duration) {
	files, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", program.Process.Pid))
	for _, file := range files {
		text, _ := os.ReadFile(file)
		first, _, _ := strings.Cut(string(text), " ")
		nanoseconds, err := strconv.Atoi(first)
		must(tb, err)
		used += time.Duration(nanoseconds)
	}
	return used
}

// BenchmarkLaunch times the orbits example from exec until its window has been drawn and has obeyed a key.
func BenchmarkLaunch(b *testing.B) {
	m := newMachine(b)
	must(b, examples.Copy("orbits", m.dir))
	var used time.Duration
	for b.Loop() {
		program := m.command(m.dir)
		program.Env = append(program.Env, m.Env)
		must(b, program.Start())
		m.Until("it is shown", func() bool { return m.showing("Orbits") })
		m.Screen.Do("search", "--name", "Orbits", "windowfocus", "--sync")
		m.Screen.Do("key", "ctrl+n")
		m.Until("it has obeyed", func() bool { return m.showing("New project") })
		used += cpuTime(b, program)
		must(b, program.Process.Kill())
		_ = program.Wait() // it was killed
	}
	b.ReportMetric(float64(used.Milliseconds())/float64(b.N), "cpu-ms/op")
}

// BenchmarkIdle measures the share of a core that each view of a finished run uses when left alone.
func BenchmarkIdle(b *testing.B) {
	const watched = 10 * time.Second
	m := newMachine(b)
	must(b, examples.Copy("orbits", m.dir))
	must(b, m.command("run", m.dir).Run())
	program := m.command(m.dir)
	m.Open(program, "Orbits")
	for b.Loop() {
		watch := func(name, keys string) {
			m.Screen.Do("sleep", 1, "key", keys, "sleep", 4)
			before := cpuTime(b, program)
			time.Sleep(watched)
			b.ReportMetric(100*float64(cpuTime(b, program)-before)/float64(watched), name+"-cpu-%")
		}
		for v, name := range viewNames {
			watch(name, fmt.Sprint("ctrl+", v+1))
		}
		m.Screen.Do("key", "ctrl+2")
		watch("Field", "ctrl+f")
	}
}
