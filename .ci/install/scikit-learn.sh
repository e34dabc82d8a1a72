#!/bin/sh
# Installs scikit-learn for the tests of projects that use it.
exec "$(dirname "$0")/../conda.sh" scikit-learn python=3.12 scikit-learn=1.7
