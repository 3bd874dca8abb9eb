#!/bin/sh
# Installs chemman from the file that `cargo package` makes, outside the checkout, and runs its demo.
set -eu

CARGO_TARGET_DIR=$(cd "${CARGO_TARGET_DIR:-target}" && pwd)
export CARGO_TARGET_DIR
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cargo package --quiet --locked --no-verify --allow-dirty --target-dir "$work/target"
tar -xzf "$work"/target/package/chemman-*.crate -C "$work"
# The checkout's target folder lends its HiGHS. Optimising the crate again would show nothing.
(cd "$work"/chemman-* && cargo install --quiet --locked --path . --root "$work" \
    --target-dir "$CARGO_TARGET_DIR" --config profile.release.package.chemman.opt-level=0)
# That has taken the place of the optimised program there.
cargo build --quiet --release --locked

cd "$work"
bin/chemman demo >/dev/null
test -s out/demo/report.html
grep -q ',optimal,' out/demo/runs.csv
echo "The package installs, and its demo runs."
