#!/bin/sh
# Installs what tests/browser needs, and runs it.
#
#   scripts/test-browser.sh target/release/chemman
set -eu

scripts/need.sh node
if ! node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)'; then
    echo "SKIPPED: the browser tests need Node 20 or later, and this is $(node --version)." >&2
    # CI may skip nothing.
    [ -z "${CI:-}" ]
    exit
fi
scripts/need.sh npm chromium
exec tests/browser/run.sh "$1"
