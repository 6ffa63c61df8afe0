# The worked example in docs/analysis.md prints what that page says.
set -euo pipefail
page=$(dirname "$0")/../../docs/analysis.md
block() { sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/p" "$page" | sed '1d;$d'; }
block julia > example.jl
[ -s example.jl ]
"$1" example.jl | diff -u <(block output) -
