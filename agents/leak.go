package agents

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"
)

const (
	// shortestKey spares placeholders such as "not-needed", which code may hold for a reason.
	shortestKey = 20
	// clockSlack covers file systems that keep times coarsely.
	clockSlack = 2 * time.Second
)

// keyWatch finds the keys that an agent with tools copies from its environment into
// its folder, from where they would reach the record and the code that is evaluated.
type keyWatch struct {
	*call
	keys  []string
	since time.Time
}

// watchKeys leaves out any key that the user's own files hold already.
func (c *call) watchKeys(ctx context.Context) keyWatch {
	w := keyWatch{call: c, since: time.Now().Add(-clockSlack)}
	if c.ReadOnly || c.backend.noTools {
		return w
	}
	own, _ := c.agent.key(ctx, c.keyVariable()) // the call itself will report any fault
	w.keys = append(w.keys, own)
	for _, backend := range backends {
		w.keys = append(w.keys, strings.TrimSpace(c.agent.env.getenv(backend.KeyVariable)))
	}
	w.keys = slices.DeleteFunc(w.keys, func(key string) bool { return len(key) < shortestKey })
	w.visit(func(_ *os.Root, _ string, data []byte) {
		w.keys = slices.DeleteFunc(w.keys, func(key string) bool { return bytes.Contains(data, []byte(key)) })
	})
	return w
}

// blank overwrites the keys and keeps their length, which a binary file may depend on.
func (w keyWatch) blank() (err error) {
	w.visit(func(root *os.Root, name string, data []byte) {
		for _, key := range w.keys {
			if bytes.Contains(data, []byte(key)) {
				w.emit(EventNotice, "the agent wrote a key into "+name+"; it is blanked out")
				data = bytes.ReplaceAll(data, []byte(key), bytes.Repeat([]byte("x"), len(key)))
				err = errors.Join(err, root.WriteFile(name, data, 0))
			}
		}
	})
	return err
}

// visit reads the request's files and those written lately. What it cannot read
// cannot be recorded either.
func (w keyWatch) visit(take func(root *os.Root, name string, data []byte)) {
	if len(w.keys) == 0 {
		return
	}
	root, err := os.OpenRoot(w.Dir)
	if err != nil {
		return
	}
	defer root.Close()
	_ = fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && w.isSuspect(name, entry) {
			data, _ := root.ReadFile(name)
			take(root, name, data)
		}
		return nil
	})
}

func (w keyWatch) isSuspect(name string, entry fs.DirEntry) bool {
	info, err := entry.Info()
	return err == nil && info.Mode().IsRegular() && info.Size() <= maxAnswerBytes &&
		(info.ModTime().After(w.since) || slices.Contains(w.Files, name))
}
