package template

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func runShell(t rapid.TB, shell, dir, text string, value any) string {
	t.Helper()
	script, env, err := RenderShell(text, Scope{
		Context: map[string]any{"x": value},
		Globals: map[string]any{"show": "printf '[%s]'", "show_x": "{show} {x}", "flags": "a  b", "list": []any{}},
	})
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	command := exec.Command(shell, "-c", script)
	command.Dir, command.Env = dir, append(os.Environ(), env...)
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v: %s", script, err, output)
	}
	return string(output)
}

// Each prints [VALUE].
var placements = []string{
	`{show} {x}`, `{show} '{x}'`, `{show} "{x}"`, `{show_x}`, `{{ show_x }}`, `{show} {{ x ~ '' }}`,
	`{show} $unset{x} # {x}`, `v={x}; {show} "$v"`, `{show} "${unset:-{x}}"`, `{show} ${unset:-{x}}`,
	`printf %s "$({show} {x})"`, `printf %s "$({show} '{x}')"`, "printf %s \"`{show} {x}`\"",
	`sh -c 'printf "[%s]" "$1"' sh {x}`,
	`{% set _ = list.append(x) %}{show} {{ list | first }}`,
	`{% for v in [x] %}{show} {v}{% endfor %}`,
	"cat <<EOF\n[{x}]\nEOF", "cat <<'EOF'\n[{x}]\nEOF\n", "cat <<-\"EOF\" | cat\n\t[{x}]\n\tEOF", "cat <<\\EOF\n[{x}]\nEOF",
	"printf %s \"$(cat <<'EOF'\n[{x}]\nEOF\n)\"",
}

func TestValuesReachTheShellAsText(t *testing.T) {
	dir := t.TempDir()
	hostile := "a  b'; touch made; ' \"$(touch made)\" `touch made` \\ * $HOME\nEOF\ntouch made\n) {show}"
	for _, shell := range []string{"sh", "bash"} {
		for _, text := range placements {
			for _, value := range []string{hostile, ""} {
				if got := strings.TrimSuffix(runShell(t, shell, dir, text, value), "\n"); got != "["+value+"]" {
					t.Errorf("%s: %s printed %q", shell, text, got)
				}
			}
		}
	}
	if made, _ := os.ReadDir(dir); len(made) > 0 {
		t.Error("a value ran as code")
	}
}

func TestAnyTextSurvivesAnyPlacement(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.StringOf(rapid.SampledFrom([]rune("a é\n\t'\"`$\\(){}*;#!~"))).Draw(t, "value")
		text := rapid.SampledFrom(placements).Draw(t, "placement")
		if got := strings.TrimSuffix(runShell(t, "sh", dir, text, value), "\n"); got != "["+value+"]" {
			t.Fatalf("printed %q", got)
		}
	})
}

func TestShellKeepsWhatTheUserTyped(t *testing.T) {
	long := strings.Repeat("0123456789", 30_000)
	for _, c := range []struct {
		text  string
		value any
		want  string
	}{
		{"{show} {flags} {{ flags | upper }}", nil, "[a][b][A][B]"},
		{"{show} $(( {x} + 1 )) {x}>&1", 2.0, "[3][2]"},
		{"cat <<'E'\n$HOME `a` \\n\\{x}\\\nE", "v", "$HOME `a` \\n\\v\\\n"},
		{"sh -c 'echo {x}'", "/a/path.py", "/a/path.py\n"},
		{"{show} {x}", long, "[" + long + "]"},
		{"{show} {x}", "a\x00b", "[ab]"},
	} {
		if got := runShell(t, "sh", t.TempDir(), c.text, c.value); got != c.want {
			t.Errorf("%s printed %.80q", c.text, got)
		}
	}
}

func TestShellRefusesWhatCannotBeMadeSafe(t *testing.T) {
	for _, text := range []string{
		"echo $(( {x} ))", "[[ {x} -eq 1 ]]", "echo ${a:{x}}", "eval echo {x}", `nice bash -lc "echo {x}"`,
		"sh <<EOF\necho {x}\nEOF", "qsub <<'EOF'\necho {x}\nEOF", `echo \{x}`, `echo $'{x}'`, `echo ${{ x }}`,
		"cat <<'E F'\n{x}\nE F", "echo '{x}", "echo {big}",
	} {
		values := map[string]any{"x": "a[$(touch made)]", "big": strings.Repeat("x", 1<<20)}
		if script, _, err := RenderShell(text, Scope{Context: values}); err == nil {
			t.Errorf("%s became %s", text, script)
		}
	}
}
