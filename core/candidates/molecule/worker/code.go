package worker

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

//go:embed python/*.py
var code embed.FS

// Cache returns a path in the folder that all of a user's projects share.
func Cache(name string) (string, error) {
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir = filepath.Join(dir, "cultivar-molecules")
	return filepath.Join(dir, name), os.MkdirAll(dir, 0o700)
}

// Digest identifies the scripts that match the patterns.
func Digest(patterns ...string) string {
	hash := sha256.New()
	for _, pattern := range patterns {
		names, _ := fs.Glob(code, "python/"+pattern) // they are built in
		for _, name := range names {
			source, _ := code.ReadFile(name)
			hash.Write(source)
		}
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}

// Script returns the path of one of the Python programs, unpacking them if need be.
func Script(name string) (string, error) {
	dir, err := Cache("code-" + Digest("*"))
	if err != nil {
		return "", err
	}
	script := filepath.Join(dir, name)
	if _, err := os.Stat(script); err == nil {
		return script, nil
	}
	draft, err := os.MkdirTemp(filepath.Dir(dir), ".draft")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(draft)
	if err := os.CopyFS(draft, code); err != nil {
		return "", err
	}
	if err := os.Rename(filepath.Join(draft, "python"), dir); err != nil {
		if _, missing := os.Stat(script); missing != nil { // else another process was first
			return "", fmt.Errorf("%w; delete %s", err, dir)
		}
	}
	return script, nil
}
