package python

import (
	"archive/zip"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"cultivar/core/jsonfile"
	"cultivar/core/project"
	"cultivar/sandbox/paths"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func parse(t *testing.T, root, config string) *project.Project {
	p, err := project.Parse(filepath.Join(root, "config.json"), []byte(config))
	must(t, err)
	return p
}

func script(t *testing.T, path, body string) {
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte("#!/bin/sh\n"+body+"\n"), 0o755))
}

func TestCommandsGetTheProjectsInterpreter(t *testing.T) {
	root := t.TempDir()
	t.Setenv("HOME", root)
	t.Setenv("XDG_CACHE_HOME", "")
	t.Setenv("PATH", root+"/system")
	for name, says := range map[string]string{"system/python3": "system", "system/pypy": "pypy", "my env's/bin/python": "named", ".venv/bin/python": "own"} {
		script(t, filepath.Join(root, name), "echo "+says)
	}
	check := func(config, want string) {
		command := exec.Command("/bin/sh", "-c", "python; python3")
		command.Env = append(os.Environ(), Env(parse(t, root, config))...)
		if got, err := command.CombinedOutput(); string(got) != want+"\n"+want+"\n" {
			t.Errorf("%s: got %q, %v", config, got, err)
		}
	}
	check(`{"python": {"interpreter": "pypy"}, "global_vars": {"venv": "my env's"}}`, "pypy")
	check(`{"global_vars": {"venv": "my env's"}}`, "named")
	check(`{"global_vars": {"venv": "conda run python"}}`, "own")
	must(t, os.WriteFile(filepath.Join(root, unfinishedName), nil, 0o644))
	check(`{}`, "system")
	if _, err := Find(parse(t, root, `{"python": {"interpreter": "absent"}}`)); !jsonfile.IsProblem(err) {
		t.Errorf("got %v", err)
	}
}

// offline leaves the real pip one package, "sample" 1.2, and puts a broken uv before it.
func offline(t *testing.T) {
	system, err := exec.Command("python3", "-c", "import sys; print(sys.executable, end='')").Output()
	must(t, err)
	tools := t.TempDir()
	must(t, os.Symlink(string(system), tools+"/python3"))
	script(t, tools+"/uv", "echo no network; exit 1")
	t.Setenv("PATH", tools)
	t.Setenv("PIP_NO_INDEX", "1")
	t.Setenv("PIP_FIND_LINKS", tools)

	file, err := os.Create(tools + "/sample-1.2-py3-none-any.whl")
	must(t, err)
	wheel := zip.NewWriter(file)
	for name, text := range map[string]string{
		"sample.py":                     "print('imported')",
		"sample-1.2.dist-info/METADATA": "Metadata-Version: 2.1\nName: sample\nVersion: 1.2\n",
		"sample-1.2.dist-info/WHEEL":    "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
		"sample-1.2.dist-info/RECORD":   "",
	} {
		member, err := wheel.Create(name)
		must(t, err)
		_, err = io.WriteString(member, text)
		must(t, err)
	}
	must(t, errors.Join(wheel.Close(), file.Close()))
}

func TestSetupMovesOnToAnInstallerThatWorks(t *testing.T) {
	offline(t)
	root := t.TempDir()
	p := parse(t, root, `{"python": {"packages": ["sample>=1.0,<2"]}}`)
	script(t, root+"/.venv/bin/python", "exit 0") // what a crash left
	must(t, os.WriteFile(p.Path(unfinishedName), nil, 0o644))
	if err := Ready(p); err == nil || !strings.Contains(err.Error(), "cultivar setup") {
		t.Errorf("before: %v", err)
	}
	var progress strings.Builder
	must(t, Setup(context.Background(), p, &progress))
	command := exec.Command("/bin/sh", "-c", "python -c 'import sample'")
	command.Env = Env(p)
	if got, err := command.CombinedOutput(); string(got) != "imported\n" || !strings.Contains(progress.String(), "no network") {
		t.Errorf("got %q, %v after %s", got, err, &progress)
	}

	newer := parse(t, root, `{"python": {"packages": ["sample>=1.10"]}}`)
	if Setup(context.Background(), newer, io.Discard) == nil || Ready(p) != nil {
		t.Error("a failed addition must fail, and leave the environment working")
	}
}

func TestAFailedSetupLeavesNothing(t *testing.T) {
	offline(t)
	must(t, os.Remove(onPath("python3")))
	for packages, want := range map[string]string{`"sample"`: "uv: it exited with status 1: no network", `"--index-url=x"`: "not a package", `"a b"`: "not a package"} {
		p := parse(t, t.TempDir(), `{"python": {"packages": [`+packages+`]}}`)
		err := Setup(context.Background(), p, io.Discard)
		if err == nil || !strings.Contains(err.Error(), want) || paths.Exists(p.Path(environmentName)) || paths.Exists(p.Path(unfinishedName)) {
			t.Errorf("%s: got %v", packages, err)
		}
	}
}
