package files

import (
	"path"
	"slices"
	"time"

	"cultivar/core/folder"
)

// settleTime covers a file system's coarse clock: a folder changed this recently
// may change again without its time changing.
const settleTime = 2 * time.Second

// row is one line of the tree.
type row struct {
	folder.Entry
	path  string
	depth int
}

// listing is an open folder's entries, as of the folder's time.
type listing struct {
	entries  []folder.Entry
	modified time.Time
	settled  bool
}

// tree is the open part of a project. It never changes.
type tree struct {
	listings map[string]listing
	rows     []row
}

// readTree lists the open folders that are in view, reusing what has not changed.
// If nothing has, the new tree shares the rows of the old.
func readTree(project folder.Folder, open map[string]bool, old *tree) *tree {
	next, changed := &tree{listings: map[string]listing{}}, false
	for dir := range open {
		if !inView(open, dir) {
			continue
		}
		before, known := old.listings[dir]
		now := relist(project, dir, before)
		next.listings[dir] = now
		changed = changed || !known || !slices.Equal(before.entries, now.entries)
	}
	if next.rows = old.rows; changed || len(next.listings) != len(old.listings) {
		next.rows = next.appendRows(nil, ".", 0)
	}
	return next
}

func inView(open map[string]bool, dir string) bool {
	return dir == "." || open[dir] && inView(open, path.Dir(dir))
}

// relist shows a folder that cannot be read as empty; selecting it says why.
func relist(project folder.Folder, dir string, before listing) listing {
	info, err := project.Stat(dir)
	if err != nil {
		return listing{}
	}
	if before.settled && info.ModTime().Equal(before.modified) {
		return before
	}
	settled := time.Since(info.ModTime()).Abs() > settleTime
	entries, _ := project.List(dir)
	return listing{entries, info.ModTime(), settled}
}

func (t *tree) appendRows(rows []row, dir string, depth int) []row {
	for _, entry := range t.listings[dir].entries {
		name := path.Join(dir, entry.Name)
		rows = append(rows, row{entry, name, depth})
		if entry.Dir {
			rows = t.appendRows(rows, name, depth+1)
		}
	}
	return rows
}

func (t *tree) index(name string) int {
	return slices.IndexFunc(t.rows, func(r row) bool { return r.path == name })
}

func (t *tree) sameRows(other *tree) bool {
	return len(t.rows) == len(other.rows) && (len(t.rows) == 0 || &t.rows[0] == &other.rows[0])
}

// successor is what to select once a name is gone: a neighbour, lest a second Delete take the whole folder.
func (t *tree) successor(name string) string {
	dir := path.Dir(name)
	next, passed := dir, false
	for _, row := range t.rows {
		if row.path == name {
			passed = true
		} else if path.Dir(row.path) == dir {
			if next = row.path; passed {
				break
			}
		}
	}
	return next
}
