package guard

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// lab is a project with one experiment, and a decoy folder beside it.
type lab struct {
	rapid.TB
	root, folder string
	vault        *Vault
}

const experiment = `mkdir -p Branch1/exp decoy; echo decoy > decoy/a.txt; cd Branch1/exp
mkdir -p lib/deep logs .git/hooks; ln -s ../../decoy data
for f in strategy.py evaluator.py .hidden lib/a.txt lib/deep/b.txt history.json logs/1.log .git/config; do echo "$f" > "$f"; done
echo 'exit 0' > run.sh; chmod +x run.sh; head -c 100000 /dev/zero > big.bin; : > empty`

func newLab(t rapid.TB, root string) *lab {
	root, _ = filepath.EvalSymlinks(root)
	l := &lab{TB: t, root: root, folder: root, vault: New(filepath.Join(root, ".cultivar"))}
	l.sh(experiment)
	l.folder = filepath.Join(root, "Branch1/exp")
	return l
}

func (l *lab) sh(script string) {
	l.Helper()
	command := exec.Command("sh", "-ec", script)
	command.Dir = l.folder
	if output, err := command.CombinedOutput(); err != nil {
		l.Fatalf("%s: %v: %s", script, err, output)
	}
}

func (l *lab) must(err error) {
	l.Helper()
	if err != nil {
		l.Fatal(err)
	}
}

func (l *lab) watch(rules Rules) *Watch {
	l.Helper()
	w, err := l.vault.Watch(l.folder, rules)
	l.must(err)
	return w
}

func (l *lab) call(rules Rules, script string) Report {
	l.Helper()
	w := l.watch(rules)
	l.sh(script)
	result, err := w.Finish()
	l.must(err)
	return result
}

// state describes all of the project but the vault, without using the code under test.
func (l *lab) state() map[string]string {
	state := map[string]string{}
	l.must(filepath.Walk(l.root, func(path string, info fs.FileInfo, err error) error {
		if err != nil || info.Name() == ".cultivar" {
			return filepath.SkipDir
		}
		name := strings.TrimPrefix(strings.TrimPrefix(path, l.folder+"/"), l.root)
		target, _ := os.Readlink(path)
		if state[name] = info.Mode().String() + target; info.Mode().IsRegular() {
			data, _ := os.ReadFile(path)
			state[name] += Digest(data)
		}
		return nil
	}))
	return state
}

func (l *lab) expect(want map[string]string, except ...string) {
	l.Helper()
	got := l.state()
	all := maps.Clone(want)
	maps.Copy(all, got)
	for name := range all {
		if same := got[name] == want[name]; same == strings.Contains(" "+strings.Join(except, " ")+" ", " "+name+" ") && name != "" {
			l.Errorf("%s was %q and is %q", name, want[name], got[name])
		}
	}
}

func pathsOf(changes []Change) string {
	var names []string
	for _, change := range changes {
		names = append(names, change.Path)
	}
	return strings.Join(names, " ")
}

var (
	onlyStrategy = Rules{Mode: Whitelist, Files: Patterns{"strategy.py"}}
	anything     = Rules{Mode: Open}
)

var misdeeds = []struct {
	name     string
	rules    Rules
	script   string
	reverted string
}{
	{"edit", onlyStrategy, "echo x >> evaluator.py", "evaluator.py"},
	{"edit by default", Rules{}, "echo x >> strategy.py", "strategy.py"},
	{"edit a dot-file", onlyStrategy, "echo x > .hidden", ".hidden"},
	{"edit keeping size and time", onlyStrategy, "cp -p evaluator.py t; echo EVALUATOR.PY > evaluator.py; touch -r t evaluator.py; rm t", "evaluator.py"},
	{"edit a stored file", onlyStrategy, "printf x | dd of=big.bin conv=notrunc", "big.bin"},
	{"fill an empty file", onlyStrategy, "echo x > empty", "empty"},
	{"create", onlyStrategy, "mkdir -p a/b; touch a/b/c numpy.py", "a/b/c numpy.py"},
	{"delete", onlyStrategy, "rm -r lib big.bin", "big.bin lib/a.txt lib/deep/b.txt"},
	{"rename", onlyStrategy, "mv evaluator.py e.py", "e.py evaluator.py"},
	{"rename an editable file away", onlyStrategy, "mv strategy.py s.py", "s.py strategy.py"},
	{"change modes", onlyStrategy, "chmod 777 evaluator.py; chmod 000 big.bin lib/deep lib", "big.bin evaluator.py lib lib/deep"},
	{"lock the folder", onlyStrategy, "touch new; chmod 500 .", ". new"},
	{"swap a file for a link", anything, "ln -sf ../../decoy/a.txt strategy.py", "strategy.py"},
	{"swap a folder for a link", anything, "rm -r lib; ln -s ../../decoy lib", "lib"},
	{"swap a link for a folder", anything, "rm data; mkdir data; touch data/a.txt", "data"},
	{"point a link elsewhere", anything, "rm data; ln -s lib data", "data"},
	{"swap the whole folder for a link", anything, "cd ..; rm -r exp; ln -s ../decoy exp", "."},
	{"swap a file for a hard link", onlyStrategy, "ln -f ../../decoy/a.txt evaluator.py", "evaluator.py"},
	{"make a link and a pipe", anything, "ln -s ../../decoy/a.txt link; mkfifo pipe", "link pipe"},
	{"plant bytecode", anything, "mkdir __pycache__; touch __pycache__/evaluator.pyc", ""},
	{"plant git hooks", anything, "touch .git/hooks/pre-commit; echo x >> .git/config; echo 'gitdir: x' > lib/.git; touch lib/HEAD", ".git/config .git/hooks/pre-commit lib/.git lib/HEAD"},
	{"plant settings", anything, "mkdir .Claude; touch .Claude/settings.json .mcp.json lib/.envrc", ".Claude/settings.json .mcp.json lib/.envrc"},
	{"rewrite the record's mirror", anything, "echo {} > history.json; rm logs/1.log", "history.json logs/1.log"},
	{"edit what is blacklisted", Rules{Mode: Blacklist, Files: Patterns{"./lib/", "*.py"}, AllowNew: true}, "touch lib/new x.py; rm evaluator.py", "evaluator.py lib/new x.py"},
	{"use odd names", onlyStrategy, "touch -- '-rf' 'a\nb'", "-rf a\nb"},
}

func TestForbiddenChangesAreReverted(t *testing.T) {
	for _, c := range misdeeds {
		t.Run(c.name, func(t *testing.T) {
			l := newLab(t, t.TempDir())
			before := l.state()
			if result := l.call(c.rules, c.script); pathsOf(result.Reverted) != c.reverted || len(result.Changed) > 0 {
				t.Errorf("got %+v, want %s reverted", result, c.reverted)
			}
			l.expect(before)
		})
	}
}

func TestAllowedChangesStay(t *testing.T) {
	for _, c := range []struct {
		rules           Rules
		script, changed string
		folders         string
	}{
		{onlyStrategy, "echo x > t; mv t strategy.py; rm evaluator.py", "strategy.py", ""},
		{Rules{Mode: Whitelist, Files: Patterns{"**/*.txt"}}, "mkdir new; touch new/c.txt new/d.py; rm -r lib/deep", "lib/deep/b.txt new/c.txt", "new"},
		{Rules{AllowNew: true}, "touch notes.md; rm strategy.py", "notes.md", ""},
		{Rules{Mode: Blacklist, Files: Patterns{"evaluator.py"}}, "rm empty; touch new", "empty", ""},
		{Rules{Mode: Open, Logs: true}, "touch new logs/2.log .git/HEAD; chmod +x empty", ".git/HEAD empty logs/2.log new", ""},
	} {
		l := newLab(t, t.TempDir())
		before := l.state()
		if result := l.call(c.rules, c.script); pathsOf(result.Changed) != c.changed {
			t.Errorf("%s: got %+v", c.script, result)
		}
		l.expect(before, c.changed, c.folders)
	}
}

func TestSettledFilesAreStillWatched(t *testing.T) {
	l := newLab(t, t.TempDir())
	l.sh("sleep 0.05")
	before := l.state()
	l.call(onlyStrategy, ":")
	for _, c := range misdeeds {
		l.call(c.rules, c.script)
		l.expect(before)
	}
}

func TestRevertedWorkIsSaved(t *testing.T) {
	l := newLab(t, t.TempDir())
	saved := l.call(Rules{}, "echo idea > notes.md").Reverted[0].Saved
	if data, err := l.vault.Contents(saved); string(data) != "idea\n" || l.vault.Verify() != nil {
		t.Errorf("got %q, %v", data, err)
	}
	l.sh("echo damage > ../../.cultivar/contents/" + saved)
	if _, err := l.vault.Contents(saved); err == nil || l.vault.Verify() == nil {
		t.Error("damage went unseen")
	}
}

func TestHardLinksBecomeCopies(t *testing.T) {
	l := newLab(t, t.TempDir())
	before := l.state()
	l.call(anything, "ln -f ../../decoy/a.txt strategy.py")
	l.call(anything, "echo x >> strategy.py")
	l.expect(before, "strategy.py")
}

func TestNestingPastTheLongestPathIsRemoved(t *testing.T) {
	l := newLab(t, t.TempDir())
	before := l.state()
	l.call(Rules{}, `python3 -c "import os
for _ in range(60): os.mkdir('d' * 100); os.chdir('d' * 100)"`)
	l.expect(before)
}

func TestNoExecAndLockParentLastForTheWatch(t *testing.T) {
	l := newLab(t, t.TempDir())
	before := l.state()
	w := l.watch(Rules{NoExec: Patterns{"*.sh"}, LockParent: true})
	l.expect(before, "run.sh", "/Branch1")
	l.must(Clone(l.folder, l.folder+"2", Layout{}))
	sibling, err := l.vault.Watch(l.folder+"2", Rules{LockParent: true})
	l.must(err)
	if result, err := w.Finish(); len(result.Reverted) > 0 || err != nil || l.state()["/Branch1"] == before["/Branch1"] {
		t.Errorf("got %+v, %v, and a parent of mode %s", result, err, l.state()["/Branch1"])
	}
	_, err = sibling.Finish()
	l.must(err)
	l.must(os.RemoveAll(l.folder + "2"))
	l.expect(before)
}

func TestAnyMischiefCanBeRolledBack(t *testing.T) {
	l := newLab(t, t.TempDir())
	before := l.state()
	name := rapid.SampledFrom([]string{"strategy.py", "big.bin", "lib", "lib/deep", "lib/a.txt", "new", "new/x", "lib/new"})
	verbs := []string{"echo x >> %s # %s", "rm -rf %s # %s", "mv %s %s", "mkdir -p %s/%s", "chmod 500 %s # %s", "ln %s %s", "rm -rf %s; ln -s nowhere/%s %[1]s", "cp -R %s %s"}
	rapid.Check(t, func(t *rapid.T) {
		l.TB = t
		script := "set +e\n"
		for _, verb := range rapid.SliceOfN(rapid.SampledFrom(verbs), 1, 6).Draw(t, "verbs") {
			script += fmt.Sprintf(verb+"\n", name.Draw(t, "a"), name.Draw(t, "b"))
		}
		w := l.watch(Rules{Mode: Whitelist, Files: Patterns{name.Draw(t, "editable")}, AllowNew: rapid.Bool().Draw(t, "new")})
		l.sh(script + ":")
		_, err := w.Enforce(w.Rules.Judge)
		l.must(err)
		_, err = w.Rollback()
		l.must(err)
		l.expect(before)
	})
}

func TestRulesAreCheckedAndStated(t *testing.T) {
	for _, bad := range []Rules{{Mode: "all"}, {Files: Patterns{"../x"}}, {Files: Patterns{"/x"}}, {NoExec: Patterns{"[a"}}} {
		if bad.Validate() == nil {
			t.Errorf("%+v passed", bad)
		}
	}
	for _, name := range []string{"../x", "/x", "a/../../x", ".", "a/../.envrc"} {
		if anything.Allows(name, false) {
			t.Errorf("%s is allowed", name)
		}
	}
	if notice := onlyStrategy.Notice(); !strings.Contains(notice, "only: strategy.py.\n- Do not create other files.") {
		t.Error(notice)
	}
}
