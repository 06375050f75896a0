#!/usr/bin/env bash
# ./dev playground [--build | OPTIONS]: builds the site into dist/playground, and serves it with `vite preview`.
set -euo pipefail
source "$(dirname "$0")/lib/environment.sh"
cd "$CLAUSE_ROOT"

tools/build.sh web
announce "Building the playground"
node_modules/.bin/vite build examples_web
[[ $* == --build ]] || exec node_modules/.bin/vite preview examples_web --logLevel info "$@"
