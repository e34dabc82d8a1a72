#!/bin/sh
# Compares the strategies for parameters with pymoo, cma and Optuna; -h lists the options.
# The first run installs them under .tools and takes about half an hour. Their results are kept there.
set -eu
cd "$(dirname "$0")/../.."
[ -x .tools/search-peers/bin/python ] || micromamba create -y -p "$PWD/.tools/search-peers" -c conda-forge \
	python=3.10 numpy=1.26 pymoo=0.6.1.5 cma=3.2.2 optuna=4.8.0 scikit-learn=1.7.2
exec go run ./optimizers/bench "$@"
