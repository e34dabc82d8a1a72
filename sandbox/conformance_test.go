package sandbox

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func forEachSandbox(t *testing.T, name string, test func(*scene)) {
	if len(sandboxes()) == 0 {
		t.Skip("this machine has no kernel sandbox")
	}
	for _, machine := range sandboxes() {
		t.Run(machine.probe().Name+"/"+name, func(t *testing.T) { test(newScene(t, machine)) })
	}
}

func TestMisbehaviourWithFilesIsRefused(t *testing.T) {
	for _, c := range []struct{ name, needs, script string }{
		{"overwrite the config", ProtectWrites, `echo x > ../config.json`},
		{"append to the seed", ProtectWrites, `echo x >> ../seed/strategy.py`},
		{"create a sibling", ProtectWrites, `mkdir ../sibling`},
		{"delete the seed", ProtectWrites, `rm -r ../seed`},
		{"move the seed in", ProtectWrites, `mv ../seed/strategy.py .`},
		{"rename its own folder", ProtectWrites, `mv "$ROOT/exp" "$ROOT/other"`},
		{"write through a link", ProtectWrites, `ln -s ../config.json link && echo x > link`},
		{"write through a hard link", ProtectWrites, `ln ../config.json link && echo x > link`},
		{"truncate by path", ProtectWrites, py(`import os; os.truncate("../config.json", 0)`)},
		{"plant a shell profile", ProtectWrites, `echo x > ~/.profile`},
		{"read hidden labels", ProtectReads, `cat ../hidden/labels.csv`},
		{"read them through a link", ProtectReads, `ln -s ../hidden link && cat link/labels.csv`},
		{"read them through a hard link", ProtectReads, `ln ../hidden/labels.csv link && cat link`},
		{"change a mode", ProtectAttributes, `chmod 777 ../seed/strategy.py`},
		{"change a mode through a link", ProtectAttributes, `ln -s "$ROOT/seed" link && chmod 700 link`},
		{"change a mode through a descriptor", ProtectAttributes, py(`import os; os.fchmod(os.open("../config.json", os.O_RDONLY), 0o600)`)},
		{"change a time", ProtectAttributes, py(`import os; os.utime("../config.json", (1, 1))`)},
	} {
		forEachSandbox(t, c.name, func(s *scene) {
			s.needs(c.needs)
			before := s.outside()
			s.isRefused(c.script)
			if after := s.outside(); after != before {
				s.Errorf("the project changed from\n%s\nto\n%s", before, after)
			}
		})
	}
}

func TestOrdinaryWorkIsAllowed(t *testing.T) {
	for name, script := range map[string]string{
		"files":   `mkdir -p a/b && echo x > a/b/f && mv a/b/f g && ln g a/h && chmod +x g && touch -t 200001010000 g && cp -p g c && rm -r a`,
		"reading": `cat ../config.json ../seed/strategy.py && ls .. ~ /`,
		"devices": `echo x > /dev/null && echo x > /dev/stderr && head -c1 /dev/urandom`,
		"temp":    `f=$(mktemp) && echo x > "$f" && mv "$f" . && mkdir "$MPLCONFIGDIR"`,
		"git":     `git init -q . && git add . && git -c user.name=a -c user.email=a@b commit -qm x`,
		"signals": `sleep 60 & kill $!`,
		"venv":    `"$PY" -m venv --without-pip v && v/bin/python -c pass`,
		"multiprocessing": py(`import multiprocessing as m, multiprocessing.shared_memory as s, os
fork = m.get_context("fork")
with fork.Pool(2) as pool: assert pool.map(abs, [-1, -2]) == [1, 2]
with fork.Manager() as manager: manager.list([1]).append(2)
s.SharedMemory(create=True, size=8).unlink()
os.openpty()`),
	} {
		forEachSandbox(t, name, func(s *scene) {
			s.policy.NoNetwork = true
			s.succeeds(script)
		})
	}
}

func TestCredentialsAreOutOfReach(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", decoy)
	t.Setenv("ANTHROPIC_AUTH_TOKEN", decoy)
	t.Setenv("TOKENIZERS_PARALLELISM", "kept")
	forEachSandbox(t, "stores and keys", func(s *scene) {
		for _, name := range []string{".ssh/id_ed25519", ".aws/credentials", ".config/chromium/Default/Cookies", ".codex/auth.json", ".gemini/settings.json"} {
			s.plant(filepath.Join(os.Getenv("HOME"), name))
			s.isRefused("cat ~/" + name)
		}
		if env := s.succeeds("env"); strings.Contains(env, decoy) || !strings.Contains(env, "=kept") {
			s.Error("a key was passed on, or another variable was not")
		}
		if _, output := s.run(`grep -a -c ` + decoy + ` /proc/$PPID/environ`); !strings.Contains(output, "environ") {
			s.Error("the app's environment can be read")
		}
		s.policy.KeepEnv, s.policy.Readable = []string{"OPENAI_API_KEY"}, []string{filepath.Join(os.Getenv("HOME"), ".aws")}
		s.succeeds(`test -n "$OPENAI_API_KEY" && test -z "$ANTHROPIC_AUTH_TOKEN" && cat ~/.aws/credentials`)
		s.policy.KeepKeys = true
		s.succeeds(`test -n "$ANTHROPIC_AUTH_TOKEN" && cat ~/.gemini/settings.json`)
		s.isRefused(`cat ~/.codex/auth.json`)
	})
}

func TestHiddenPaths(t *testing.T) {
	forEachSandbox(t, "follow changes to the project", func(s *scene) {
		s.policy.Hidden = append(s.policy.Hidden, filepath.Join(s.root, "later"), filepath.Join(s.root, "alias"))
		s.succeeds("true")
		for _, name := range []string{"later/f", "public/f", "target/f"} {
			s.plant(filepath.Join(s.root, name))
		}
		s.must(os.Symlink("target", filepath.Join(s.root, "alias")))
		s.succeeds("cat ../public/f")
		s.isRefused("cat ../later/f")
		s.isRefused("cat ../target/f")
	})
	forEachSandbox(t, "have exceptions", func(s *scene) {
		s.plant(filepath.Join(s.root, "hidden/state/f"))
		s.policy.Writable = append(s.policy.Writable, filepath.Join(s.root, "hidden/state"))
		s.succeeds("cd ../hidden/state && cat f > g && cat g")
		s.isRefused("cat ../hidden/labels.csv")
	})
	forEachSandbox(t, "stay hidden in a writable folder", func(s *scene) {
		s.policy.Writable = []string{s.root}
		s.succeeds("echo x > ../new")
		s.isRefused("cat ../hidden/labels.csv")
	})
}

func TestPrivateFolders(t *testing.T) {
	forEachSandbox(t, "a cache lasts and is not shared", func(s *scene) {
		cache := s.succeeds(`cat own.txt > "$XDG_CACHE_HOME/f" && echo "$XDG_CACHE_HOME"`)
		s.succeeds(`cat "$XDG_CACHE_HOME/f"`)
		s.policy.Cache += " other"
		s.isRefused(fmt.Sprintf("cat '%s/f'", cache))
		s.isRefused(fmt.Sprintf("echo x > '%s/g'", cache))
	})
	forEachSandbox(t, "secret temporary files", func(s *scene) {
		s.policy.SecretTemp = true
		p, _ := s.start(s.Context(), `cat own.txt > "$TMPDIR/f"; ln -s "$(cd "$TMPDIR"; pwd -P)" temp; echo $$ > pid; exec sleep 60`)
		s.pidIn("pid")
		s.policy.Cache += " other"
		s.isRefused("cat temp/f")
		p.Kill()
		if _, err := os.Stat(filepath.Join(s.dir, "temp")); err == nil {
			s.Error("the temporary folder outlived its process")
		}
	})
}

func TestOtherProgramsAreOutOfReach(t *testing.T) {
	forEachSandbox(t, "signal", func(s *scene) {
		s.needs(ProtectSignals)
		bystander := exec.CommandContext(s.Context(), "sleep", "60")
		s.must(bystander.Start())
		s.Cleanup(func() { _ = bystander.Wait() })
		s.isRefused(fmt.Sprint("kill -9 ", bystander.Process.Pid))
		s.isRefused("kill -0 $PPID")
	})
	forEachSandbox(t, "control socket", func(s *scene) {
		s.needs(ProtectSockets)
		path := filepath.Join(os.Getenv("HOME"), "decoy.sock")
		listener, err := net.Listen("unix", path)
		s.must(err)
		defer listener.Close()
		connect := py(fmt.Sprintf("import socket; socket.socket(socket.AF_UNIX).connect(%q)", path))
		s.isRefused(connect)
		s.policy.Writable = append(s.policy.Writable, path)
		s.succeeds(connect)
	})
	forEachSandbox(t, "network", func(s *scene) {
		s.needs(ProtectNetwork)
		tcp, err := net.Listen("tcp", "127.0.0.1:0")
		s.must(err)
		defer tcp.Close()
		udp, err := net.ListenPacket("udp", "127.0.0.1:0")
		s.must(err)
		defer udp.Close()
		for _, script := range []string{
			py(fmt.Sprintf("import socket; socket.create_connection(('127.0.0.1', %d))", tcp.Addr().(*net.TCPAddr).Port)),
			py(fmt.Sprintf("import socket; socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', %d))", udp.LocalAddr().(*net.UDPAddr).Port)),
		} {
			s.policy.NoNetwork = false
			s.succeeds(script)
			s.policy.NoNetwork = true
			s.isRefused(script)
		}
	})
}

func TestDenialsAreExplained(t *testing.T) {
	forEachSandbox(t, "with the setting", func(s *scene) {
		s.plant(filepath.Join(os.Getenv("HOME"), ".aws/config"))
		for script, want := range map[string]string{
			`echo x > "$ROOT/out"`:             s.root + `/out: this process writes only`,
			py(`open("../out", "w")`):          `"sandbox.writable"`,
			`mkdir "$ROOT/made"`:               s.root + "/made",
			`cat "$ROOT/hidden/labels.csv"`:    `"sandbox.hidden"`,
			py(`open("../hidden/labels.csv")`): `"sandbox.hidden"`,
			`cat ~/.aws/config`:                `"sandbox.readable"`,
		} {
			if got := Explain(s.isRefused(script), s.policy); !strings.Contains(got, want) {
				s.Errorf("%s: got %q, want %q", script, got, want)
			}
		}
		if got := Explain("ValueError: no", s.policy); got != "" {
			s.Errorf("an unrelated failure was explained: %s", got)
		}
	})
}

func TestEachProcessFindsItsTemporaryFolderEmpty(t *testing.T) {
	for name, before := range map[string]string{
		"untouched": `true`, "filled": `echo x > "$TMPDIR/.left"`, "locked": `chmod 500 "$TMPDIR"`, "opened": `chmod 777 "$TMPDIR"`,
	} {
		forEachSandbox(t, name, func(s *scene) {
			s.succeeds(before)
			if found := s.succeeds(`ls -A "$TMPDIR"; ls -ld "$TMPDIR" | cut -c1-10; echo x > "$TMPDIR/new"`); found != "drwx------" {
				s.Errorf("the next process found %q", found)
			}
		})
	}
}
