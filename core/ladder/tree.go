package ladder

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cultivar/sandbox/paths"
)

// seedBranch holds the seed, which is no experiment.
const seedBranch = "Branch_example"

// BaselineName is the baseline's, where it has no place on the ladder.
const BaselineName = "baseline"

func isExperiment(name string) bool { return strings.HasPrefix(name, "exp") || name == BaselineName }

// Folders lists every experiment folder in a project's branches and in the other
// folders named, relative to it, in order.
func Folders(root string, others ...string) []string {
	var dirs []string
	branches, _ := os.ReadDir(root) // what cannot be read holds no experiments
	for _, branch := range branches {
		if name := branch.Name(); !strings.HasPrefix(name, "Branch") && !slices.Contains(others, name) || name == seedBranch {
			continue
		}
		entries, _ := os.ReadDir(filepath.Join(root, branch.Name()))
		for _, entry := range entries {
			if isExperiment(entry.Name()) && entry.IsDir() {
				dirs = append(dirs, filepath.Join(branch.Name(), entry.Name()))
			}
		}
	}
	positions := make(map[string]Position, len(dirs))
	for _, dir := range dirs {
		positions[dir], _ = Parse(filepath.Base(dir))
	}
	slices.SortFunc(dirs, func(a, b string) int { // exp9 comes before exp10
		return cmp.Or(Compare(positions[a], positions[b]), cmp.Compare(filepath.Dir(a), filepath.Dir(b)), len(a)-len(b), cmp.Compare(a, b))
	})
	return dirs
}

// FindParent resolves the parent_exp of the experiment in dir: as a path in the
// project, a sibling, or a name that says its branch. It returns "" if it names
// no experiment, as the seed's names do not.
func FindParent(root, dir, parent string) string {
	name := filepath.Base(parent)
	places := []string{filepath.Clean(parent), filepath.Join(filepath.Dir(dir), name)}
	if at := strings.LastIndex(name, "exp"); at >= 0 {
		if position, ok := Parse(name[at:]); ok {
			places = append(places, position.Dir())
		}
	}
	for _, place := range places {
		if parent == "" || place == dir || !filepath.IsLocal(place) || !isExperiment(filepath.Base(place)) || filepath.Dir(place) == seedBranch {
			continue
		}
		if paths.IsDir(filepath.Join(root, place)) {
			return place
		}
	}
	return ""
}

// VersionMark and a number follow an experiment's name in that of a kept version of it.
const VersionMark = "-v"

// BestVersion returns the kept version in a branch that beats the given folder and
// all other versions, or else that folder.
func BestVersion(branchDir, dir string, maximize bool) string {
	versions, _ := fs.Glob(os.DirFS(branchDir), "exp*"+VersionMark+"*")
	for _, name := range versions {
		version := LoadHistory(filepath.Join(branchDir, name))
		score, _, _ := version.Metric()
		if bar, scored, _ := LoadHistory(dir).Metric(); version.Improved() && (dir == "" || !scored || score != bar && score > bar == maximize) {
			dir = filepath.Join(branchDir, name)
		}
	}
	return dir
}
