// Package python finds and creates the Python environment of a project.
package python

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"cultivar/core/project"
	"cultivar/sandbox"
	"cultivar/sandbox/paths"
)

const (
	environmentName = ".venv"
	// unfinishedName exists from before the environment is begun until it is complete.
	unfinishedName = ".venv.unfinished"
)

// Find returns the project's interpreter: python.interpreter, else global_vars.venv,
// else that of the project's .venv, else python3. The first two may name a program or
// an environment's folder.
func Find(p *project.Project) (string, error) {
	if interpreter, err := chosen(p); interpreter != "" || err != nil {
		return interpreter, err
	}
	if own := executable(p.Path(environmentName)); own != "" && !paths.Exists(p.Path(unfinishedName)) {
		return own, nil
	}
	if system := onPath("python3"); system != "" {
		return system, nil
	}
	return "", p.Problem("python.interpreter", "there is no python3 on the PATH; install Python 3, or name an interpreter here")
}

// chosen returns the interpreter that the config names, if it does.
func chosen(p *project.Project) (string, error) {
	if name := strings.TrimSpace(p.Python.Interpreter); name != "" {
		if interpreter := locate(p, name); interpreter != "" {
			return interpreter, nil
		}
		return "", p.Problem("python.interpreter", "%q is neither a program nor an environment with bin/python; correct it, or remove it to use the project's own", name)
	}
	// venv is only a template variable, and may as well hold "conda run python".
	name, _ := p.GlobalVars["venv"].(string)
	if name = strings.TrimSpace(name); name == "" {
		return "", nil
	}
	return locate(p, name), nil
}

func locate(p *project.Project, name string) string {
	if found := executable(p.Path(name)); found != "" || strings.Contains(name, "/") {
		return found
	}
	return onPath(name)
}

// executable returns the program at a path or in the environment there. Links are
// kept: a virtual environment's interpreter is one.
func executable(path string) string {
	for _, candidate := range []string{path, filepath.Join(path, "bin/python"), filepath.Join(path, "bin/python3")} {
		if found := onPath(candidate); found != "" {
			return found
		}
	}
	return ""
}

func onPath(name string) string {
	found, err := exec.LookPath(name)
	if err != nil {
		return ""
	}
	return found
}

// Env returns the KEY=VALUE entries under which python and python3 in a command mean
// the project's interpreter. Without one it leaves the PATH as it is.
func Env(p *project.Project) []string {
	env := []string{"PYTHONDONTWRITEBYTECODE=1"}
	interpreter, err := Find(p)
	if err != nil {
		return env
	}
	path := os.Getenv("PATH")
	bin, prefix := filepath.Dir(interpreter), filepath.Dir(filepath.Dir(interpreter))
	if paths.Exists(filepath.Join(prefix, "pyvenv.cfg")) || paths.Exists(filepath.Join(prefix, "conda-meta")) {
		path = bin + ":" + path
		if isAlias(interpreter, filepath.Join(bin, "python")) && isAlias(interpreter, filepath.Join(bin, "python3")) {
			return append(env, "PATH="+path)
		}
	} else if isAlias(interpreter, onPath("python")) && isAlias(interpreter, onPath("python3")) {
		return env
	}
	if launchers, err := writeLaunchers(interpreter); err == nil {
		return append(env, "PATH="+launchers+":"+path)
	}
	return append(env, "PATH="+bin+":"+os.Getenv("PATH"))
}

// isAlias reports whether other starts the same Python. Being the same file is not
// enough, since the folder decides the environment.
func isAlias(interpreter, other string) bool {
	a, errA := os.Stat(interpreter)
	b, errB := os.Stat(other)
	return errA == nil && errB == nil && os.SameFile(a, b) && filepath.Dir(interpreter) == filepath.Dir(other)
}

// writeLaunchers returns a folder whose python and python3 run the interpreter.
func writeLaunchers(interpreter string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	folder := filepath.Join(cache, "cultivar-python", fmt.Sprintf("%.8x", sha256.Sum256([]byte(interpreter))))
	err = os.MkdirAll(folder, 0o755)
	for _, name := range []string{"python", "python3"} {
		if launcher := filepath.Join(folder, name); err == nil && !paths.Exists(launcher) {
			err = renameio.WriteFile(launcher, []byte("#!/bin/sh\nexec "+sandbox.Quote(interpreter)+` "$@"`+"\n"), 0o755)
		}
	}
	return folder, err
}
