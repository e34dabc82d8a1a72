#!/usr/bin/env bash
# Lints all Go and Python code, and vets the code for macOS that builds without its SDK.
set -euo pipefail
cd "$(dirname "$0")/.."
bash .ci/install/lint.sh
tools=$PWD/.tools/lint/bin

"$tools/golangci-lint" run ./...
"$tools/ruff" check .
# Each folder is checked alone, since the examples have files of the same name.
git ls-files '*.py' | grep -v '/testdata/\|_test\.py$' | xargs -n 1 dirname | sort -u | while read -r folder; do
	"$tools/mypy" --cache-dir .tools/mypy --no-error-summary --ignore-missing-imports "$folder"/*.py
done
PATH=$tools:$PATH actionlint
CGO_ENABLED=0 GOOS=darwin GOARCH=arm64 go vet -tags headless . ./agents/... ./core/... ./optimizers/... ./sandbox/... ./ui/cli/...
