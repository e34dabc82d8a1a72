#!/bin/sh
# Installs the linters.
exec "$(dirname "$0")/../conda.sh" lint golangci-lint=2.12.2 ruff mypy actionlint shellcheck
