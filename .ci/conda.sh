#!/bin/sh
# conda.sh FOLDER PACKAGE... makes .tools/FOLDER an environment of those conda-forge packages, unless it is one.
set -eu
prefix=$(cd "$(dirname "$0")/.." && pwd)/.tools/$1
shift
[ "$(cat "$prefix/installed" 2>/dev/null)" = "$*" ] && exit 0
rm -rf "$prefix"
micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "$@"
echo "$*" >"$prefix/installed"
