#!/usr/bin/env bash
# The same generated programs in every run, through every tier, and through the reference if `make` found one.
set -euo pipefail
count=500
[[ -z ${JULIET_SANITIZE:-} ]] || count=50
"$(dirname "$0")/../differential/run.py" --juliet "$1" --reference "${JULIET_COMPARE_WITH:-}" --count $count --shrink 0
