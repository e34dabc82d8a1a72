package console

import (
	"fmt"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"github.com/sirupsen/logrus"

	"cultivar/core"
	"cultivar/ui/style"
	"cultivar/ui/style/styletest"
)

func open(t *testing.T) (*Console, *styletest.Loop, fyne.Window) {
	loop := styletest.New(t)
	c := New(loop.Do)
	window := test.NewTempWindow(t, style.Frame(nil, c.Bar, nil, nil, c.Pane))
	c.Toggle()
	window.Resize(fyne.NewSize(1200, 400))
	return c, loop, window
}

func TestLinesAreFilteredBySourceExperimentAndText(t *testing.T) {
	c, loop, window := open(t)
	for _, line := range [][3]string{{"engine", "", "apple"}, {"agent", "exp1", "banana\ncherry"}, {"agent", "exp2", "damson"}, {"python", "exp1", "elder"}} {
		c.Add(core.Line{Level: logrus.InfoLevel, Source: line[0], Experiment: line[1], Text: line[2]})
	}
	loop.UntilShown(window, "elder")
	want := func(fruits string) {
		t.Helper()
		for fruit := range strings.FieldsSeq("apple banana cherry damson elder") {
			if styletest.Shows(window, fruit) != strings.Contains(fruits, fruit) {
				t.Errorf("want %s; the console shows %s", fruits, styletest.Texts(window))
			}
		}
	}
	c.Select("exp1")
	styletest.Tap(t, window, "Only exp1")
	want("banana cherry elder")
	styletest.Tap(t, window, "Agent")
	want("banana cherry")
	c.Select("exp2")
	want("damson")
	c.Select("")
	styletest.Fill(t, window, "Selected experiment", "CHER")
	want("cherry")
}

func TestAFloodKeepsTheLatestLinesInBoundedMemory(t *testing.T) {
	c, loop, window := open(t)
	for i := range 5 * kept {
		fmt.Fprintln(c, "line", i)
	}
	fmt.Fprint(c, strings.Repeat("x", 1<<20))
	loop.UntilShown(window, "xxx")
	if n := len(c.lines); n < kept || n > 2*kept || len(c.lines[n-1].Text) > longestLine {
		t.Errorf("%d lines are kept", n)
	}
}
