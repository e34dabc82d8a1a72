#!/usr/bin/env bash
# Installs the linters in .tools/lint.
set -euo pipefail
prefix="$(cd "$(dirname "$0")/../.." && pwd)/.tools/lint"
[ -x "$prefix/bin/actionlint" ] || micromamba create -y -q -p "$prefix" -c conda-forge \
	golangci-lint=2.12.2 ruff mypy actionlint shellcheck
