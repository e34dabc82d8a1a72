#!/bin/sh
# Parameter search beside pymoo, cma and Optuna.
exec "$(dirname "$0")/../../optimizers/bench/run.sh" "$@"
