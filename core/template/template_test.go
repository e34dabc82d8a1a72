package template

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

var scope = Scope{
	Context: map[string]any{
		"name": "Ada", "score": 2723.615, "cycle": 3.0, "ok": true, "none": nil, "tiny": 1e-7, "n": -42,
		"reply": "use {name} and {{ secret }}", "shadowed": "context", "metric": "0.126", "größe": 1,
		"items": []any{"a", 2.0, nil}, "typed": []string{"x", "y"},
		"d": map[string]any{"k": "it's", "list": []any{1.5}},
	},
	Globals: map[string]any{
		"secret": "s3", "shadowed": "global", "greeting": "hi {name}", "outer": "{greeting}!",
		"ping": "{pong}", "pong": "{ping}",
	},
}

func TestRender(t *testing.T) {
	for text, want := range map[string]string{
		"{name} {{name}} {{ name }} {größe}":                           "Ada Ada Ada 1",
		"{cycle} {ok} {none} {{ none }}{{ ok }} {tiny}":                "3 True None True 1e-07",
		"{score:.2f} {score:,.1f} {cycle:03d} {n:06d}":                 "2723.61 2,723.6 003 -00042",
		"{score:.2e} {score:.3} {metric:.1%} {cycle:+}":                "2.72e+03 2.72e+03 12.6% +3",
		"[{name:>5}][{name:*^7}][{name:.2}][{none:.2f}]":               "[  Ada][**Ada**][Ad][None]",
		"{d[k]} {d[list][0]} {d.k} {items[-2]} {typed[1]}":             "it's 1.5 it's 2 y",
		"{items} {d} {name!r} {{ d.list }}":                            `['a', 2, None] {'k': "it's", 'list': [1.5]} 'Ada' [1.5]`,
		"{reply} {{ reply | trim }}":                                   "use {name} and {{ secret }} use {name} and {{ secret }}",
		"{shadowed} {outer} {{ outer | upper }}":                       "global hi Ada! HI ADA!",
		"{{ cycle + 1 }} {{ cycle / 2 }} {{ d['k'] }}":                 "4 1.5 it's",
		"{{ missing | default('x') }} {{ 'y' if ok else 'n' }}":        "x y",
		"{% for x in typed %}{{ loop.index }}={x} {% endfor %}":        "1=x 2=y ",
		"{% for k, v in d.items() %}{{ k }}{% endfor %}":               "klist",
		"{% for i in range(cycle) %}{i:02}{% endfor %}":                "000102",
		"{% if score > 1 %}{\"a\": {\"b\": {n}}}{% else %}{% endif %}": `{"a": {"b": -42}}`,
		"a\n  {%- if missing %}x{% endif -%}\n b{# note #}":            "ab",
		"{% set twice = cycle * 2 %}{twice}\r\n":                       "6\r\n",
		"{% raw %}{name} {{ name }}{% endraw %}":                       "{name} {{ name }}",
	} {
		if got, err := Render(text, scope); got != want || err != nil {
			t.Errorf("%s\n got %q, %v\nwant %q", text, got, err, want)
		}
	}
}

func TestOtherBracesSurvive(t *testing.T) {
	for _, text := range []string{
		"{unknown} {{unknown}} {{ unknown }} {{ a.b }} {d[absent]} {} {0} { name }",
		`{"a": {"b": 1}} {{"a": 1}} {name: 1} {n: b}`,
		"${name} ${#name} ${name:-x} ${name%.py} {a,b}.txt",
		`awk '{print $1} {n++} END {printf "%d}", n}'`,
		"int a[2][2] = {{1,2},{3,4}}; int b[1][1] = {{0}};",
		`docker ps --format '{{.Names}}' \begin{itemize}{% comment`,
		"{{ {{ }} {% {# }",
	} {
		for _, prefix := range []string{"", "{% if ok %}{% endif %}"} {
			if got, err := Render(prefix+text, scope); got != text || err != nil {
				t.Errorf("%s%s became %q, %v", prefix, text, got, err)
			}
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	bomb := Scope{Globals: map[string]any{"v0": "x"}}
	for i := 1; i < 20; i++ {
		bomb.Globals[fmt.Sprint("v", i)] = strings.Repeat(fmt.Sprintf("{v%d}", i-1), 10)
	}
	if _, err := Render("{v19}", bomb); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("growth without end: %v", err)
	}
	for text, want := range map[string]string{
		"{ping}":                              "ping → pong → ping",
		"\n{% include '/etc/hosts' %}":        "line 2: {% include %} is not available",
		"{% if ok %}":                         "end tag",
		"{% if ok":                            "not closed",
		"{{ name | shout }}":                  "shout",
		"{{ cycle % 0 }}":                     "zero",
		"{{ range(99999999999) | length }}":   "limit",
		"{% for x in items recursive %}{{x}}": "recursive",
	} {
		if _, err := Render(text, scope); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestNames(t *testing.T) {
	names, err := Names(`{a:.2f} {b[k]} {{ c.d | default(e, boolean=true) }} ${f} {"g": 1}
		{% for x in h if x is not none %}{x}{{ loop.index }}{% endfor %}{% set y = i %}{{ y ~ 'j' }}`)
	if want := []string{"a", "b", "c", "e", "h", "i"}; !reflect.DeepEqual(names, want) || err != nil {
		t.Errorf("got %v, %v; want %v", names, err, want)
	}
}

func FuzzRender(f *testing.F) {
	for _, seed := range []string{"{score:>8.2f}", "{{ d.k | upper }}", "{%- for x in items -%}{x}{% endfor %}", "cat <<'E'\n{name}\nE\n", "{#-#}"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		script, _, err := RenderShell(text, Scope{Context: map[string]any{"name": "\x01untrusted"}})
		if err == nil && strings.Contains(script, "\x01untrusted") && !strings.Contains(text, "\x01untrusted") {
			t.Errorf("a value is part of the script %q", script)
		}
		_, _ = Render(text, scope)
		_, _ = Render("{{ "+text+" }}{% if "+text+" %}{% endif %}", scope)
	})
}

func BenchmarkRenderPrompt(b *testing.B) {
	text := strings.Repeat("Some instructions for the agent. ", 50) + "{outer} {score:.3f} {{ reply }} {d[k]}"
	for b.Loop() {
		if _, err := Render(text, scope); err != nil {
			b.Fatal(err)
		}
	}
}
