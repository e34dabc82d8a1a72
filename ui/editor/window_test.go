//go:build integration

package editor

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"cultivar/core/workflow"
	"cultivar/core/workflow/workflowtest"
	"cultivar/ui/screentest"
	"cultivar/ui/style/styletest"
)

func TestIntegrationAWorkflowIsBuiltAndRunByMouseAndKeyboard(t *testing.T) {
	binary := screentest.Build(t)
	outbox := t.TempDir()
	p := newProject(t, &workflow.Graph{}, `, "sandbox": {"writable": ["`+outbox+`"]}`)
	app := exec.Command(binary, p.Root)
	app.Env, app.Stderr = []string{"PATH=/usr/bin:/bin", "FYNE_SCALE=1"}, os.Stderr
	for _, variable := range homeVariables {
		app.Env = append(app.Env, variable+"="+os.Getenv(variable))
	}
	screen, loop := screentest.Start(t), styletest.New(t)
	screen.Open(app, p.Title())

	// The copy kept for recovery tells how far the window has got.
	until := func(nodes int, wires string) {
		t.Helper()
		loop.Until("the canvas has the wires "+wires, func() bool {
			g, err := workflow.Load(p.StatePath(recoveryName))
			return err == nil && len(g.Nodes) == nodes && workflowtest.Wires(g) == wires
		})
	}
	const x, y = 360, 260 // on the canvas
	screen.Do("sleep", 1, "mousemove", x, y, "keydown", "ctrl", "click", 1, "keyup", "ctrl", "type", "start")
	screen.Do("key", "Return")
	until(1, "")
	screen.Drag(x+96, y, x+200, y)
	screen.Do("type", "run_shell")
	screen.Do("key", "Return", "Return", "type", "echo it ran > "+outbox+"/proof")
	screen.Do("key", "Escape")
	until(2, "start>run_shell")
	screen.Do("mousemove", x+200, y+200, "keydown", "ctrl", "click", 1, "keyup", "ctrl", "type", "end")
	screen.Do("key", "Return")
	until(3, "start>run_shell")
	screen.Drag(x+200+192, y, x+250, y+200)
	until(3, "start>run_shell run_shell>end")

	screen.Do("key", "ctrl+s", "ctrl+Return")
	loop.Until("the command has run", func() bool {
		proof, _ := os.ReadFile(filepath.Join(outbox, "proof"))
		return strings.TrimSpace(string(proof)) == "it ran"
	})
	saved, err := workflow.Load(p.Path("workflow.json"))
	must(t, err)
	if got := workflowtest.Wires(saved); got != "start>run_shell run_shell>end" {
		t.Errorf("the file has the wires %q", got)
	}
}
