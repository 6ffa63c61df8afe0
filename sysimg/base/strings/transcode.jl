# Conversion between UTF-8, UTF-16 and UTF-32.

export transcode

const WideUnit = Union{Int32,UInt32}

"`transcode(T, text)`: a string or a vector of code units, re-encoded as a `String` or as code units of type `T`."
transcode(::Type{String}, s::AbstractString) = String(s)
transcode(::Type{String}, units::AbstractVector{UInt8}) = copy_to_string(units)
transcode(::Type{String}, units::AbstractVector{<:WideUnit}) = join(Char(unit) for unit in units)

function transcode(::Type{String}, units::AbstractVector{UInt16})
    out = IOBuffer(sizehint = length(units))
    i = firstindex(units)
    while i <= lastindex(units)
        code = UInt32(units[i])
        if code & 0xfc00 == 0xd800 && i < lastindex(units) && units[i + 1] & 0xfc00 == 0xdc00
            i += 1
            code = 0x00010000 + ((code & 0x03ff) << 10) + (units[i] & 0x03ff)
        end
        write(out, Char(code))
        i += 1
    end
    return takestring!(out)
end

transcode(::Type{UInt8}, s::AbstractString) = codeunits(String(s))
transcode(::Type{T}, s::AbstractString) where {T<:WideUnit} = T[codepoint(c) for c in s]

function transcode(::Type{UInt16}, s::AbstractString)
    units = UInt16[]
    for c in s
        if ismalformed(c)
            append!(units, codeunits(string(c)))
        elseif (code = decode_overlong(Char(c))) < 0x00010000
            push!(units, code % UInt16)
        else
            push!(units, (0xd7c0 + (code >> 10)) % UInt16, (0xdc00 + (code & 0x03ff)) % UInt16)
        end
    end
    return units
end

function transcode(::Type{T}, units::AbstractVector{S}) where {T<:Union{UInt8,UInt16,WideUnit},
                                                               S<:Union{UInt8,UInt16,WideUnit}}
    T === S && return units
    text = transcode(String, units)
    return T === UInt8 ? Vector{UInt8}(text) : transcode(T, text)
end
