#!/usr/bin/env bash
# Puts a chromium on PATH for the browser tests.
set -euo pipefail
source "$(dirname "$0")/../lib/environment.sh"
source "$CLAUSE_ROOT/tools/lib/browser.sh"

require_browser chromium
