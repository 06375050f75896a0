#!/usr/bin/env bash
# Installs Firefox for the playground's smoke test, and prints its path.
set -euo pipefail
source "$(dirname "$0")/../lib/environment.sh"
source "$CLAUSE_ROOT/tools/lib/browser.sh"

PATH=$CLAUSE_CACHE/firefox-esr/bin:$PATH
require_browser firefox-esr >&2
command -v firefox-esr
