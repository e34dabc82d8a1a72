package params

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"cultivar/core/project"
	"cultivar/sandbox/paths"
)

var (
	scriptTypes = strings.Fields(".py .sh .bash .r .jl .js .mjs .ts .rb .pl .lua .m .go .rs .c .h .cpp .f90 .awk")
	reportTypes = strings.Fields(".md .rst .log .out .err .html .pdf .svg .png .ipynb .pyc")
	builtName   = regexp.MustCompile(`([\w-]*)(?:\*|\$?\{[^{}\n]*\})([\w-]*\.\w+)`)
	wordPattern = regexp.MustCompile(`[\pL\pN_]+`)
)

func isScript(path string) bool { return hasType(path, scriptTypes) }

// isData goes by exclusion, since every field has formats of its own.
func isData(path string) bool {
	return filepath.Ext(path) != "" && !isScript(path) && !hasType(path, reportTypes)
}

func hasType(path string, types []string) bool {
	return slices.Contains(types, strings.ToLower(filepath.Ext(path)))
}

// Inputs follows names from the evaluator's commands to its scripts, and on to
// the modules and data that those name. Everything else in the folder, such as
// notes, logs and reports, may change without making the scores stale.
func (k *kind) Inputs() []string {
	entries, _ := k.entries() // Write reports the error
	p := k.project
	t := tracer{project: p, words: map[string]bool{}}
	t.read(commands(p.Evaluator))
	for _, hidden := range resolve(p, p.Sandbox.Hidden) {
		if paths.Within(hidden, p.Root) {
			t.addTree(hidden, func(string) bool { return true })
		}
	}
	waiting := slices.Clone(entries)
	for before := -1; before != len(waiting); {
		before = len(waiting)
		waiting = slices.DeleteFunc(waiting, t.follow)
	}
	slices.Sort(t.found)
	return slices.Compact(t.found)
}

func commands(e project.Evaluator) string {
	all := []string{e.Command, e.Score, e.Worker}
	for _, stage := range e.Stages {
		all = append(all, stage.Command, stage.Score)
	}
	return strings.Join(all, "\n")
}

type tracer struct {
	project *project.Project
	text    strings.Builder // the commands and every script found
	words   map[string]bool // in that text
	found   []string
}

func (t *tracer) read(text string) {
	t.text.WriteString(text + "\n")
	for _, word := range wordPattern.FindAllString(text, -1) {
		t.words[word] = true
	}
}

// follow reports whether the entry was named, and so needs no second look.
func (t *tracer) follow(e entry) bool {
	path, base := t.project.Path(e.name), filepath.Base(e.name)
	info, err := os.Stat(path)
	if err != nil {
		return true
	}
	imported := t.words[strings.TrimSuffix(base, filepath.Ext(base))]
	named := strings.Contains(t.text.String(), base)
	switch {
	case info.IsDir() && imported:
		opened := slices.ContainsFunc([]string{base + "/", `"` + base + `"`, "'" + base + "'"}, func(form string) bool { return strings.Contains(t.text.String(), form) })
		t.addTree(paths.Real(path), func(file string) bool {
			return base == "data" || opened && isData(file) && t.cannotWrite(file)
		})
	case !info.Mode().IsRegular():
		return false
	case isScript(path) && (imported || named), named && info.Mode()&0o100 != 0:
		t.add(path)
	case t.words["make"] && strings.EqualFold(base, "makefile"):
		t.add(path)
	case isData(path) && (named || t.matches(base)) && t.cannotWrite(path):
		t.add(path)
	default:
		return false
	}
	return true
}

// matches reports a name that a script puts together, as in "*.csv" or f"fold{n}.csv".
// JSON and text are too often outputs or notes to go by their type alone.
func (t *tracer) matches(name string) bool {
	return slices.ContainsFunc(builtName.FindAllStringSubmatch(t.text.String(), -1), func(parts []string) bool {
		prefix, suffix := parts[1], parts[2]
		return strings.HasPrefix(name, prefix) && strings.HasSuffix(name, suffix) && (prefix != "" || suffix != ".json" && suffix != ".txt")
	})
}

// cannotWrite tells the evaluator's data from what may be its output.
func (t *tracer) cannotWrite(path string) bool {
	return t.project.Evaluator.Worker == "" && t.project.Sandbox.Enabled && !t.project.MayWrite(path)
}

func (t *tracer) add(path string) {
	t.found = append(t.found, path)
	if info, err := os.Stat(path); err != nil || info.Size() > maxCopiedFile {
		return
	}
	if text, err := os.ReadFile(path); err == nil && (isScript(path) || strings.HasPrefix(string(text), "#!") || strings.EqualFold(filepath.Base(path), "makefile")) {
		t.read(string(text))
	}
}

// addTree adds a folder's scripts, and those of its other files that are data.
func (t *tracer) addTree(root string, counts func(path string) bool) {
	_ = filepath.WalkDir(root, func(path string, item fs.DirEntry, err error) error { // what cannot be read defines no score
		switch {
		case err != nil:
			return fs.SkipDir
		case path != root && (item.Name()[0] == '.' || item.Name() == "__pycache__" || item.Name() == "site-packages"):
			if item.IsDir() {
				return fs.SkipDir
			}
		case item.Type().IsRegular() && (isScript(path) || counts(path) && !t.project.MayWrite(path)):
			t.add(path)
		}
		return nil
	})
}
