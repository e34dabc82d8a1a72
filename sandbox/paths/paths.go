// Package paths answers questions about clean file paths.
package paths

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Exists reports whether anything has the name, even a link that leads nowhere.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// IsDir reports whether path is a folder, or a link to one.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Real follows the links in as much of path as exists.
func Real(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Real(parent), filepath.Base(path))
	}
	return path
}

// Within reports whether path is one of the folders, or lies in one.
func Within(path string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		rest, ok := strings.CutPrefix(path, folder)
		return ok && (rest == "" || rest[0] == '/' || folder == "/")
	})
}

// Relative names path from folder, and reports whether it is that folder or lies in it.
func Relative(folder, path string) (name string, inside bool) {
	name, err := filepath.Rel(folder, path)
	return name, err == nil && filepath.IsLocal(name)
}
