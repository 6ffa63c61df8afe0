# Operations that move data among all processes of a communicator. Only the root's buffer of parts matters.

public Barrier, Ibarrier, Bcast!, Bcast, bcast, Scatter!, Scatter, Scatterv!, scatter, Gather!, Gather, Gatherv!,
    gather, Allgather!, Allgather, Allgatherv!, Alltoall!, Alltoall, Alltoallv!

"`MPI.Barrier(comm)`: wait until all processes have called it."
Barrier(comm::Comm) = @mpi Barrier(comm::Cint)
"`MPI.Ibarrier(comm)`: start a barrier, and return an `MPI.Request`."
Ibarrier(comm::Comm, request::Request = Request()) =
    start!(handle -> @mpi(Ibarrier(comm::Cint, handle::Ref{Cint})), request, nothing)

"`MPI.Bcast!(buffer, comm; root = 0)`: copy the root's buffer to all processes."
function Bcast!(data, root::Integer, comm::Comm)
    b = Buffer(data)
    @mpi Bcast(b::Ptr{Cvoid}, b.count::Cint, b.datatype::Cint, root::Cint, comm::Cint)
    return b.data
end

"`MPI.Bcast(x, root, comm)`: the root's `isbits` value. All processes give one of the same type."
Bcast(x, root::Integer, comm::Comm) = Bcast!(Ref(x), root, comm)[]

"`MPI.bcast(x, comm; root = 0)`: the root's value, of any type."
function bcast(x, root::Integer, comm::Comm)
    is_root = Comm_rank(comm) == root
    bytes = is_root ? serialize(x) : UInt8[]
    Bcast!(resize!(bytes, Bcast(length(bytes), root, comm)), root, comm)
    return is_root ? x : deserialize(bytes)
end

# Checks that there is a part for each process. A plain buffer is cut into parts that are as long as `like`.
function parts(whole::UBuffer, like, comm::Comm)
    require_count(whole.whole, whole.count * Comm_size(comm))
    return whole
end

function parts(whole::VBuffer, like, comm::Comm)
    contents(whole) isa InPlace || length(whole.counts) == Comm_size(comm) ||
        throw(ArgumentError("the VBuffer has $(length(whole.counts)) parts, for $(Comm_size(comm)) processes"))
    return whole
end

function parts(data, like, comm::Comm)
    part = like.data
    count = part isa InPlace ? length(data) ÷ Comm_size(comm) : part isa AbstractArray ? length(part) : like.count
    return parts(UBuffer(data, count), like, comm)
end

root_parts(::Type{B}, whole, like::Buffer, root::Integer, comm::Comm) where {B} =
    (Comm_rank(comm) == root ? parts(whole, like, comm) : B(nothing))::B

"`MPI.Scatter!(whole, part, comm; root = 0)`: give each process an equal part of the root's buffer or `UBuffer`."
function Scatter!(whole, part, root::Integer, comm::Comm)
    r = Buffer(part)
    s = root_parts(UBuffer, whole, r, root, comm)
    @mpi Scatter(s::Ptr{Cvoid}, s.count::Cint, datatype(s)::Cint, r::Ptr{Cvoid}, r.count::Cint, r.datatype::Cint,
                 root::Cint, comm::Cint)
    return r.data
end

"`MPI.Scatter(whole, T, comm; root = 0)`: give each process one element of the root's array."
Scatter(whole, ::Type{T}, root::Integer, comm::Comm) where {T} = Scatter!(whole, Ref{T}(), root, comm)[]

"`MPI.Scatterv!(whole, part, comm; root = 0)`: give each process its part of the root's `VBuffer`."
function Scatterv!(whole::Union{VBuffer,Nothing}, part, root::Integer, comm::Comm)
    r = Buffer(part)
    s = root_parts(VBuffer, whole, r, root, comm)
    @mpi Scatterv(s::Ptr{Cvoid}, s.counts::Ptr{Cint}, s.displs::Ptr{Cint}, datatype(s)::Cint, r::Ptr{Cvoid},
                  r.count::Cint, r.datatype::Cint, root::Cint, comm::Cint)
    return r.data
end

"`MPI.scatter(values, comm; root = 0)`: give each process one of the root's values, of any type."
function scatter(values, root::Integer, comm::Comm)
    pieces = Comm_rank(comm) == root ? [serialize(x) for x in values] : nothing
    counts = pieces === nothing ? nothing : map(length, pieces)
    whole = pieces === nothing ? nothing : parts(VBuffer(reduce(vcat, pieces; init = UInt8[]), counts), nothing, comm)
    return deserialize(Scatterv!(whole, Vector{UInt8}(undef, Scatter(counts, Int, root, comm)), root, comm))
end

"`MPI.Gather!(part, whole, comm; root = 0)`: put equal parts from all processes into the root's buffer or `UBuffer`."
function Gather!(part, whole, root::Integer, comm::Comm)
    s = send_buffer(part)
    r = root_parts(UBuffer, whole, s, root, comm)
    @mpi Gather(s::Ptr{Cvoid}, s.count::Cint, s.datatype::Cint, r::Ptr{Cvoid}, r.count::Cint, datatype(r)::Cint,
                root::Cint, comm::Cint)
    return contents(r)
end
Gather!(data, root::Integer, comm::Comm) =
    Comm_rank(comm) == root ? Gather!(IN_PLACE, data, root, comm) : Gather!(data, nothing, root, comm)
Gather!(data, comm::Comm; root::Integer = 0) = Gather!(data, root, comm)

room_for_all(part::AbstractArray, comm::Comm) = Vector{eltype(part)}(undef, length(part) * Comm_size(comm))
room_for_all(part, comm::Comm) = Vector{typeof(part)}(undef, Comm_size(comm))

"""
`MPI.Gather(x, comm; root = 0)`: at the root, a vector of the arrays or `isbits` values of all processes; elsewhere
`nothing`.
"""
Gather(part, root::Integer, comm::Comm) =
    Gather!(part, Comm_rank(comm) == root ? room_for_all(part, comm) : nothing, root, comm)

"`MPI.Gatherv!(part, whole, comm; root = 0)`: put the parts from all processes into the root's `VBuffer`."
function Gatherv!(part, whole::Union{VBuffer,Nothing}, root::Integer, comm::Comm)
    s = send_buffer(part)
    r = root_parts(VBuffer, whole, s, root, comm)
    @mpi Gatherv(s::Ptr{Cvoid}, s.count::Cint, s.datatype::Cint, r::Ptr{Cvoid}, r.counts::Ptr{Cint},
                 r.displs::Ptr{Cint}, datatype(r)::Cint, root::Cint, comm::Cint)
    return contents(r)
end

"""
`MPI.gather(x, comm; root = 0)`: at the root, a vector of the values of all processes, of any type; elsewhere `nothing`.
"""
function gather(x, root::Integer, comm::Comm)
    bytes = serialize(x)
    counts = Gather(length(bytes), root, comm)
    whole = counts === nothing ? nothing : VBuffer(Vector{UInt8}(undef, sum(counts)), counts)
    Gatherv!(bytes, whole, root, comm)
    whole === nothing && return nothing
    return [deserialize(contents(whole)[(start + 1):(start + count)]) for (start, count) in zip(whole.displs, counts)]
end

for f in (:Bcast!, :Bcast, :bcast, :scatter, :Gather, :gather)
    @eval $f(data, comm::Comm; root::Integer = 0) = $f(data, root, comm)
end
for f in (:Scatter!, :Scatter, :Scatterv!, :Gatherv!)
    @eval $f(from, to, comm::Comm; root::Integer = 0) = $f(from, to, root, comm)
end
Gather!(from, to::Union{AbstractArray,Ref,UBuffer,Nothing}, comm::Comm; root::Integer = 0) =
    Gather!(from, to, root, comm)

"`MPI.Allgather!([part,] whole, comm)`: put equal parts from all processes into the buffer or `UBuffer` of each."
function Allgather!(part, whole, comm::Comm)
    s = send_buffer(part)
    r = parts(whole, s, comm)::UBuffer
    @mpi Allgather(s::Ptr{Cvoid}, s.count::Cint, s.datatype::Cint, r::Ptr{Cvoid}, r.count::Cint, datatype(r)::Cint,
                   comm::Cint)
    return contents(r)
end
Allgather!(whole, comm::Comm) = Allgather!(IN_PLACE, whole, comm)

"`MPI.Allgather(x, comm)`: a vector of the arrays or `isbits` values of all processes."
Allgather(part, comm::Comm) = Allgather!(part, room_for_all(part, comm), comm)

"`MPI.Allgatherv!([part,] whole, comm)`: put the parts from all processes into the `VBuffer` of each."
function Allgatherv!(part, whole::VBuffer, comm::Comm)
    s, r = send_buffer(part), parts(whole, nothing, comm)
    @mpi Allgatherv(s::Ptr{Cvoid}, s.count::Cint, s.datatype::Cint, r::Ptr{Cvoid}, r.counts::Ptr{Cint},
                    r.displs::Ptr{Cint}, datatype(r)::Cint, comm::Cint)
    return contents(r)
end
Allgatherv!(whole::VBuffer, comm::Comm) = Allgatherv!(IN_PLACE, whole, comm)

"`MPI.Alltoall!([from,] to, comm)`: send part `i` of one `UBuffer` to process `i`, and receive into another."
function Alltoall!(from::Union{UBuffer,InPlace}, to::UBuffer, comm::Comm)
    s, r = parts(from isa InPlace ? UBuffer(from) : from, nothing, comm), parts(to, nothing, comm)
    @mpi Alltoall(s::Ptr{Cvoid}, s.count::Cint, datatype(s)::Cint, r::Ptr{Cvoid}, r.count::Cint, datatype(r)::Cint,
                  comm::Cint)
    return contents(r)
end
Alltoall!(both::UBuffer, comm::Comm) = Alltoall!(IN_PLACE, both, comm)

"`MPI.Alltoall(from, comm)`: like `MPI.Alltoall!`, into a new array."
Alltoall(from::UBuffer, comm::Comm) = Alltoall!(from, UBuffer(similar(contents(from)), from.count), comm)

"`MPI.Alltoallv!(from, to, comm)`: send part `i` of one `VBuffer` to process `i`, and receive into another."
function Alltoallv!(from::VBuffer, to::VBuffer, comm::Comm)
    s, r = parts(from, nothing, comm), parts(to, nothing, comm)
    @mpi Alltoallv(s::Ptr{Cvoid}, s.counts::Ptr{Cint}, s.displs::Ptr{Cint}, datatype(s)::Cint, r::Ptr{Cvoid},
                   r.counts::Ptr{Cint}, r.displs::Ptr{Cint}, datatype(r)::Cint, comm::Cint)
    return contents(r)
end
