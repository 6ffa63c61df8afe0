# Checks that docs/compatibility.md lists exactly the exported names that are missing, and that the others have docstrings.
set -euo pipefail
"$1" "$(dirname "$0")/../../contrib/missing_names.jl" --check
