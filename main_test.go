//go:build integration && linux

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	. "cultivar/core/coretest"
	"cultivar/ui/screentest"
)

const nobody = 65534

func shell(t *testing.T, dir, script string) string {
	t.Helper()
	command := exec.Command("sh", "-ec", script)
	command.Dir = dir
	return output(t, command)
}

func output(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	said, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, said)
	}
	return string(said)
}

// asUser runs a script as an ordinary user, with a home of its own and a desktop launcher's PATH.
func asUser(home, script string) *exec.Cmd {
	command := exec.Command("sh", "-ec", script)
	command.Dir, command.Env = home, []string{"HOME=" + home, "PATH=/usr/bin:/bin"}
	if os.Getuid() == 0 {
		command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	return command
}

// TestIntegrationInstalledAppFinishesAnExample packages a clone of the last commit.
func TestIntegrationInstalledAppFinishesAnExample(t *testing.T) {
	checkout, err := os.Getwd()
	Must(t, err)
	dir := t.TempDir()
	Must(t, os.Chmod(filepath.Dir(dir), 0o755))
	shell(t, dir, `git clone -q "file://`+checkout+`" clone && make -C clone package PARTS=desktop
		tar -xzf clone/dist/*.tar.gz && dpkg-deb -x clone/dist/*.deb deb && mv clone/bin built && rm -rf clone && chmod -R a+rX .`)

	for name, program := range map[string]string{"archive": `"$HOME/.local/bin/cultivar"`, "deb": dir + "/deb/usr/bin/cultivar", "clone": dir + "/built/cultivar"} {
		t.Run(name, func(t *testing.T) {
			home := filepath.Join(dir, name+"'s home")
			Must(t, os.Mkdir(home, 0o755))
			Must(t, os.Chmod(home, 0o777))
			if name == "archive" {
				output(t, asUser(home, dir+"/cultivar-*/install.sh"))
				entry := output(t, asUser(home, "cat .local/share/applications/cultivar.desktop; test -s .local/share/icons/hicolor/scalable/apps/cultivar.svg"))
				if !strings.Contains(entry, `Exec="`+home+`/.local/bin/cultivar" %f`) {
					t.Errorf("the desktop entry is\n%s", entry)
				}
			}
			output(t, asUser(home, program+" new tune project"))
			if said := output(t, asUser(home, program+" project 2>&1 || true")); !strings.Contains(said, "cultivar run") {
				t.Errorf("without a display it says %q", said)
			}
			screen := screentest.Start(t)
			screen.Open(asUser(home, "exec "+program+" project"), "Cultivar")
			Await(t, "the example is finished", func() bool {
				status := output(t, asUser(home, program+" status project --json"))
				if strings.Contains(status, `"run":0`) {
					screen.Do("key", "ctrl+Return")
				}
				return strings.Contains(status, `"state":"finished","evaluations":200,"failed":0`)
			})
		})
	}
}
