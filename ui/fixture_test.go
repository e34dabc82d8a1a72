package ui

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"cultivar/core"
	"cultivar/core/project"
	"cultivar/core/store"
	"cultivar/ui/style/styletest"
)

// Configs that the tests share.
const (
	quickSearch = `{"name": "Quick", "workflow": "builtin:random", "budget": {"evaluations": 3},
		"candidate": {"kind": "params", "space": {"x": {"min": 0, "max": 1}}}, "evaluator": {"command": "echo Best metric: 1.5", "deterministic": true}}`
	// gatedSearch waits in each evaluation until the file gate/open exists.
	gatedSearch = `{"name": "Gated", "workflow": "builtin:random", "budget": {"evaluations": 3}, "candidate": {"kind": "params", "space": {"x": {"min": 0, "max": 1}}},
		"evaluator": {"command": "echo waiting; until [ -e \"$CULTIVAR_PROJECT/gate/open\" ]; do sleep 0.02; done; echo Best metric: 1", "deterministic": true},
		"sandbox": {"writable": ["gate"]}}`
)

// desk is the window under Fyne's test driver.
type desk struct {
	*shell
	*styletest.Loop
	t   testing.TB
	dir string
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func writeFile(tb testing.TB, path, text string) {
	tb.Helper()
	must(tb, os.MkdirAll(filepath.Dir(path), 0o755))
	must(tb, os.WriteFile(path, []byte(text), 0o755))
}

func newDesk(t testing.TB) *desk {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("PATH", "/usr/bin:/bin")
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+filepath.Join(t.TempDir(), "no-bus"))
	d := &desk{Loop: styletest.New(t), t: t, dir: filepath.Join(home, "project")}
	must(t, os.Mkdir(d.dir, 0o755))
	d.shell = newShell(test.NewTempWindow(t, nil), d.Do)
	d.inFront = true
	t.Cleanup(func() {
		d.closeProject()
		// A view's last read of the record can add a file while the folder is being removed.
		d.Until("the files are removed", func() bool { return os.RemoveAll(home) == nil })
	})
	return d
}

// openDesk opens a project that the user trusts.
func openDesk(t testing.TB, config string) *desk {
	d := newDesk(t)
	d.write(project.ConfigName, config)
	must(t, os.Mkdir(filepath.Join(d.dir, "gate"), 0o755))
	must(t, core.Trust(d.load()))
	d.begin(d.dir)
	return d
}

func (d *desk) write(name, text string) { writeFile(d.t, filepath.Join(d.dir, name), text) }

func (d *desk) load() *project.Project {
	p, err := project.Load(d.dir)
	must(d.t, err)
	return p
}

func (d *desk) see(text string) {
	d.t.Helper()
	d.UntilShown(d.window, text)
}

func (d *desk) tap(label string) {
	d.t.Helper()
	d.see(label)
	styletest.Tap(d.t, d.window, label)
}

func (d *desk) untilRun(id int, state store.State) {
	d.t.Helper()
	d.Until("the run is "+string(state), func() bool {
		w := d.workspace
		return w.state.Latest.ID == id && w.phase.state == state && !w.phase.starting && w.state.Shown != nil && w.state.Shown.Run.State == state
	})
}

// choose picks an item of the main menu by its labels, as in "Run > Stop".
func (d *desk) choose(path string) {
	d.t.Helper()
	item := &fyne.MenuItem{ChildMenu: &fyne.Menu{}}
	for _, menu := range d.window.MainMenu().Items {
		item.ChildMenu.Items = append(item.ChildMenu.Items, &fyne.MenuItem{Label: menu.Label, ChildMenu: menu})
	}
	for label := range strings.SplitSeq(path, " > ") {
		at := slices.IndexFunc(item.ChildMenu.Items, func(child *fyne.MenuItem) bool { return child.Label == label })
		if at < 0 {
			d.t.Fatalf("the menu has no %s", path)
		}
		item = item.ChildMenu.Items[at]
	}
	item.Action()
}

// inLine is a workflow of nodes in a row, each given as its type and config.
func inLine(nodes ...string) string {
	text, edges := `{"nodes": [{"id": "0", "type": "start"}`, []string{}
	for i, node := range append(nodes, `"type": "end"`) {
		text += fmt.Sprintf(`, {"id": "%d", %s}`, i+1, node)
		edges = append(edges, fmt.Sprintf(`{"source": "%d", "target": "%d"}`, i, i+1))
	}
	return text + `], "edges": [` + strings.Join(edges, ", ") + "]}"
}
