#!/bin/sh
# Installs the five coding programs that the integration tests drive, and the Node they need.
set -eu
cd "$(dirname "$0")/../.."

tools="$PWD/.tools/agents"
node="nodejs=22"
programs="@google/gemini-cli@0.72.0 @qwen-code/qwen-code@0.24.4 @openai/codex@0.177.4 @anthropic-ai/claude-code@2.1.358 opencode-ai@1.19.5"

[ "$(cat "$tools/installed" 2>/dev/null)" = "$node $programs" ] && exit 0
rm -rf "$tools"
.ci/conda.sh agents/node "$node"
# shellcheck disable=SC2086 # one word for each package
PATH="$tools/node/bin:$PATH" npm install --prefix "$tools" --no-audit --no-fund --loglevel error $programs
echo "$node $programs" >"$tools/installed"
