#!/bin/sh
# Runs PySR's search on the unseen physics laws, installing it under .tools/ first if need be.
# This build of PySR brings its Julia packages along, so Julia's registry is not needed.
# The one argument is the CPU seconds for each formula, 16 by default.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
prefix=$root/.tools/pysr
laws=$root/core/candidates/expression/testdata
"$root/.ci/conda.sh" pysr pysr=0.16.8 julia=1.9.4
depot=$prefix/share/pysr/depot
JULIA_PKG_OFFLINE=true JULIA_DEPOT_PATH=$depot: exec "$prefix/bin/julia" --project="$depot/environments/pysr-0.16.8" \
	"$laws/pysr_peer.jl" "$laws/physics.tsv" unseen "${1:-16}"
