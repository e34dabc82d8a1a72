#!/bin/sh
# Installs RDKit, SciPy, PySCF and geomeTRIC for the tests of molecules.
exec "$(dirname "$0")/../conda.sh" chemistry python=3.12 rdkit=2026.09.1 scipy=1.18.1 pyscf=2.14.0 geometric=1.1.1
