# Views of part of a string.

export SubString

"`SubString(s, from = 1, to = lastindex(s))`: the characters `s[from:to]`, without a copy."
struct SubString{T<:AbstractString} <: AbstractString
    string::T
    offset::Int
    ncodeunits::Int

    @inline function SubString{T}(s::T, from::Int, to::Int) where {T<:AbstractString}
        from <= to || return new{T}(s, 0, 0)
        (1 <= from && to <= ncodeunits(s)) || throw_string_bounds(s, from:to)
        isvalid(s, from) || throw_string_index(s, from)
        isvalid(s, to) || throw_string_index(s, to)
        return new{T}(s, from - 1, nextind(s, to) - from)
    end
    SubString{T}(s::T, offset::Int, units::Int, ::Val{:noshift}) where {T<:AbstractString} = new{T}(s, offset, units)
end

# The strings whose UTF-8 bytes lie side by side in memory.
const DenseString = Union{String,SubString{String}}

# Code units `from` up to but excluding `stop`. The caller has checked that both lie between characters.
unit_slice(s::T, from::Int, stop::Int) where {T<:AbstractString} = SubString{T}(s, from - 1, stop - from, Val(:noshift))
unit_slice(s::SubString{T}, from::Int, stop::Int) where {T} =
    SubString{T}(s.string, s.offset + from - 1, stop - from, Val(:noshift))

SubString(s::T, from::Int, to::Int) where {T<:AbstractString} = SubString{T}(s, from, to)
function SubString(s::SubString, from::Int, to::Int)
    from <= to && !(1 <= from && to <= s.ncodeunits) && throw_string_bounds(s, from:to)
    return SubString(s.string, s.offset + from, s.offset + to)
end
SubString(s::AbstractString, from::Integer, to::Integer = lastindex(s)) = SubString(s, Int(from), Int(to))
SubString(s::AbstractString, r::AbstractUnitRange{<:Integer}) = SubString(s, first(r), last(r))
SubString(s::AbstractString) = unit_slice(s, 1, ncodeunits(s) + 1)
SubString{T}(s::AbstractString) where {T<:AbstractString} = s isa SubString{T} ? s : SubString(convert(T, s))

view(s::AbstractString, r::AbstractUnitRange{<:Integer}) = SubString(s, r)
maybeview(s::AbstractString, r::AbstractUnitRange{<:Integer}) = SubString(s, r)
parent(s::SubString) = s.string
parentindices(s::SubString) = ((s.offset + 1):thisind(s.string, s.offset + s.ncodeunits),)
convert(::Type{DenseString}, s::AbstractString) = s isa DenseString ? s : String(s)

ncodeunits(s::SubString) = s.ncodeunits
codeunit(s::SubString) = codeunit(s.string)
function codeunit(s::SubString, i::Int)
    checkbounds(s, i)
    return codeunit(s.string, s.offset + i)
end
isvalid(s::SubString, i::Int) = 1 <= i <= s.ncodeunits && isvalid(s.string, s.offset + i)

function iterate(s::SubString, i::Int = 1)
    i == s.ncodeunits + 1 && return nothing
    checkbounds(s, i)
    c, next = iterate(s.string, s.offset + i)::Tuple
    return c, next - s.offset
end
