#!/bin/sh
# Installs what the tests of the real window need. The release of Debian pins the versions.
set -eu

packages="xvfb xdotool xterm xfonts-base dbus-daemon libgl1-mesa-dri"
# shellcheck disable=SC2086 # one word for each package
dpkg -s $packages >/dev/null 2>&1 && exit 0
[ "$(id -u)" = 0 ] && as_root= || as_root=sudo
$as_root apt-get update -qq
# shellcheck disable=SC2086 # as above
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $packages
