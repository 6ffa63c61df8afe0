# Communicators: the groups of processes within which messages pass.

public Comm, COMM_WORLD, COMM_SELF, COMM_NULL, Comm_rank, Comm_size, Comm_dup, Comm_split, Comm_split_type,
    Comm_compare, free, Abort

"`MPI.Comm`: a communicator."
mutable struct Comm
    val::Cint
end
Base.cconvert(::Type{Cint}, comm::Comm) = comm.val
Base.:(==)(a::Comm, b::Comm) = a.val == b.val
Base.hash(comm::Comm, h::UInt) = hash(comm.val, h)

"`MPI.COMM_WORLD` holds all processes."
const COMM_WORLD = Comm(0x44000000)
"`MPI.COMM_SELF` holds only this process."
const COMM_SELF = Comm(0x44000001)
"`MPI.COMM_NULL` stands for no communicator."
const COMM_NULL = Comm(0x04000000)

const UNDEFINED, INFO_NULL, COMM_TYPE_SHARED = Cint(-32766), Cint(0x1c000000), Cint(1)

@enum Comparison::Cint IDENT CONGRUENT SIMILAR UNEQUAL

"`MPI.Comm_rank(comm)`: the number of this process in a communicator, from 0."
Comm_rank(comm::Comm) = Int(returned(rank -> @mpi Comm_rank(comm::Cint, rank::Ref{Cint})))
"`MPI.Comm_size(comm)`: the number of processes in a communicator."
Comm_size(comm::Comm) = Int(returned(size -> @mpi Comm_size(comm::Cint, size::Ref{Cint})))
"`MPI.Comm_dup(comm)`: a communicator of the same processes, whose messages are kept apart."
Comm_dup(comm::Comm) = Comm(returned(new -> @mpi Comm_dup(comm::Cint, new::Ref{Cint})))

"`MPI.Comm_split(comm, color, key)`: a communicator of the processes that give the same `color`, ordered by `key`."
Comm_split(comm::Comm, color::Union{Integer,Nothing}, key::Integer) =
    Comm(returned(new -> @mpi Comm_split(comm::Cint, something(color, UNDEFINED)::Cint, key::Cint, new::Ref{Cint})))

"`MPI.Comm_split_type(comm, MPI.COMM_TYPE_SHARED, key)`: a communicator of the processes on this machine."
Comm_split_type(comm::Comm, kind::Integer, key::Integer) =
    Comm(returned(new -> @mpi Comm_split_type(comm::Cint, kind::Cint, key::Cint, INFO_NULL::Cint, new::Ref{Cint})))

"`MPI.Comm_compare(a, b)`: `MPI.IDENT`, `MPI.CONGRUENT`, `MPI.SIMILAR` or `MPI.UNEQUAL`."
Comm_compare(a::Comm, b::Comm) = Comparison(returned(result -> @mpi Comm_compare(a::Cint, b::Cint, result::Ref{Cint})))

"`MPI.free(comm)`: release a communicator. All its processes must do so."
function free(comm::Comm)
    comm == COMM_NULL || Finalized() || @mpi Comm_free(comm.val::Ref{Cint})
    comm.val = COMM_NULL.val
    return nothing
end

"`MPI.Abort(comm, status)`: end all processes."
Abort(comm::Comm, status::Integer) = @mpi Abort(comm::Cint, status::Cint)
