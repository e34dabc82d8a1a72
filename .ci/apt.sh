#!/bin/sh
# Installs the Debian packages named, unless all are there. The release of Debian pins the versions.
set -eu

dpkg -s "$@" >/dev/null 2>&1 && exit 0
[ "$(id -u)" = 0 ] && as_root= || as_root=sudo
$as_root apt-get update -qq
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
