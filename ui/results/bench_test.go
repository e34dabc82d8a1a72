package results

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/test"

	"cultivar/core/report/reporttest"
	"cultivar/core/store"
)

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
				start := reporttest.ProcessCPU()
				reader, err := store.OpenReader(record.Project.Root)
				record.Must(err)
				s, err := reader.Follow(1).Poll()
				record.Must(err)
				r.SetSnapshot(s)
				r.settle()
				r.paintTree()
				spent += reporttest.ProcessCPU() - start
				record.Must(reader.Close())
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
				start := reporttest.ThreadCPU()
				work()
				r.paintTree()
				longest = max(longest, reporttest.ThreadCPU()-start)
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

// BenchmarkSelect reports the longest turn of the UI goroutine on selecting an
// experiment with a prompt of 1 MB, ten cited passages and long notes.
func BenchmarkSelect(b *testing.B) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	record, words := reporttest.Ladder(b), rand.New(rand.NewPCG(1, 2))
	prose := func(count int) string {
		var text strings.Builder
		for range count {
			fmt.Fprintf(&text, "w%d ", words.IntN(9999))
		}
		return text.String()
	}
	r := newRig(b, record).update()
	var longest time.Duration
	for b.Loop() {
		notes := []store.Note{{Call: &store.Call{Reply: prose(170_000)}}, {Reflection: prose(500)}, {Prediction: &store.Prediction{Text: prose(200)}}}
		for i := range 10 {
			notes[2].Prediction.Cites = append(notes[2].Prediction.Cites, fmt.Sprint(i))
			notes = append(notes, store.Note{Passages: []store.Passage{{ID: fmt.Sprint(i), Text: prose(250)}}})
		}
		e := record.Put(store.Experiment{}, notes...)
		r.update().Select(e.Seq)
		for !r.detail.reader.Idle() {
			start := reporttest.ThreadCPU()
			r.loop.Drain()
			longest = max(longest, reporttest.ThreadCPU()-start)
			time.Sleep(time.Millisecond)
		}
	}
	b.ReportMetric(longest.Seconds()*1000, "longest-cpu-ms")
}
