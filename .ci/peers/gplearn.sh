#!/bin/sh
# Runs gplearn on the textbook formulas, installing it under .tools/ first if need be.
# The one argument is the CPU seconds for each formula, 16 by default.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
"$root/.ci/conda.sh" gplearn gplearn=0.4.3
OMP_NUM_THREADS=1 exec "$root/.tools/gplearn/bin/python" "$root/core/candidates/expression/testdata/gplearn_peer.py" "$@"
