# Streams that carry settings for the code that prints to them.

export IOContext, displaysize

"`IOContext(io, key => value...)`: a stream that also carries settings, such as `:compact` and `:limit`, for `show`."
struct IOContext{IO_t<:IO} <: AbstractPipe
    io::IO_t
    dict::ImmutableDict{Symbol,Any}

    IOContext{IO_t}(io::IO_t, dict::ImmutableDict{Symbol,Any}) where {IO_t<:IO} = new{IO_t}(io, dict)
end

const NO_PROPERTIES = ImmutableDict{Symbol,Any}()
const COLOR_PROPERTY = ImmutableDict{Symbol,Any}(NO_PROPERTIES, :color, true)

bare_stream(io::IO) = io
bare_stream(io::IOContext) = io.io
ioproperties(io::IO) = get(io, :color, false)::Bool ? COLOR_PROPERTY : NO_PROPERTIES
ioproperties(io::IOContext) = io.dict
unwrapcontext(io::IO) = bare_stream(io), ioproperties(io)

IOContext(io::IO, dict::ImmutableDict{Symbol,Any}) = IOContext{typeof(bare_stream(io))}(bare_stream(io), dict)
IOContext(io::IO, context::IO) = IOContext(io, ioproperties(context))
convert(::Type{IOContext}, io::IO) = io isa IOContext ? io : IOContext(io)

with_property(io::IO, key::Symbol, @nospecialize(value)) =
    IOContext(io, ImmutableDict{Symbol,Any}(ioproperties(io), key, value))

function IOContext(io::IO, @nospecialize(properties::Pair...))
    dict = ioproperties(io)
    for i in 1:nfields(properties)
        property = getfield(properties, i)
        dict = ImmutableDict{Symbol,Any}(dict, getfield(property, 1)::Symbol, getfield(property, 2))
    end
    return IOContext(io, dict)
end

pipe_reader(io::IOContext) = io.io
pipe_writer(io::IOContext) = io.io
lock(io::IOContext) = lock(io.io)
unlock(io::IOContext) = unlock(io.io)
close(io::IOContext) = close(io.io)
show(io::IO, context::IOContext) = (print(io, "IOContext("); show(io, context.io); print(io, ')'))

get(io::IOContext, key, default) = get(io.dict, key, default)
haskey(io::IOContext, key) = haskey(io.dict, key)
getindex(io::IOContext, key) = io.dict[key]
keys(io::IOContext) = keys(io.dict)
in(property::Pair, io::IOContext) =
    any(entry -> entry.first === property.first && entry.second === property.second, io.dict)

get(::IO, key, default) = default
haskey(::IO, key) = false
getindex(::IO, key) = throw(KeyError(key))
keys(::IO) = keys(NO_PROPERTIES)
in(::Pair, ::IO) = false

is_compact(io::IO) = get(io, :compact, false)::Bool
is_limited(io::IO) = get(io, :limit, false)::Bool

"`displaysize([io])`: the rows and columns of the screen that output goes to."
displaysize() =
    (something(tryparse(Int, get(ENV, "LINES", "")), 24), something(tryparse(Int, get(ENV, "COLUMNS", "")), 80))
displaysize(::IO) = displaysize()
displaysize(io::IOContext) = haskey(io, :displaysize) ? io[:displaysize]::Tuple{Int,Int} : displaysize(io.io)
