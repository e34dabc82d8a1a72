#!/bin/sh
# Runs gplearn on the textbook formulas, installing it under .tools/ first if need be.
# The one argument is the CPU seconds for each formula, 16 by default.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
prefix=$root/.tools/gplearn
[ -x "$prefix/bin/python" ] || micromamba create -y -q -p "$prefix" -c conda-forge gplearn=0.4.3
OMP_NUM_THREADS=1 exec "$prefix/bin/python" "$root/core/candidates/expression/testdata/gplearn_peer.py" "$@"
