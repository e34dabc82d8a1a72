package files

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"sync"

	"github.com/goccy/go-json"

	"cultivar/core/jsonfile"
	"cultivar/sandbox/guard"
	"cultivar/sandbox/paths"
)

// written says what an evaluation did, by path.
type written map[string]guard.Action

func loadWritten(file string) (written, error) {
	loaded := written{}
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return loaded, nil
	} else if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(data, &loaded); err != nil {
		return nil, &jsonfile.Problem{File: file, Message: "it is damaged; delete it and start a new run"}
	}
	return loaded, nil
}

func (w written) save(file string) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	return jsonfile.Write(file, w)
}

// outputs are what the baseline's own evaluation writes, which no candidate is blamed for.
type outputs struct {
	file string
	mu   sync.Mutex
	all  written
}

func loadOutputs(file string) (*outputs, error) {
	all, err := loadWritten(file)
	return &outputs{file: file, all: all}, err
}

// get returns a map that is never changed.
func (o *outputs) get() written {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.all
}

func (o *outputs) learn(more written) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	all := maps.Clone(o.all)
	if maps.Copy(all, more); maps.Equal(all, o.all) {
		return nil
	}
	o.all = all
	return all.save(o.file)
}

// leftoversFile lists the files that an experiment's last evaluation created and that
// could be mistaken for an agent's or the app's. Most experiments have none.
func (k *Kind) leftoversFile(dir string) string {
	name, _ := paths.Relative(k.project.Root, dir)
	return k.project.StatePath("outputs", guard.Digest([]byte(name))+".json")
}

func (k *Kind) noteLeftovers(dir string, created written) error {
	if len(created) > 0 {
		return created.save(k.leftoversFile(dir))
	}
	if err := os.Remove(k.leftoversFile(dir)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// leftoversIn tells which of a folder's new files an evaluation wrote.
func (k *Kind) leftoversIn(dir string) (func(name string) bool, error) {
	leftovers, err := loadWritten(k.leftoversFile(dir))
	return func(name string) bool { return leftovers[name] != "" }, err
}
