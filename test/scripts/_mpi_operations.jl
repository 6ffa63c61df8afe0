# The operations of `MPI`, for two processes.
using MPI, Test

@test_throws "MPI.Init()" MPI.Comm_rank(MPI.COMM_WORLD)
@test MPI.Init() >= MPI.THREAD_SERIALIZED
const comm = MPI.COMM_WORLD
const rank = MPI.Comm_rank(comm)
const other = 1 - rank
at_root(x) = rank == 0 ? x : nothing

struct Span
    low::Int32
    high::Float64
end

@test MPI.Comm_size(comm) == 2
alone = MPI.Comm_split(comm, rank, 0)
@test (MPI.Comm_size(alone), MPI.Comm_compare(comm, MPI.Comm_dup(comm))) == (1, MPI.CONGRUENT)
MPI.free(alone)
@test alone == MPI.COMM_NULL == MPI.Comm_split(comm, nothing, 0)

if rank == 0
    MPI.Send([1.5, 2.5], comm; dest = 1, tag = 7)
    MPI.Send(Span(1, 2), comm; dest = 1)
    MPI.send(Dict(:a => ["x"]), comm; dest = 1)
    MPI.Send(view([1 2; 3 4; 5 6], 2, :), 1, 0, comm)
    MPI.Send([1, 2, 3], comm; dest = 1)
else
    status = MPI.Probe(comm, MPI.Status)
    @test (status.source, status.tag, MPI.Get_count(status, Float64)) == (0, 7, 2)
    @test MPI.Recv!(zeros(2), comm; source = 0, tag = 7) == [1.5, 2.5]
    @test MPI.Recv(Span, comm) == Span(1, 2)
    @test MPI.recv(comm; source = 0) == Dict(:a => ["x"])
    @test parent(MPI.Recv!(view(zeros(Int, 2, 2), 1, :), comm)) == [3 4; 0 0]
    @test_throws MPI.MPIError MPI.Recv!([0], comm)
end

large = zeros(Int, 200_000)
requests = [MPI.Irecv!(large, comm; source = other), MPI.Isend(fill(rank + 1, length(large)), comm; dest = other)]
GC.gc()
@test MPI.Waitany(requests) in (1, 2)
@test length(MPI.Waitall(requests, MPI.Status)) == 2 && all(==(other + 1), large)
@test MPI.Testall(requests) && MPI.Waitsome(requests) === nothing && MPI.Testany(requests) == (true, nothing)
@test MPI.Sendrecv!([rank], [-1], comm; dest = other, source = other) == [other]
wait(MPI.Ibarrier(comm))
@test !MPI.Iprobe(comm; tag = 99)

@test MPI.Bcast!([rank, rank], comm; root = 1) == [1, 1]
@test MPI.bcast(at_root((name = "n", r = 1:3)), comm) == (name = "n", r = 1:3)
@test MPI.Scatter!(at_root([1, 2, 3, 4]), [0, 0], comm) == [1, 2] .+ 2rank
@test MPI.Scatter(at_root(['a', 'b']), Char, comm) == 'a' + rank
@test MPI.scatter(at_root(["a", :b]), comm) == ("a", :b)[rank + 1]
@test MPI.Gather(rank, comm) == at_root([0, 1])
@test MPI.Gather!([rank, 5], at_root(zeros(Int, 4)), comm) == at_root([0, 5, 1, 5])
@test MPI.gather("x"^rank, comm) == at_root(["", "x"])
@test MPI.Allgather([rank, 9], comm) == [0, 9, 1, 9]
@test MPI.Allgatherv!(fill(rank, rank + 1), VBuffer(zeros(Int, 3), [1, 2]), comm) == [0, 1, 1]
@test MPI.Alltoall(UBuffer([10, 20] .+ rank, 1), comm) == [0, 1] .+ 10 * (rank + 1)

@test MPI.Reduce(rank + 1, +, comm) == at_root(3)
@test MPI.Reduce([rank, 4], MPI.MAX, 0, comm) == at_root([1, 4])
@test MPI.Reduce(rank + 1, (a, b) -> 10a + b, comm) == at_root(12)
@test MPI.Allreduce!([rank + 2.0, 1.0], *, comm) == [6.0, 1.0]
@test MPI.Allreduce(Span(rank, rank), (a, b) -> Span(min(a.low, b.low), max(a.high, b.high)), comm) == Span(0, 1)
@test (MPI.Allreduce(rank == 0, &, comm), MPI.Allreduce(rank == 0, MPI.LOR, comm)) == (false, true)
@test MPI.Scan(rank + 1, +, comm) == 1 + 2rank
@test MPI.Exscan(rank + 5, +, comm) == 5 || rank == 0

@test_throws "isbits" MPI.Send(["text"], comm; dest = other)
@test_throws "needs 4" MPI.Allgather!([1, 2], [0, 0, 0], comm)
@test_throws MPI.MPIError MPI.Send(1, comm; dest = 5)
MPI.Finalize()
@test_throws "Finalize" MPI.Barrier(comm)
println("passed")
