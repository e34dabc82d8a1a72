package results

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/test"
	"golang.org/x/sys/unix"

	"cultivar/core/report/reporttest"
	"cultivar/core/store"
)

// cpu reads a CPU clock, which other load on the machine does not inflate.
func cpu(clock int32) time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(clock, &now) // it fails only for an unknown clock
	return time.Duration(now.Nano())
}

// paintTree does the tree's share of a frame on a dense screen.
func (r *rig) paintTree() {
	if tree := r.browser.tree; tree.Visible() {
		test.WidgetRenderer(tree).Objects()[0].(*canvas.Raster).Generator(2*int(tree.Size().Width), 2*int(tree.Size().Height))
	}
}

// BenchmarkReopen goes from a closed record to a painted tree, chart and detail.
func BenchmarkReopen(b *testing.B) {
	for _, count := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			record := reporttest.Params(b)
			record.Evolve("GA", count)
			record.Must(record.Commit())
			var spent time.Duration
			var memory runtime.MemStats
			for b.Loop() {
				b.StopTimer()
				r := newRig(b, record)
				runtime.GC()
				b.StartTimer()
				start := cpu(unix.CLOCK_PROCESS_CPUTIME_ID)
				s, err := read(record.Project.Root, func(reader *store.Reader) (*store.Snapshot, error) { return reader.Snapshot(1) })
				record.Must(err)
				r.SetSnapshot(s)
				r.settle()
				r.paintTree()
				spent += cpu(unix.CLOCK_PROCESS_CPUTIME_ID) - start
				if memory.Sys == 0 { // later rounds add windows of their own
					runtime.ReadMemStats(&memory)
				}
			}
			b.ReportMetric(spent.Seconds()*1000/float64(b.N), "cpu-ms/op")
			b.ReportMetric(float64(memory.Sys)/(1<<20), "MiB")
		})
	}
}

// BenchmarkLive reports the longest turn of the UI goroutine while 1,000 results
// a second join 100,000. One round is a tenth of a second.
func BenchmarkLive(b *testing.B) {
	for _, mode := range []string{"Tree", "Table"} {
		b.Run(mode, func(b *testing.B) {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			record := reporttest.Params(b)
			record.Evolve("GA", 100_000)
			r := newRig(b, record).update()
			r.browser.table.sortBy(nameColumn)
			r.browser.table.sortBy(nameColumn) // newest first, so that every row changes
			r.press(mode)
			r.settle()
			feed := record.Reader.Follow(1)
			var longest time.Duration
			turn := func(work func()) {
				start := cpu(unix.CLOCK_THREAD_CPUTIME_ID)
				work()
				r.paintTree()
				longest = max(longest, cpu(unix.CLOCK_THREAD_CPUTIME_ID)-start)
			}
			for b.Loop() {
				next := time.Now().Add(100 * time.Millisecond)
				record.Evolve("GA", 100)
				record.Must(record.Commit())
				s, err := feed.Poll()
				record.Must(err)
				for turn(func() { r.SetSnapshot(s) }); time.Now().Before(next); {
					time.Sleep(time.Second / 60)
					turn(func() { r.loop.Drain() })
				}
			}
			b.ReportMetric(longest.Seconds()*1000, "longest-cpu-ms")
		})
	}
}
