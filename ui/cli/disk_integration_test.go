//go:build integration && linux

package cli_test

import (
	"os/exec"
	"strings"
	"testing"

	. "cultivar/core/coretest"
)

// onSmallDisk runs a script in which the folder "disk" is a file system of 3 MiB that only it can see.
func onSmallDisk(t *testing.T, p *Project, script string) string {
	command := exec.Command("unshare", "--map-root-user", "--mount", "sh", "-c",
		`mkdir disk && mount -t tmpfs -o size=3m none disk && cp -r "$0" disk/p && `+script, p.Root)
	command.Dir, command.Env = t.TempDir(), []string{"HOME=" + t.TempDir(), "PATH=" + plainPath(t) + ":/usr/sbin:/sbin"}
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return string(output)
}

func diskProject(t *testing.T) *Project {
	return New(t, `"candidate": {"kind": "files", "edit": ["value.txt"]}, "workflow": "builtin:ladder", "n_cycles": 12,
		"evaluator": {"command": "cp value.txt answer.txt", "score": "echo Best metric: $(cat answer.txt)", "deterministic": true},
		"agent": {"backend": "command", "command": "read -r value < value.txt; echo $((value - 1)) > value.txt; echo Done"}`,
		Files{"Branch_example/exp_example/value.txt": "100\n"})
}

func TestIntegrationFullDiskLosesNothingAndBlamesNoCandidate(t *testing.T) {
	// The disk fills at a different step for each amount of room.
	for _, room := range []string{"0", "100", "180", "260", "410", "555", "700", "900"} {
		output := onSmallDisk(t, diskProject(t), `cat /dev/zero > disk/filler 2>/dev/null; truncate -s -`+room+`K disk/filler
			cultivar run disk/p -q; echo "exit $?"; mount -o remount,size=64m disk; cultivar run disk/p -q && cultivar verify disk/p && cultivar status disk/p --json`)
		for _, want := range []string{"exit 1", "then run again to resume", `"state":"finished","evaluations":12,"failed":0`, `"fitness":88`} {
			if !strings.Contains(output, want) {
				t.Errorf("with %s KiB free, %q is missing from:\n%s", room, want, output)
			}
		}
	}
}

func TestIntegrationReadOnlyProjectCanBeReadAndGoesOnWhenWritable(t *testing.T) {
	output := onSmallDisk(t, diskProject(t).Set("n_cycles", 1), `cultivar run disk/p -q >/dev/null; rm -f disk/p/.cultivar/record.db-*; mount -o remount,ro disk
		cultivar report disk/p --format csv; cultivar run disk/p --new; echo "exit $?"; mount -o remount,rw disk; cultivar run disk/p --new -q`)
	for _, want := range []string{"exp1.1.1", "make it writable", "exit 1", "Run 2: finished"} {
		if !strings.Contains(output, want) {
			t.Errorf("%q is missing from:\n%s", want, output)
		}
	}
}
