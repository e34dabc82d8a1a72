package task

import (
	"context"
	"errors"
	"fmt"
	"io"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"cultivar/ui/style/styletest"
)

func TestAJobShowsItsProgressAndHowItEnded(t *testing.T) {
	loop, window := styletest.New(t), test.NewTempWindow(t, nil)
	window.Resize(fyne.NewSize(1000, 700))
	endings, wentOn := make(chan error), false
	job := func(ctx context.Context, progress io.Writer) (string, error) {
		fmt.Fprintln(progress, "10%\r\x1b[1mdownloading numpy")
		select {
		case err := <-endings:
			return "All set.", err
		case <-ctx.Done():
			close(endings)
			return "", ctx.Err()
		}
	}
	start := func() {
		Show(window, loop.Do, "Setting up", job, func() { wentOn = true })
		loop.UntilShown(window, "Working… downloading numpy")
	}

	start()
	endings <- errors.New("the disk is full")
	loop.UntilShown(window, "The disk is full")
	if styletest.Tap(t, window, "Close"); wentOn {
		t.Error("it went on after a failure")
	}

	start()
	endings <- nil
	loop.Until("it goes on", func() bool { return wentOn && window.Canvas().Overlays().Top() == nil })

	start()
	styletest.Tap(t, window, "Cancel")
	<-endings
}
