#!/usr/bin/env bash
# Installs the packages in packages.txt that are missing. On a system without apt it lists them instead.
set -euo pipefail
list=$(dirname "$0")/packages.txt

if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
    echo "This is not a Debian system. Install the equivalents of these packages, then run make:" >&2
    grep -v '^#' "$list" | sed 's/^/    /' >&2
    exit 0
fi

missing=()
while read -r package _; do
    [[ $(dpkg-query -W -f='${db:Status-Status}\n' "$package" 2>/dev/null | head -n 1) == installed ]] ||
        missing+=("$package")
done < <(grep -v '^#' "$list")
((${#missing[@]})) || exit 0

as_root=()
if ((EUID != 0)); then
    command -v sudo >/dev/null || { echo "As root, run: apt-get install ${missing[*]}" >&2; exit 1; }
    as_root=(sudo)
fi
echo "Installing ${missing[*]}"
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
