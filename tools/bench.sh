#!/usr/bin/env bash
# ./dev bench [ARGS]
set -euo pipefail
source "$(dirname "$0")/lib/environment.sh"
cd "$CLAUSE_ROOT"

require otp node_modules
exec npm run --silent bench -- "$@"
