#!/bin/sh
# Makes a Python environment with scikit-learn, for the tests of projects that use it.
set -eu
cd "$(dirname "$0")/../.."

tools="$PWD/.tools/scikit-learn"
packages="python=3.12 scikit-learn=1.7"

[ "$(cat "$tools/installed" 2>/dev/null)" = "$packages" ] && exit 0
rm -rf "$tools"
# shellcheck disable=SC2086 # one word for each package
micromamba create --quiet --yes --prefix "$tools" --channel conda-forge $packages
echo "$packages" >"$tools/installed"
