package guard

import (
	"crypto/rand"
	"fmt"
	"io/fs"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

// fill makes an experiment of five small files and a data folder.
func fill(b *testing.B, files, size int) (folder string, vault *Vault) {
	root, _ := filepath.EvalSymlinks(b.TempDir())
	for i := range files + 5 {
		name, data := fmt.Sprintf("exp/data/%d/%d.bin", i%100, i), make([]byte, size)
		if i < 5 {
			name, data = fmt.Sprintf("exp/%d.py", i), make([]byte, 2000)
		}
		_, _ = rand.Read(data)
		if err := WriteFile(root, name, Content{Data: data}); err != nil {
			b.Fatal(err)
		}
	}
	return filepath.Join(root, "exp"), New(filepath.Join(root, ".cultivar"))
}

// measure also reports CPU time, which other programs' load does not inflate.
func measure(b *testing.B, work func(i int) error) {
	cpu := func() int64 {
		var usage syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
		return usage.Utime.Nano() + usage.Stime.Nano()
	}
	start := cpu()
	for i := 0; b.Loop(); i++ {
		if err := work(i); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(cpu()-start)/1e6/float64(b.N), "cpu-ms/op")
}

func BenchmarkWatch(b *testing.B) {
	for _, files := range []int{0, 10_000} {
		b.Run(fmt.Sprint(files, "DataFiles"), func(b *testing.B) {
			folder, vault := fill(b, files, 50_000)
			call := func(i int) error {
				w, err := vault.Watch(folder, Rules{Mode: Whitelist, Files: Patterns{"0.py"}})
				if err != nil {
					return err
				}
				if err := WriteFile(folder, "0.py", Content{Data: fmt.Append(nil, i)}); err != nil {
					return err
				}
				_, err = w.Finish()
				return err
			}
			time.Sleep(100 * time.Millisecond) // lets the files settle
			if err := call(-1); err != nil {
				b.Fatal(err)
			}
			measure(b, call)
		})
	}
}

func BenchmarkCloneWithSharedData(b *testing.B) {
	folder, _ := fill(b, 10_000, 50_000)
	layout := Layout{Shared: map[string]string{"data": filepath.Join(folder, "data")}}
	measure(b, func(i int) error { return Clone(folder, fmt.Sprint(folder, i), layout) })
	var blocks int64
	_ = filepath.Walk(folder+"0", func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			blocks += info.Sys().(*syscall.Stat_t).Blocks
		}
		return err
	})
	b.ReportMetric(float64(blocks)/2, "KiB/clone")
}
