#!/bin/sh
# Installs RDKit, SciPy, PySCF and geomeTRIC for the tests of molecules.
set -eu
cd "$(dirname "$0")/../.."

prefix="$PWD/.tools/chemistry"
packages="python=3.12 rdkit=2026.09.1 scipy=1.18.1 pyscf=2.14.0 geometric=1.1.1"

[ "$(cat "$prefix/installed" 2>/dev/null)" = "$packages" ] && exit 0
rm -rf "$prefix"
# shellcheck disable=SC2086 # one word for each package
micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge $packages
echo "$packages" >"$prefix/installed"
