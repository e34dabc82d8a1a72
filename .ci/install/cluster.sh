#!/bin/sh
# Unpacks Debian's Slurm, its PBS wrappers and sshd for the cluster tests. Nothing is
# installed system-wide and no service starts. The release of Debian pins the versions.
set -eu
cd "$(dirname "$0")/../.."

tools="$PWD/.tools/cluster"
packages="slurmctld slurmd slurm-client slurm-wlm-basic-plugins slurm-wlm-torque libslurm38 libslurm-perl libslurmdb-perl
libswitch-perl libhwloc15 liblua5.1-0 libmunge2 openssh-server openssh-client libwrap0"

[ "$(cat "$tools/installed" 2>/dev/null)" = "$packages" ] && exit 0
rm -rf "$tools"
mkdir -p "$tools/debs"
cd "$tools/debs"
# shellcheck disable=SC2086 # one word for each package
download() { apt-get download -qq -o APT::Sandbox::User=root $packages; }
download 2>/dev/null || { apt-get update -qq && download; }
for deb in *.deb; do dpkg -x "$deb" "$tools"; done
cd "$tools"
rm -r debs
echo "$packages" >installed
