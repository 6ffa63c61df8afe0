# Writing values to a stream and reading them back.
#
# A value is a tag, then its contents. Mutable objects, symbols and types are numbered in the order in which they are
# first met, and later mentions give only that number, which keeps shared and circular references. Types, functions
# and modules are written by name, so the reader must have the same definitions. Closures bring their code along.

"`Serialization` saves values in a binary form, and restores them: `serialize` and `deserialize`."
module Serialization

using Core: SimpleVector, TypeName, TypeofVararg

export serialize, deserialize, AbstractSerializer, Serializer
public writeheader

const MAGIC = b"JULIETS"
const FORMAT_VERSION = 0x01

"`AbstractSerializer` is the type that methods of `serialize` and `deserialize` for one's own types take."
abstract type AbstractSerializer end

"`Serializer(io)` holds a stream and the objects that have passed through it."
struct Serializer{I<:IO} <: AbstractSerializer
    io::I
    numbers::IdDict{Any,Int}  # when writing
    objects::Vector{Any}      # when reading
    closures::Union{Nothing,Vector{Any}}  # those whose code follows the value, if the stream has a place for it
end
Serializer(io::IO, closures = nothing) = Serializer(io, IdDict{Any,Int}(), Any[], closures)

# The order is part of the format.
@enum Tag::UInt8 begin
    UNDEFINED; REFERENCE; OBJECT; MUTABLE_OBJECT; SYMBOL; STRING; INT; TUPLE; SVEC; MODULE
    DATATYPE; UNION; BOTTOM; UNIONALL; TYPEVAR; VARARG; TYPENAME; CLOSURE
end

write_count(s::AbstractSerializer, n::Integer) = write(s.io, Int64(n))

function read_count(s::AbstractSerializer)
    n = read(s.io, Int64)
    return n >= 0 ? n : error("the serialized data is damaged: it has a negative length")
end

write_text(s::AbstractSerializer, text::String) = (write_count(s, ncodeunits(text)); write(s.io, text))

function read_text(s::AbstractSerializer)
    size = read_count(s)
    bytes = read(s.io, size)
    return length(bytes) == size ? String(bytes) : throw(EOFError())
end

# Writes a reference if `x` was met before, and says whether it was.
function serialize_cycle(s::AbstractSerializer, @nospecialize(x))
    haskey(s.numbers, x) || (s.numbers[x] = length(s.numbers) + 1; return false)
    write(s.io, REFERENCE)
    write_count(s, s.numbers[x])
    return true
end

# Starts an object: its number, if it is mutable, then its type. Says whether it was met before, and so is complete.
function serialize_cycle_header(s::AbstractSerializer, @nospecialize(x))
    ismutable(x) && serialize_cycle(s, x) && return true
    serialize_type(s, typeof(x), ismutable(x))
    return false
end
serialize_type(s::AbstractSerializer, type::DataType, is_numbered::Bool = false) =
    (write(s.io, is_numbered ? MUTABLE_OBJECT : OBJECT); serialize(s, type))

# What methods of `serialize` for one's own types call in place of `serialize_type`, before they write the type.
const OBJECT_TAG = OBJECT
writetag(io::IO, tag::Tag) = write(io, tag)

"`Serialization.writeheader(s)` writes what `deserialize(io)` expects before a value: the format's name and version."
writeheader(s::AbstractSerializer) = (write(s.io, MAGIC, FORMAT_VERSION); nothing)

"`serialize(destination, x)` writes `x` to a stream or a file, in a form that `deserialize` reads."
function serialize(io::IO, @nospecialize(x))
    s = Serializer(io, Any[])
    writeheader(s)
    serialize(s, x)
    write_closure_code(s)
    return nothing
end

# The file is opened only when the value has proved serializable, so that a failure leaves the old contents.
function serialize(path::AbstractString, @nospecialize(x))
    buffer = IOBuffer()
    serialize(buffer, x)
    write(path, take!(buffer))
    return nothing
end

function serialize(s::AbstractSerializer, @nospecialize(x))
    x isa Union{Method,Core.MethodInstance,Core.CodeInstance} && error("cannot serialize a ", typeof(x))
    serialize_cycle_header(s, x) && return nothing
    isprimitivetype(typeof(x)) && return write(s.io, Ref(x isa Ptr ? typeof(x)(0) : x))
    for i in 1:nfields(x)
        isdefined(x, i) ? serialize(s, getfield(x, i)) : write(s.io, UNDEFINED)
    end
    return nothing
end

field_names(name::TypeName) = isdefined(name, :names) ? Tuple(name.names) : ()

serialize_all(s::AbstractSerializer, items) =
    (write_count(s, length(items)); foreach(item -> serialize(s, item), items))
serialize_parts(s::AbstractSerializer, tag::Tag, parts...) =
    (write(s.io, tag); foreach(part -> serialize(s, part), parts))

serialize(s::AbstractSerializer, n::Int) = write(s.io, INT, n)
serialize(s::AbstractSerializer, text::String) = (write(s.io, STRING); write_text(s, text))
serialize(s::AbstractSerializer, name::Symbol) =
    serialize_cycle(s, name) || (write(s.io, SYMBOL); write_text(s, String(name)))
serialize(s::AbstractSerializer, t::Tuple) = (write(s.io, TUPLE); serialize_all(s, t))
serialize(s::AbstractSerializer, v::SimpleVector) = (write(s.io, SVEC); serialize_all(s, v))
serialize(s::AbstractSerializer, mod::Module) =
    serialize_parts(s, MODULE, string(something(Base.PkgId(mod).uuid, "")), fullname(mod))
serialize(s::AbstractSerializer, name::TypeName) =
    serialize_cycle(s, name) || (carries_code(name) ? write_closure_name(s, name) :
        serialize_parts(s, TYPENAME, name.module, name.name, name.singletonname, field_names(name)))
serialize(s::AbstractSerializer, variable::TypeVar) =
    serialize_cycle(s, variable) || serialize_parts(s, TYPEVAR, variable.name, variable.lb, variable.ub)
serialize(s::AbstractSerializer, v::TypeofVararg) =
    serialize_parts(s, VARARG, Tuple(getfield(v, i) for i in 1:2 if isdefined(v, i)))

function serialize(s::AbstractSerializer, @nospecialize(type::Type))
    type === Union{} && return write(s.io, BOTTOM)
    type isa Union && return serialize_parts(s, UNION, type.a, type.b)
    type isa UnionAll && return serialize_parts(s, UNIONALL, type.var, type.body)
    return serialize_cycle(s, type) || serialize_parts(s, DATATYPE, type.name, type.parameters)
end

# Whether an array of `T` is written as its bytes.
is_plain(::Type{T}) where {T} = isprimitivetype(T) && !(T <: Ptr)
is_plain(::Type{Complex{T}}) where {T} = is_plain(T)

function serialize(s::AbstractSerializer, a::Union{Array,Memory})
    serialize_cycle_header(s, a) && return nothing
    serialize(s, size(a))
    is_plain(eltype(a)) && return GC.@preserve a unsafe_write(s.io, pointer(a), sizeof(a))
    for i in eachindex(a)
        isassigned(a, i) ? serialize(s, a[i]) : write(s.io, UNDEFINED)
    end
end

serialize(s::AbstractSerializer, d::Union{Dict,IdDict}) =
    serialize_cycle_header(s, d) ||
        (write_count(s, length(d)); foreach(entry -> foreach(x -> serialize(s, x), entry), d))
# A frame keeps its name and place, but not its method.
serialize(s::AbstractSerializer, frame::Base.StackTraces.StackFrame) =
    invoke(serialize, Tuple{AbstractSerializer,Any}, s,
           typeof(frame)(frame.func, frame.file, frame.line, nothing, frame.from_c, frame.inlined, 0))

serialize(s::AbstractSerializer, e::CapturedException) =
    invoke(serialize, Tuple{AbstractSerializer,Any}, s, CapturedException(e.ex, stacktrace(e.processed_bt)))

function serialize(s::AbstractSerializer, task::Task)
    istaskdone(task) || error("cannot serialize a Task that has not finished")
    serialize_cycle_header(s, task) || serialize(s, (istaskfailed(task), Base.task_result(task)))
end

serialize(s::AbstractSerializer, n::BigInt) = (serialize_type(s, BigInt); serialize(s, string(n; base = 62)))
serialize(s::AbstractSerializer, x::BigFloat) = (serialize_type(s, BigFloat); serialize(s, (string(x), precision(x))))
serialize(s::AbstractSerializer, r::Regex) =
    (serialize_type(s, Regex); serialize(s, (r.pattern, r.compile_options, r.match_options)))

"`deserialize(source)` reads a value that `serialize` wrote from a stream or a file. Read only data that you trust."
function deserialize(io::IO)
    header = read(io, length(MAGIC) + 1)
    length(header) > length(MAGIC) || throw(EOFError())
    header[1:end-1] == MAGIC || error("the data was not written by Juliet's `serialize`")
    header[end] <= FORMAT_VERSION ||
        error("the data has format version ", Int(header[end]), ", which is newer than this Juliet")
    s = Serializer(io, Any[])
    value = deserialize(s)
    read_closure_code(s)
    return value
end
deserialize(path::AbstractString) = open(deserialize, path)

# Stands for an undefined field or element, and for the place of an object that is still being read.
struct Absent end

# Gives the next number to what `read_value` returns.
function numbered(read_value, s::AbstractSerializer)
    number = length(push!(s.objects, Absent()))
    return s.objects[number] = read_value()
end

# Fills the place that was last set aside for a mutable object, before its contents are read, which may refer to it.
function deserialize_cycle(s::AbstractSerializer, @nospecialize(x))
    s.objects[findlast(object -> object isa Absent, s.objects)] = x
    return x
end

# It grows item by item, so that a damaged count ends in an `EOFError` and not in a vast allocation.
deserialize_all(s::AbstractSerializer) =
    foldl((items, _) -> push!(items, deserialize(s)), 1:read_count(s); init = Any[])

function deserialize(s::AbstractSerializer)
    byte = read(s.io, UInt8)
    byte <= UInt8(typemax(Tag)) || error("the serialized data is damaged: it has the unknown tag ", repr(byte))
    tag = Tag(byte)
    tag == UNDEFINED && return Absent()
    tag == REFERENCE && return s.objects[read_count(s)]
    tag == INT && return read(s.io, Int)
    tag == STRING && return read_text(s)
    tag == OBJECT && return deserialize(s, deserialize(s)::DataType)
    tag == MUTABLE_OBJECT && return numbered(() -> deserialize(s, deserialize(s)::DataType), s)
    tag == SYMBOL && return numbered(() -> Symbol(read_text(s)), s)
    tag == TUPLE && return (deserialize_all(s)...,)
    tag == SVEC && return Core.svec(deserialize_all(s)...)
    tag == MODULE && return find_module(deserialize(s), deserialize(s))
    tag == TYPENAME &&
        return numbered(() -> find_type_name(deserialize(s), deserialize(s), deserialize(s), deserialize(s)), s)
    tag == CLOSURE && return numbered(() -> read_closure_name(s), s)
    tag == DATATYPE && return numbered(() -> instantiate(deserialize(s), deserialize(s)), s)
    tag == TYPEVAR && return numbered(() -> TypeVar(deserialize(s), deserialize(s), deserialize(s)), s)
    tag == UNION && return Union{deserialize(s),deserialize(s)}
    tag == UNIONALL && return UnionAll(deserialize(s), deserialize(s))
    return tag == BOTTOM ? Union{} : (parameters = deserialize(s); isempty(parameters) ? Vararg : Vararg{parameters...})
end

function find_module(uuid::String, path::Tuple)
    root = isempty(uuid) ? Base.require(Main, path[1]) : Base.require(Base.PkgId(Base.UUID(uuid), String(path[1])))
    return foldl((mod, name) -> invokelatest(getglobal, mod, name), Base.tail(path); init = root)::Module
end

# The type of a named function is found through the function.
function find_type_name(mod::Module, name::Symbol, function_name::Symbol, fields::Tuple)
    is_type = invokelatest(isdefinedglobal, mod, name)
    value = invokelatest(getglobal, mod, is_type ? name : function_name)
    found = is_type ? Base.typename(value) : typeof(value).name
    field_names(found) == fields ||
        error("`", mod, '.', name, "` had the fields ", fields, " when it was serialized, and now has ",
              field_names(found))
    return found
end

instantiate(name::TypeName, parameters::SimpleVector) =
    name === Tuple.name ? Tuple{parameters...} : isempty(parameters) ? name.wrapper : name.wrapper{parameters...}

function deserialize(s::AbstractSerializer, @nospecialize(type::DataType))
    isprimitivetype(type) && return read!(s.io, Ref{type}())[]
    isconcretetype(type) || error("the serialized data is damaged: ", type, " has no instances")
    if !ismutabletype(type)
        fields = Any[deserialize(s) for _ in 1:fieldcount(type)]
        return Core._new(type, Iterators.takewhile(field -> !(field isa Absent), fields)...)
    end
    x = deserialize_cycle(s, ccall(:juliet_unset_struct, Any, (Any,), type))
    for i in 1:fieldcount(type)
        field = deserialize(s)
        field isa Absent || ccall(:juliet_initialize_field, Cvoid, (Any, Int, Any), x, i, field::fieldtype(type, i))
    end
    return x
end

function deserialize(s::AbstractSerializer, ::Type{A}) where {A<:Union{Array,Memory}}
    a = deserialize_cycle(s, A(undef, deserialize(s)::Dims))
    is_plain(eltype(a)) && (GC.@preserve a unsafe_read(s.io, pointer(a), sizeof(a)); return a)
    for i in eachindex(a)
        item = deserialize(s)
        item isa Absent || (a[i] = item)
    end
    return a
end

function deserialize(s::AbstractSerializer, ::Type{D}) where {D<:Union{Dict,IdDict}}
    d = deserialize_cycle(s, D())
    for _ in 1:read_count(s)
        key = deserialize(s)
        d[key] = deserialize(s)
    end
    return d
end

# The task is run again, only to end as it did.
function deserialize(s::AbstractSerializer, ::Type{Task})
    failed, result = deserialize(s)
    task = schedule(Task(() -> failed ? throw(result) : result))
    wait(task; throw = false)
    return task
end

deserialize(s::AbstractSerializer, ::Type{BigInt}) = parse(BigInt, deserialize(s); base = 62)
deserialize(s::AbstractSerializer, ::Type{BigFloat}) = BigFloat(deserialize(s)...)
deserialize(s::AbstractSerializer, ::Type{Regex}) = Regex(deserialize(s)...)

include("closures.jl")

end
