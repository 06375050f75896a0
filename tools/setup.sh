#!/usr/bin/env bash
# ./dev setup
set -euo pipefail
source "$(dirname "$0")/lib/environment.sh"

require compilers otp binaryen libdeflate linters wasi_sdk chromium node_modules
announce "The tools are in $CLAUSE_CACHE"
