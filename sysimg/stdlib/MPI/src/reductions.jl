# Combining the values of all processes, element by element.
# The library does what it has an operation for. Any other function is applied here, in the order of the ranks, to
# gathered data, so that no Julia code runs inside the library.

public Op, Reduce!, Reduce, Allreduce!, Allreduce, Scan!, Scan, Exscan!, Exscan

"`MPI.Op(f, T; iscommutative)`: an operation for reductions, such as `MPI.SUM`. A plain function does as well."
struct Op{F}
    f::F
end
Op(f, ::Type; iscommutative::Bool = false) = Op(f)

logical(f) = (a, b) -> oftype(a, f(!iszero(a), !iszero(b)))

const MAX, MIN, SUM, PROD = Op(max), Op(min), Op(+), Op(*)
const BAND, BOR, BXOR = Op(&), Op(|), Op(xor)
const LAND, LOR, LXOR = Op(logical(&)), Op(logical(|)), Op(logical(xor))

const Whole = Union{Int8,Int16,Int32,Int64,UInt8,UInt16,UInt32,UInt64}
const Ordered = Union{Whole,Float32,Float64}
const Numeric = Union{Ordered,ComplexF32,ComplexF64}

# The library's handle for an operation on a type, or `nothing`.
native_operation(f, ::Type) = nothing
for (op, T, handle) in ((MAX, Ordered, 1), (MIN, Ordered, 2), (SUM, Numeric, 3), (PROD, Numeric, 4), (LAND, Whole, 5),
                        (BAND, Whole, 6), (LOR, Whole, 7), (BOR, Whole, 8), (LXOR, Whole, 9), (BXOR, Whole, 10))
    @eval native_operation(::$(typeof(op.f)), ::Type{<:$T}) = $(Cint(0x58000000 + handle))
end

# The checked buffers of a reduction, the one that holds this process's input, and the function.
struct Reduction{S<:Buffer,R<:Buffer,I<:Buffer,F}
    s::S
    r::R
    input::I
    f::F
end

function Reduction(from, to, op, receives::Bool)
    s, r = contiguous(send_buffer(from)), contiguous(Buffer(receives ? to : nothing))
    input = s.data isa InPlace ? r : s
    input.data === nothing && throw(ArgumentError("a reduction needs data from every process"))
    receives && require_count(r, input.count)
    !receives || r.datatype == input.datatype ||
        throw(ArgumentError("the buffers of a reduction must have one element type"))
    return Reduction(s, r, input, op isa Op ? op.f : op)
end

native_operation(job::Reduction) = native_operation(job.f, eltype(job.input.data))

as_vector(cell::Ref) = [cell[]]
as_vector(A::AbstractArray) = vec(A)
store!(cell::Ref, values::Vector) = cell[] = only(values)
store!(A::AbstractArray, values::Vector) = copyto!(A, values)

# Leaves the combination of the inputs of the first `count` processes in the receive buffer.
function combine!(job::Reduction, gathered::Union{Vector,Nothing}, count::Int)
    size = Int(job.input.count)
    gathered === nothing || count == 0 ||
        store!(job.r.data, [foldl(job.f, @view gathered[range(i; step = size, length = count)]) for i in 1:size])
    return nothing
end

"`MPI.Reduce!([from,] to, op, comm; root = 0)`: combine the buffers of all processes into the root's."
function Reduce!(from, to, op, root::Integer, comm::Comm)
    job = Reduction(from, to, op, Comm_rank(comm) == root)
    (; s, r, input), native = job, native_operation(job)
    native === nothing ? combine!(job, Gather(as_vector(input.data), root, comm), Comm_size(comm)) :
        @mpi Reduce(s::Ptr{Cvoid}, r::Ptr{Cvoid}, input.count::Cint, input.datatype::Cint, native::Cint, root::Cint,
                    comm::Cint)
    return to
end
Reduce!(data, op, root::Integer, comm::Comm) = Reduce!(Comm_rank(comm) == root ? IN_PLACE : data, data, op, root, comm)
Reduce!(data, op, comm::Comm; root::Integer = 0) = Reduce!(data, op, root, comm)
Reduce!(from, to, op, comm::Comm; root::Integer = 0) = Reduce!(from, to, op, root, comm)

result_for(A::AbstractArray) = collect(A)
result_for(x) = Ref(x)
unwrap(A::AbstractArray) = A
unwrap(cell::Ref) = cell[]

"`MPI.Reduce(x, op, comm; root = 0)`: at the root, the combined arrays or values of all processes; elsewhere `nothing`."
function Reduce(x, op, root::Integer, comm::Comm)
    result = Reduce!(result_for(x), op, root, comm)
    return Comm_rank(comm) == root ? unwrap(result) : nothing
end
Reduce(x, op, comm::Comm; root::Integer = 0) = Reduce(x, op, root, comm)

for (f, count, whose) in ((:Allreduce, :(Comm_size(comm)), "all processes"),
                          (:Scan, :(Comm_rank(comm) + 1), "the processes up to this one"),
                          (:Exscan, :(Comm_rank(comm)), "the processes before this one"))
    f! = Symbol(f, '!')
    @eval begin
        @doc $("`MPI.$(f!)([from,] to, op, comm)`: combine the buffers of $whose.")
        function $f!(from, to, op, comm::Comm)
            job = Reduction(from, to, op, true)
            (; s, r, input), native = job, native_operation(job)
            native === nothing ? combine!(job, Allgather(as_vector(input.data), comm), $count) :
                @mpi $f(s::Ptr{Cvoid}, r::Ptr{Cvoid}, input.count::Cint, input.datatype::Cint, native::Cint, comm::Cint)
            return to
        end
        $f!(data, op, comm::Comm) = $f!(IN_PLACE, data, op, comm)

        @doc $("`MPI.$f(x, op, comm)`: the combined arrays or values of $whose.")
        $f(x, op, comm::Comm) = unwrap($f!(result_for(x), op, comm))
    end
end
