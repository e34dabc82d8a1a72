//go:build integration && linux

package evaluate

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

const insideVariable = "EVALUATE_TEST_NAMESPACE"

// serversScript runs the tests beside a real Slurm and a real sshd. It is the first
// process of new process, mount and network namespaces, so the servers are reachable
// by nothing else and end with it. Root gets a fresh home, for ssh's sake.
const serversScript = `set -eu
ip link set lo up
ip address add 127.0.0.2/8 dev lo # with only one address, name lookup fails
hostname node
mount -t tmpfs none /run
mkdir -p /run/sshd /run/slurm/bin "$HOME/.ssh"
cd /run/slurm
printf 'root:x:0:0::%s:/bin/sh\nsshd:x:101:65534::/run/sshd:/bin/false\n' "$HOME" > passwd
echo 'root:*:::::::' > shadow
echo '127.0.0.1 localhost node' > hosts
for file in passwd shadow hosts; do mount --bind $file /etc/$file; done

libraries=$TOOLS/usr/lib/x86_64-linux-gnu
cat > "$HOME/.profile" <<END
export PATH="/run/slurm/bin:$TOOLS/usr/bin:/usr/bin:/bin" SLURM_CONF=/run/slurm/slurm.conf
export LD_LIBRARY_PATH="$libraries:$libraries/slurm-wlm" PERL5LIB="$(echo "$libraries"/perl5/*):$TOOLS/usr/share/perl5"
echo "Welcome to the cluster"
END
. "$HOME/.profile" > /dev/null
printf '#!/bin/sh\necho >> /run/slurm/queries\nexec "%s" "$@"\n' "$TOOLS/usr/bin/squeue" > bin/squeue
chmod +x bin/squeue

cat > slurm.conf <<END
ClusterName=test
SlurmctldHost=node(127.0.0.1)
SlurmUser=root
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
PluginDir=$libraries/slurm-wlm
StateSaveLocation=/run/slurm/state
SlurmdSpoolDir=/run/slurm/spool
MailProg=/bin/true
KillWait=2
NodeName=node NodeAddr=127.0.0.1 CPUs=16 RealMemory=16000
PartitionName=main Nodes=node Default=YES
PartitionName=closed Nodes=node State=DOWN
END
"$TOOLS/usr/sbin/slurmctld-wlm" -D > slurmctld.log 2>&1 &
"$TOOLS/usr/sbin/slurmd-wlm" -D -d "$TOOLS/usr/sbin/slurmstepd-wlm" > slurmd.log 2>&1 &

ssh-keygen -q -t ed25519 -N '' -f host_key
ssh-keygen -q -t ed25519 -N '' -f "$HOME/.ssh/id_ed25519"
echo "login $(cat host_key.pub)" > "$HOME/.ssh/known_hosts"
printf 'Host login\nHostName 127.0.0.1\nHostKeyAlias login\nKexAlgorithms curve25519-sha256\n' > "$HOME/.ssh/config"
printf 'ListenAddress 127.0.0.1\nHostKey /run/slurm/host_key\nAuthorizedKeysFile .ssh/id_ed25519.pub\nStrictModes no\nPidFile /run/slurm/sshd.pid\n' > sshd_config
printf '#!/bin/sh\nexec "%s" -f /run/slurm/sshd_config\n' "$TOOLS/usr/sbin/sshd" > bin/start-sshd
chmod +x bin/start-sshd
start-sshd

tries=0
until sinfo -h -o %T 2> /dev/null | grep -qx idle; do
	test $((tries += 1)) -lt 300 || { tail ./*.log; exit 1; }
	sleep 0.1
done
cd "$OLDPWD"
"$@"
exit $?
`

func init() { aroundTests = withServers }

func withServers(m *testing.M) int {
	if home := os.Getenv(insideVariable); home != "" {
		os.Setenv("HOME", home)
		return m.Run()
	}
	tools, _ := filepath.Abs("../../.tools/cluster")
	if _, err := os.Stat(tools); err != nil || os.Geteuid() != 0 {
		fmt.Println("the cluster tests need root, and what .ci/install/cluster.sh installs")
		return 1
	}
	args := []string{"--net", "--uts", "--pid", "--fork", "--mount-proc", "--kill-child", "sh", "-c", serversScript, "sh"}
	cmd := exec.Command("unshare", append(args, os.Args...)...)
	home := os.Getenv("HOME")
	cmd.Env = []string{"PATH=/usr/sbin:/usr/bin:/sbin:/bin", "HOME=" + home, insideVariable + "=" + home, "TOOLS=" + tools, pythonVariable + "=" + python}
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		fmt.Println(err)
		return 1
	}
	return 0
}
