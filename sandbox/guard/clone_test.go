package guard

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sync/errgroup"
)

func TestCloneIsIndependentAndWhole(t *testing.T) {
	l := newLab(t, t.TempDir())
	l.sh("chmod a-w strategy.py; mkdir -p ../../deeper/down/.child.partial/stale")
	target := filepath.Join(l.root, "deeper/down/child")
	layout := Layout{Shared: map[string]string{"lib/deep": filepath.Join(l.folder, "lib/deep")}, Skip: Patterns{"logs"}.Match}
	l.must(Clone(l.folder, target, layout))
	if err := Clone(l.folder, target, layout); !errors.Is(err, fs.ErrExist) {
		t.Errorf("a second clone: %v", err)
	}
	l.sh(`parent=$PWD; cd ../../deeper/down; test "$(ls -A)" = child; cd child
		test -x run.sh; test -L lib/deep; test -f lib/deep/b.txt; test -f data/a.txt; test ! -e logs; test ! -e stale
		cmp big.bin "$parent/big.bin"; echo x >> strategy.py; test "$(cat "$parent/strategy.py")" = strategy.py`)
}

func TestConformHoldsACopyToTheOriginal(t *testing.T) {
	l := newLab(t, t.TempDir())
	original, err := l.vault.Pin(l.folder, Layout{})
	l.must(err)
	l.must(Clone(l.folder, l.folder+"2", Layout{}))
	l.sh("echo later > big.bin; cd ../exp2; rm big.bin history.json; echo x | tee strategy.py new")
	result, err := original.Conform(l.folder+"2", Patterns{HistoryFile}.Match, onlyStrategy.Judge)
	if pathsOf(result.Changed) != "strategy.py" || pathsOf(result.Reverted) != "big.bin new" || err != nil {
		t.Errorf("got %+v, %v", result, err)
	}
	l.sh("head -c 100000 /dev/zero | cmp - ../exp2/big.bin")
}

func TestReadingAndWritingFollowNoLink(t *testing.T) {
	l := newLab(t, t.TempDir())
	l.sh("ln -s ../../decoy/a.txt link; mkfifo pipe")
	before := l.state()
	for _, name := range []string{"link", "data/a.txt", "pipe", "../../decoy/a.txt"} {
		if _, err := OpenFile(l.folder, name); err == nil {
			t.Errorf("opened %s", name)
		}
		_ = WriteFile(l.folder, name, Content{})
	}
	l.expect(before, "link", "pipe")
}

func TestConcurrentWatchesShareAndFreeContents(t *testing.T) {
	l := newLab(t, t.TempDir())
	var group errgroup.Group
	for i := range 3 * maxIdleFolders {
		group.Go(func() error {
			folder := fmt.Sprint(l.folder, i)
			err := errors.Join(Clone(l.folder, folder, Layout{}), os.Truncate(filepath.Join(folder, "empty"), int64(maxInlineFile+1+i)))
			w, watchErr := l.vault.Watch(folder, Rules{})
			if err = errors.Join(err, watchErr); err != nil {
				return err
			}
			removeErr := os.Remove(filepath.Join(folder, "big.bin"))
			_, finishErr := w.Finish()
			_, statErr := os.Stat(filepath.Join(folder, "big.bin"))
			return errors.Join(removeErr, finishErr, statErr)
		})
	}
	l.must(group.Wait())
	if held := len(list(string(l.vault.held.store), "")); held != maxIdleFolders+1 {
		t.Errorf("%d files are held", held)
	}
}
