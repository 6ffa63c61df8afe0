# `--check` reports nothing for the sample programs, and finds most faults that are planted in them.
set -euo pipefail
here=$(dirname "$0")
exec python3 "$here/_plant_faults.py" "$1" --faults 1 "$here"/../conformance/programs/*.jl "$here"/../conformance/apps/*.jl
