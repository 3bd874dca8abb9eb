#!/bin/sh
# Installs the peers' pinned packages into experiments/peers/.venv.
# LKH, which elkai contains, is for non-commercial use only.
set -eu
cd "$(dirname "$0")"

python=${PYTHON:-python3}
if ! "$python" -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
    echo "The peers need Python 3.11 or later with venv (on Debian: python3-venv)." >&2
    echo "Set PYTHON to use another interpreter than $python." >&2
    exit 1
fi
"$python" -m venv .venv
.venv/bin/python -m pip install --quiet --disable-pip-version-check -r requirements.txt
.venv/bin/python -c 'import cp_sat, lkh'
echo "The peers are ready: chemman run experiments/peers.toml"
