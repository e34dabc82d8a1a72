//go:build integration

package editor

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"
	"fyne.io/fyne/v2/driver/desktop"

	"cultivar/core/nodes"
	"cultivar/core/project"
	"cultivar/core/workflow"
	"cultivar/core/workflow/edit"
	"cultivar/core/workflow/workflowtest"
	"cultivar/ui/screentest"
	"cultivar/ui/style"
)

const (
	stageVariable = "CULTIVAR_EDITOR_STAGE"
	sceneTime     = 3 * time.Second
)

// TestMain gives the main goroutine to a real window when a benchmark has started this program for that.
func TestMain(m *testing.M) {
	if dir := os.Getenv(stageVariable); dir != "" {
		perform(dir)
		return
	}
	m.Run()
}

// BenchmarkWindow measures a 1,000-node graph in a real window of 1280×800.
func BenchmarkWindow(b *testing.B) {
	g, err := edit.Apply(nodes.Catalog(), workflowtest.Large(1000), "", func(d *edit.Draft) error { d.Arrange(); return nil })
	must(b, err)
	stage := exec.Command(os.Args[0])
	p := newProject(b, g, "")
	stage.Env, stage.Stderr = append(os.Environ(), stageVariable+"="+p.Root, screentest.Start(b).Env), os.Stderr
	figures, err := stage.Output()
	must(b, err)
	for line := range strings.Lines(string(figures)) {
		var value float64
		var unit string
		_, err := fmt.Sscan(line, &value, &unit)
		must(b, err)
		b.ReportMetric(value, unit)
	}
	b.ReportMetric(0, "ns/op")
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it cannot fail for the caller itself
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// everyFrame calls step before each frame is drawn, until it returns false.
func everyFrame(step func(frame int) bool) {
	done, frame := make(chan struct{}), 0
	var clock *fyne.Animation
	clock = fyne.NewAnimation(time.Hour, func(float32) {
		if frame++; !step(frame) {
			clock.Stop()
			close(done)
		}
	})
	fyne.Do(clock.Start)
	<-done
}

func perform(dir string) {
	application := app.NewWithID("cultivar.benchmark")
	application.Settings().SetTheme(style.LightTheme)
	window := application.NewWindow("")
	e := New(Options{Window: window, Do: fyne.Do})
	window.Resize(fyne.NewSize(1280, 800))
	go func() {
		fyne.DoAndWait(func() { window.SetContent(e) })
		time.Sleep(time.Second)
		measureOpening(e, dir)
		measureGestures(e)
		fyne.Do(application.Quit)
	}()
	window.ShowAndRun()
}

func measureOpening(e *Editor, dir string) {
	var began time.Time
	var cpu time.Duration
	everyFrame(func(frame int) bool {
		if frame == 1 {
			began, cpu = time.Now(), cpuTime()
			p, err := project.Load(dir)
			if err != nil || e.SetProject(p) != nil {
				panic("the project does not open")
			}
		}
		return frame == 1
	})
	fmt.Println(time.Since(began).Milliseconds(), "open-ms")
	fmt.Println((cpuTime() - cpu).Milliseconds(), "open-CPU-ms")
}

func measureGestures(e *Editor) {
	b := e.board
	middle := fyne.NewPos(400, 350)
	circle := func(frame int) fyne.Position {
		return middle.AddXY(float32(250*math.Sin(float64(frame)/12)), float32(250*math.Sin(float64(frame)/17)))
	}
	drag := func(button desktop.MouseButton, zoom float32) func(int) {
		return func(frame int) {
			if frame == 1 {
				held := b.Diagram().Box("n500")
				b.Zoom = zoom
				b.CenterOn(fyne.NewPos(float32(held.Left)+96, float32(held.Top)+36))
				b.MouseDown(&desktop.MouseEvent{PointEvent: fyne.PointEvent{Position: b.Screen(workflow.Point{X: held.Left + 96, Y: held.Top + 36})}, Button: button})
			}
			b.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{Position: circle(frame)}})
		}
	}
	for name, step := range map[string]func(int){
		"pan-whole": drag(desktop.MouseButtonTertiary, 0.1),
		"pan-dense": drag(desktop.MouseButtonTertiary, 0.34), // the most text at once
		"pan":       drag(desktop.MouseButtonTertiary, 1),
		"drag":      drag(desktop.MouseButtonPrimary, 0.8),
		"zoom":      func(frame int) { b.ZoomAt(middle, float32(0.4*math.Exp(1.4*math.Sin(float64(frame)/15)))); b.Moved() },
	} {
		began, cpu, frames := time.Now(), cpuTime(), 0
		everyFrame(func(frame int) bool {
			step(frame)
			frames = frame
			return time.Since(began) < sceneTime
		})
		fmt.Println(float64(frames)/time.Since(began).Seconds(), name+"-frames/s")
		fmt.Println((cpuTime()-cpu).Seconds()*1000/float64(frames), name+"-CPU-ms/frame")
		fyne.DoAndWait(b.DragEnd)
	}
}
