# Heat spreading along a rod, with the rod divided among processes:
#
#     mpiexec -n 2 juliet examples/mpi_heat.jl
#
# Each process keeps one cell of each neighbour beside its own, and renews them before every step.
# The result does not depend on the number of processes.
using MPI, Printf

const CELLS, STEPS, DIFFUSIVITY = 1000, 2000, 0.25

function exchange_edges!(rod::Vector{Float64}, comm::MPI.Comm)
    rank = MPI.Comm_rank(comm)
    left = rank == 0 ? MPI.PROC_NULL : rank - 1
    right = rank == MPI.Comm_size(comm) - 1 ? MPI.PROC_NULL : rank + 1
    @views MPI.Waitall([MPI.Irecv!(rod[1:1], comm; source = left), MPI.Irecv!(rod[end:end], comm; source = right),
                        MPI.Isend(rod[2:2], comm; dest = left),
                        MPI.Isend(rod[(end - 1):(end - 1)], comm; dest = right)])
end

function diffuse(part::Vector{Float64}, comm::MPI.Comm)
    rod, next = [0.0; part; 0.0], zeros(length(part) + 2)
    for _ in 1:STEPS
        exchange_edges!(rod, comm)
        for i in 2:(length(rod) - 1)
            next[i] = rod[i] + DIFFUSIVITY * (rod[i - 1] - 2rod[i] + rod[i + 1])
        end
        rod, next = next, rod
    end
    return rod[2:(end - 1)]
end

function main()
    MPI.Init()
    comm = MPI.COMM_WORLD
    rank, size = MPI.Comm_rank(comm), MPI.Comm_size(comm)
    counts = [CELLS ÷ size + (r < CELLS % size) for r in 0:(size - 1)]
    rod = rank == 0 ? [480 < i <= 510 ? 100.0 : 0.0 for i in 1:CELLS] : nothing
    whole = rank == 0 ? VBuffer(rod, counts) : nothing

    part = diffuse(MPI.Scatterv!(whole, zeros(counts[rank + 1]), comm), comm)
    heat = MPI.Reduce(sum(part), +, comm)
    MPI.Gatherv!(part, whole, comm)
    rank == 0 && @printf("total heat %.3f; the hottest cell is %d, at %.3f\n", heat, findfirst(≈(maximum(rod)), rod),
                         maximum(rod))
end

main()
