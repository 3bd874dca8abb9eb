#!/bin/sh
# Brings the challenge's four mazes into mazes/official, once all four have the right SHA-256.
#
#   scripts/fetch-official.sh [FOLDER_OR_URL]
#
# The source holds the mazes, either itself or in its folder mazes.
set -eu

commit=06c665d2bf3f73785715ec775a70ac523e42ff0c
source=${1:-https://raw.githubusercontent.com/ChemAxon/chem-man/$commit}
scripts=$(dirname "$0")
home=mazes/official

fail() {
    echo "error: $*" >&2
    echo "Nothing was written. SOURCE= names a folder or URL with a copy of the challenge." >&2
    exit 1
}

sha256() {
    if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi <"$1" | cut -c1-64
}

is_complete() {
    while read -r sum name; do
        [ -f "$home/$name" ] && [ "$(sha256 "$home/$name")" = "$sum" ] || return 1
    done <"$scripts/official.sha256"
}

copy() {
    case $source in
    *://*) curl --fail --silent --show-error --location --max-time 60 --output "$2" --url "$1" ;;
    *) cp -- "$1" "$2" ;;
    esac
}

if [ -z "${1:-}" ] && is_complete; then
    exit 0
fi
case $source in
*://*) "$scripts/need.sh" curl ;;
*) [ -d "$source" ] || fail "$source is neither a folder nor a URL" ;;
esac

draft=$(mktemp -d)
trap 'rm -rf "$draft"' EXIT
trap 'exit 130' HUP INT TERM
while read -r sum name; do
    copy "${source%/}/mazes/$name" "$draft/$name" 2>/dev/null ||
        copy "${source%/}/$name" "$draft/$name" ||
        fail "cannot get $name from $source"
    [ "$(sha256 "$draft/$name")" = "$sum" ] ||
        fail "$name in $source is not the official maze: its SHA-256 should be $sum"
done <"$scripts/official.sha256"

# A rename within a folder is atomic, where a move from the temporary folder may not be.
mkdir -p "$home"
for file in "$draft"/*.in; do
    cat "$file" >"$home/.draft"
    mv -f "$home/.draft" "$home/${file##*/}"
done
echo "The four official mazes are in $home, and their SHA-256 sums are right."
