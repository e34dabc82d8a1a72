package sandbox

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"cultivar/sandbox/paths"
)

// cacheVariables send the caches of common tools to folders in the private one.
var cacheVariables = map[string]string{
	"XDG_CACHE_HOME": "", "MPLCONFIGDIR": "matplotlib", "NUMBA_CACHE_DIR": "numba", "TRITON_CACHE_DIR": "triton",
	"CUDA_CACHE_PATH": "cuda", "npm_config_cache": "npm", "GOCACHE": "go-build", "UV_CACHE_DIR": "uv",
}

// environment maps names to NAME=VALUE.
type environment map[string]string

func newEnvironment(c Command, private folders) environment {
	env := make(environment, 128)
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); inherits(name, c.Policy) {
			env[name] = variable
		}
	}
	for _, name := range []string{"TMPDIR", "TMP", "TEMP"} {
		env.set(name, private.temp)
	}
	for name, folder := range cacheVariables {
		if private.cache != "" && !paths.Within(env.get(name), c.Policy.Writable...) {
			env.set(name, filepath.Join(private.cache, folder))
		}
	}
	if filepath.IsAbs(c.Dir) {
		env.set("PWD", c.Dir)
	}
	for _, variable := range c.Env {
		if name, _, hasValue := strings.Cut(variable, "="); hasValue {
			env[name] = variable
		} else {
			delete(env, name)
		}
	}
	return env
}

func inherits(name string, policy Policy) bool {
	withheld := !policy.KeepKeys && isSecret(name) || !policy.Off && slices.Contains(sessionVariables, name)
	return !withheld || slices.Contains(policy.KeepEnv, name)
}

func (env environment) set(name, value string) { env[name] = name + "=" + value }

func (env environment) get(name string) string {
	_, value, _ := strings.Cut(env[name], "=")
	return value
}

// lookPath finds a program on the process's PATH. Relative entries are passed
// over, since they name folders that candidates write.
func (env environment) lookPath(program string) (string, error) {
	if strings.Contains(program, "/") {
		return program, nil
	}
	for _, folder := range filepath.SplitList(env.get("PATH")) {
		if !filepath.IsAbs(folder) {
			continue
		}
		if path, err := exec.LookPath(filepath.Join(folder, program)); err == nil {
			return path, nil
		}
	}
	return "", &exec.Error{Name: program, Err: exec.ErrNotFound}
}
