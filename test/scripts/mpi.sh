# Two processes on this machine pass messages, and the example gives them the result that it gives one.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
juliet=$1
export UCX_TLS=self,sm  # shared memory only
launch() { timeout 100 mpiexec.mpich -launcher fork -hosts 127.0.0.1 -localhost 127.0.0.1 -n "$1" "$juliet" "${@:2}"; }

[[ $(launch 2 "$here/_mpi_operations.jl") == $'passed\npassed' ]]

alone=$(launch 1 "$here/../../examples/mpi_heat.jl")
[[ $alone == "total heat 3000.000; the hottest cell is 495, at "* ]]
[[ $(launch 2 "$here/../../examples/mpi_heat.jl") == "$alone" ]]

# A process that fails takes the other with it.
status=0
launch 2 -e 'using MPI; MPI.Init(); MPI.Comm_rank(MPI.COMM_WORLD) == 0 && error("lost"); MPI.Barrier(MPI.COMM_WORLD)' \
    > output 2>&1 || status=$?
[[ $status != 0 && $status != 124 ]]
grep -q "ERROR: lost" output
