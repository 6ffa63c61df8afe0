# Messages from one process to another. Names in lower case carry any value, in serialized form.

public Status, Get_count, ANY_SOURCE, ANY_TAG, PROC_NULL, Send, send, Isend, isend, Recv!, Recv, recv, Irecv!,
    Sendrecv!, Probe, Iprobe

"`MPI.ANY_SOURCE` accepts a message from any process."
const ANY_SOURCE = Cint(-2)
"`MPI.ANY_TAG` accepts a message with any tag."
const ANY_TAG = Cint(-1)
"`MPI.PROC_NULL` is a rank with which communicating does nothing."
const PROC_NULL = Cint(-1)

"`MPI.Status`: the `source`, `tag` and `error` of a message. Pass this type as a last argument to get one."
struct Status
    count_low::Cint
    count_high::Cint
    source::Cint
    tag::Cint
    error::Cint
end

const EMPTY_STATUS = Status(0, 0, ANY_SOURCE, ANY_TAG, 0)
const StatusWanted = Union{Type{Status},Nothing}

with_status(result, status::Status, wanted::StatusWanted) = wanted === nothing ? result : (result, status)

Get_source(status::Status) = Int(status.source)
Get_tag(status::Status) = Int(status.tag)
Get_error(status::Status) = Int(status.error)

"`MPI.Get_count(status, T)`: the number of elements in a message."
Get_count(status::Status, ::Type{T}) where {T} =
    Int(returned(count -> @mpi Get_count(status::Ref{Status}, Datatype(T)::Cint, count::Ref{Cint})))

"`MPI.Send(data, comm; dest, tag = 0)`: send a buffer or an `isbits` value, and wait until it may be changed."
function Send(data, dest::Integer, tag::Integer, comm::Comm)
    b = send_buffer(data)
    @mpi Send(b::Ptr{Cvoid}, b.count::Cint, b.datatype::Cint, dest::Cint, tag::Cint, comm::Cint)
end

"`MPI.Isend(data, comm; dest, tag = 0)`: start to send a buffer, and return an `MPI.Request`."
function Isend(data, dest::Integer, tag::Integer, comm::Comm, request = Request())
    b = send_buffer(data)
    return start!(request, b) do handle
        @mpi Isend(b::Ptr{Cvoid}, b.count::Cint, b.datatype::Cint, dest::Cint, tag::Cint, comm::Cint, handle::Ref{Cint})
    end
end

"`MPI.send(x, comm; dest, tag = 0)`: send any value, for `MPI.recv`."
send(x, dest::Integer, tag::Integer, comm::Comm) = Send(serialize(x), dest, tag, comm)
"`MPI.isend(x, comm; dest, tag = 0)`: start to send any value, and return an `MPI.Request`."
isend(x, dest::Integer, tag::Integer, comm::Comm, request...) = Isend(serialize(x), dest, tag, comm, request...)

for f in (:Send, :Isend, :send, :isend)
    @eval $f(data, comm::Comm, request...; dest::Integer, tag::Integer = 0) = $f(data, dest, tag, comm, request...)
end

"`MPI.Recv!(buffer, comm[, MPI.Status]; source, tag)`: wait for a message, and return the buffer filled with it."
function Recv!(data, source::Integer, tag::Integer, comm::Comm, wanted::StatusWanted = nothing)
    b, status = Buffer(data), Ref(EMPTY_STATUS)
    @mpi Recv(b::Ptr{Cvoid}, b.count::Cint, b.datatype::Cint, source::Cint, tag::Cint, comm::Cint, status::Ref{Status})
    return with_status(b.data, status[], wanted)
end

"`MPI.Recv(T, comm[, MPI.Status]; source, tag)`: wait for one value of the `isbits` type `T`."
function Recv(::Type{T}, source::Integer, tag::Integer, comm::Comm, wanted::StatusWanted = nothing) where {T}
    cell, status = Recv!(Ref{T}(), source, tag, comm, Status)
    return with_status(cell[], status, wanted)
end

"`MPI.Irecv!(buffer, comm; source, tag)`: start to receive into a buffer, and return an `MPI.Request`."
function Irecv!(data, source::Integer, tag::Integer, comm::Comm, request = Request())
    b = Buffer(data)
    return start!(request, b) do handle
        @mpi Irecv(b::Ptr{Cvoid}, b.count::Cint, b.datatype::Cint, source::Cint, tag::Cint, comm::Cint,
                   handle::Ref{Cint})
    end
end

for f in (:Recv!, :Recv, :Irecv!)
    @eval $f(data, comm::Comm, last...; source::Integer = ANY_SOURCE, tag::Integer = ANY_TAG) =
        $f(data, source, tag, comm, last...)
end

"`MPI.recv(comm[, MPI.Status]; source, tag)`: wait for a value from `MPI.send` or `MPI.isend`."
function recv(source::Integer, tag::Integer, comm::Comm, wanted::StatusWanted = nothing)
    # A matched probe reserves the message, so that no other thread can take it.
    message, status = Ref{Cint}(0), Ref(EMPTY_STATUS)
    @mpi Mprobe(source::Cint, tag::Cint, comm::Cint, message::Ref{Cint}, status::Ref{Status})
    b = Buffer(Vector{UInt8}(undef, Get_count(status[], UInt8)))
    @mpi Mrecv(b::Ptr{Cvoid}, b.count::Cint, b.datatype::Cint, message::Ref{Cint}, status::Ref{Status})
    return with_status(source == PROC_NULL ? nothing : deserialize(b.data), status[], wanted)
end

"`MPI.Probe(comm[, MPI.Status]; source, tag)`: wait until a message can be received."
function Probe(source::Integer, tag::Integer, comm::Comm, wanted::StatusWanted = Status)
    status = Ref(EMPTY_STATUS)
    @mpi Probe(source::Cint, tag::Cint, comm::Cint, status::Ref{Status})
    return wanted === nothing ? nothing : status[]
end

"`MPI.Iprobe(comm[, MPI.Status]; source, tag)`: whether a message can be received now."
function Iprobe(source::Integer, tag::Integer, comm::Comm, wanted::StatusWanted = Status)
    status = Ref(EMPTY_STATUS)
    found = returned(flag -> @mpi Iprobe(source::Cint, tag::Cint, comm::Cint, flag::Ref{Cint}, status::Ref{Status}))
    return with_status(found != 0, status[], wanted)
end

for f in (:recv, :Probe, :Iprobe)
    @eval $f(comm::Comm, wanted::StatusWanted = nothing; source::Integer = ANY_SOURCE, tag::Integer = ANY_TAG) =
        $f(source, tag, comm, wanted)
end

"`MPI.Sendrecv!(data, buffer, comm[, MPI.Status]; dest, sendtag, source, recvtag)`: send and receive at once."
function Sendrecv!(data, dest::Integer, sendtag::Integer, into, source::Integer, recvtag::Integer, comm::Comm,
                   wanted::StatusWanted = nothing)
    s, r, status = send_buffer(data), Buffer(into), Ref(EMPTY_STATUS)
    @mpi Sendrecv(s::Ptr{Cvoid}, s.count::Cint, s.datatype::Cint, dest::Cint, sendtag::Cint, r::Ptr{Cvoid},
                  r.count::Cint, r.datatype::Cint, source::Cint, recvtag::Cint, comm::Cint, status::Ref{Status})
    return with_status(r.data, status[], wanted)
end
Sendrecv!(data, into, comm::Comm, wanted::StatusWanted = nothing; dest::Integer, sendtag::Integer = 0,
          source::Integer = ANY_SOURCE, recvtag::Integer = ANY_TAG) =
    Sendrecv!(data, dest, sendtag, into, source, recvtag, comm, wanted)
