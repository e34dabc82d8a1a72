#!/bin/sh
# Installs Cultivar for this user, with its desktop entry and icon. It needs no root.
set -eu
from=$(cd "$(dirname "$0")" && pwd)
bin=$HOME/.local/bin
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/cultivar.desktop
icon=$data/icons/hicolor/scalable/apps/cultivar.svg
completion=$data/bash-completion/completions/cultivar

if [ "${1:-}" = --uninstall ]; then
	rm -f "$bin/cultivar" "$entry" "$icon" "$completion"
	echo "Cultivar is removed. Your projects and settings are as they were."
	exit 0
fi

install -D -m 755 "$from/cultivar" "$bin/cultivar"
install -D -m 644 "$from/cultivar.svg" "$icon"
install -D -m 644 "$from/cultivar.bash" "$completion"
# A launcher's PATH may lack the program's folder, so the entry names it in full, quoted as desktop entries ask.
program=$(printf '%s' "$bin/cultivar" | sed 's/[\\"`$]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
mkdir -p "$(dirname "$entry")"
{
	grep -v '^Exec=' "$from/cultivar.desktop"
	printf 'Exec="%s" %%f\n' "$program"
} >"$entry"
echo "Cultivar is in your applications menu, and at $bin/cultivar."
