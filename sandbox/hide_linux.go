package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"

	"cultivar/sandbox/paths"
)

// readLayer hides paths. Landlock can only allow, so it allows each entry beside
// the way down to a hidden path. That takes hundreds of rules, so a layer is kept
// until one of the folders on the way changes.
type readLayer struct {
	ruleset
	hidden  []string
	watched map[string]folderState
	built   time.Time
}

type folderState struct {
	inode   uint64
	changed unix.Timespec
}

const (
	maxReadLayers = 64
	// clockGrain is how close two changes to a folder can be and leave one time.
	clockGrain = 20 * time.Millisecond
)

type layerKey struct {
	abi                int
	hidden, exceptions string
}

var readLayers = struct {
	sync.Mutex
	byKey map[layerKey]*readLayer
}{byKey: map[layerKey]*readLayer{}}

// readRules returns a shared ruleset, which is closed when it becomes garbage.
func (k landlock) readRules(a *access) (ruleset, error) {
	key := layerKey{k.abi, strings.Join(a.hidden, "\x00"), strings.Join(a.exceptions, "\x00")}
	readLayers.Lock()
	defer readLayers.Unlock()
	if layer := readLayers.byKey[key]; layer != nil && layer.current() {
		return layer.ruleset, nil
	}
	layer, err := k.newReadLayer(a)
	if err != nil {
		return ruleset{}, err
	}
	if len(readLayers.byKey) >= maxReadLayers {
		clear(readLayers.byKey)
	}
	readLayers.byKey[key] = layer
	return layer.ruleset, nil
}

func (k landlock) newReadLayer(a *access) (*readLayer, error) {
	rules, err := newRuleset(ll.RulesetAttr{HandledAccessFS: k.known(ll.AccessFSReadFile | ll.AccessFSRefer)})
	if err != nil {
		return nil, err
	}
	layer := &readLayer{ruleset: rules, watched: map[string]folderState{}, built: time.Now()}
	if k.abi >= abiRefer { // a move that would make a file readable is refused all the same
		_ = rules.allow(unix.AT_FDCWD, "/", ll.AccessFSRefer)
	}
	for _, path := range a.hidden {
		resolved := paths.Real(path)
		if resolved != path {
			layer.watch(filepath.Dir(path))
		}
		if !slices.Contains(a.exceptions, resolved) {
			layer.hidden = append(layer.hidden, resolved)
		}
	}
	for _, path := range a.exceptions {
		layer.watch(filepath.Dir(path))
		layer.open(unix.AT_FDCWD, path, path)
	}
	layer.open(unix.AT_FDCWD, "/", "/")
	return layer, nil
}

// open allows reading all of path, which is name in folder, but what is hidden in it.
func (l *readLayer) open(folder int, name, path string) {
	switch {
	case slices.Contains(l.hidden, path):
	case slices.ContainsFunc(l.hidden, func(hidden string) bool { return paths.Within(hidden, path) }):
		l.openEntries(path)
	default:
		_ = l.allow(folder, name, ll.AccessFSReadFile)
	}
}

func (l *readLayer) openEntries(path string) {
	l.watch(path)
	var names []string
	if folder, err := os.OpenFile(path, os.O_RDONLY|unix.O_DIRECTORY, 0); err == nil {
		defer folder.Close()
		names, _ = folder.Readdirnames(-1)
		for _, name := range names {
			l.open(int(folder.Fd()), name, filepath.Join(path, name))
		}
	}
	// A folder that cannot be listed, as /home on some clusters, can still be passed through.
	for _, hidden := range l.hidden {
		if len(hidden) > len(path) && paths.Within(hidden, path) {
			name, _, _ := strings.Cut(strings.TrimPrefix(hidden[len(path):], "/"), "/")
			if next := filepath.Join(path, name); !slices.Contains(names, name) && stateOf(next) != (folderState{}) {
				names = append(names, name)
				l.open(unix.AT_FDCWD, next, next)
			}
		}
	}
}

func (l *readLayer) watch(folder string) {
	if _, known := l.watched[folder]; !known {
		l.watched[folder] = stateOf(folder)
	}
}

func (l *readLayer) current() bool {
	for folder, state := range l.watched {
		if stateOf(folder) != state || l.built.Sub(time.Unix(state.changed.Unix())).Abs() < clockGrain {
			return false
		}
	}
	return true
}

func stateOf(path string) folderState {
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil {
		return folderState{}
	}
	return folderState{stat.Ino, stat.Ctim}
}
