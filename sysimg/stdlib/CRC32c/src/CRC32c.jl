# The CRC-32C checksum.

"`CRC32c` computes Castagnoli's cyclic redundancy check."
module CRC32c

export crc32c

"""
`crc32c(data, crc = 0)` is the checksum of bytes, a string or a stream, continued from `crc`. A stream takes a length
too.
"""
crc32c(bytes::AbstractVector{UInt8}, crc::UInt32 = 0x00000000) = Base._crc32c(bytes, crc)
crc32c(text::Union{String,SubString{String}}, crc::UInt32 = 0x00000000) = crc32c(codeunits(text), crc)
crc32c(io::IO, crc::UInt32 = 0x00000000) = crc32c(io, typemax(Int), crc)

function crc32c(io::IO, count::Integer, crc::UInt32 = 0x00000000)
    count >= 0 || throw(ArgumentError("number of bytes to checksum must be ≥ 0, got $count"))
    while count > 0 && !eof(io)
        chunk = read(io, min(count, 1 << 16))
        crc = crc32c(chunk, crc)
        count -= length(chunk)
    end
    return crc
end

end
