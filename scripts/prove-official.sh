#!/bin/sh
# Solves the four mazes in mazes/official, and checks each route against its proof.
#
#   scripts/prove-official.sh target/release/chemman
set -eu

chemman=$1
out=out/official
mkdir -p "$out"
for name in simple level1 level2 level3; do
    maze=mazes/official/$name.in
    "$chemman" solve "$maze" --out "$out/$name.out" --proof "$out/$name.proof" >/dev/null
    printf '\n%s\n' "$name"
    # The exit status of verify does not tell an optimal route from a valid one.
    verdict=$("$chemman" verify "$maze" "$out/$name.proof" --route "$out/$name.out") || true
    echo "$verdict" | sed 's/^/  /'
    echo "$verdict" | grep -q '^optimal' || {
        echo "error: $name was not proven" >&2
        exit 1
    }
done
echo
echo "Routes and proofs are in $out. The organisers ask that the levels' routes stay unpublished."
echo "To watch one: $chemman view mazes/official/level1.in $out/level1.out"
