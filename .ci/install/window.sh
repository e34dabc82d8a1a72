#!/bin/sh
# Installs what the tests of the real window need.
exec "$(dirname "$0")/../apt.sh" xvfb xdotool xterm xfonts-base dbus-daemon libgl1-mesa-dri
