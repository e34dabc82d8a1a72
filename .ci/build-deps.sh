#!/bin/sh
# Installs what building and opening the window needs, if it is missing. With the argument "test",
# also what the tests need.
set -eu

if [ "$(uname)" = Darwin ]; then
	xcode-select -p >/dev/null 2>&1 && exit 0
	echo "Cultivar needs Xcode's command line tools. Run: xcode-select --install" >&2
	exit 1
fi

as_root() {
	if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# install WHAT DEBIAN_PACKAGES FEDORA_PACKAGES
# shellcheck disable=SC2086 # one word for each package
install() {
	echo "Installing $1."
	if command -v apt-get >/dev/null; then
		as_root apt-get update -qq
		as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $2
	elif command -v dnf >/dev/null; then
		as_root dnf install -y $3
	else
		echo 'There is no apt or dnf here. Install that yourself, then run make again; "make headless" needs none of it.' >&2
		exit 1
	fi
}

headers='GL/gl.h X11/Xlib.h X11/Xcursor/Xcursor.h X11/extensions/Xrandr.h X11/extensions/Xinerama.h X11/extensions/XInput2.h X11/extensions/xf86vmode.h'
# shellcheck disable=SC2086 # one line for each header
if ! command -v pkg-config >/dev/null || ! printf '#include <%s>\n' $headers | "${CC:-cc}" -E - >/dev/null 2>&1; then
	install "a C compiler, pkg-config and the OpenGL and X11 headers, which the window needs" \
		"gcc libc6-dev pkg-config libgl1-mesa-dev libgl1-mesa-dri xorg-dev libxkbcommon-dev" \
		"gcc pkgconf-pkg-config mesa-libGL-devel mesa-dri-drivers libXcursor-devel libXrandr-devel libXinerama-devel libXi-devel libXxf86vm-devel libxkbcommon-devel"
fi

if [ "${1:-}" = test ] && ! { command -v ps && /usr/bin/python3 -c 'import ensurepip'; } >/dev/null 2>&1; then
	install "Python and ps, which the tests run" "python3 python3-venv procps" "python3 procps-ng"
fi
