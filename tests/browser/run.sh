#!/bin/sh
# Lints the replay page and tests it in headless Chromium. Needs Node 20 or later and Chromium.
#
#   tests/browser/run.sh target/release/chemman
#
# CHROMIUM names the browser, if it is not on PATH.
set -eu

if [ $# -ne 1 ] || [ ! -x "$1" ]; then
    echo "usage: $0 PATH_OF_THE_CHEMMAN_BINARY" >&2
    exit 2
fi
CHEMMAN="$(cd "$(dirname "$1")" && pwd)/$(basename "$1")"
CHROMIUM="${CHROMIUM:-$(command -v chromium || command -v chromium-browser || command -v google-chrome || true)}"
if [ -z "$CHROMIUM" ]; then
    echo "$0: Chromium is not on PATH; install it (Debian: chromium) or set CHROMIUM" >&2
    exit 2
fi
export CHEMMAN CHROMIUM

cd "$(dirname "$0")"
npm ci --no-audit --no-fund --ignore-scripts --loglevel=error
PATH="$PWD/node_modules/.bin:$PATH"

cd ../..
prettier --log-level warn --config tests/browser/package.json --check src/view/page/*.js src/view/page/*.css tests/browser/*.js
eslint --config tests/browser/eslint.config.js --max-warnings 0 src/view/page tests/browser/*.js
tsc --project tests/browser
node --test --test-concurrency=1 --test-reporter=spec tests/browser/*.test.js
