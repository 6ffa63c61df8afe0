# Streams of the C library. This file is part of `Libc`.

"`Libc.FILE(io)` and `Libc.FILE(fd, mode)`: a C stream to pass to `ccall` as a `Ptr{Libc.FILE}`. Close it after use."
struct FILE
    ptr::Ptr{Cvoid}
end

function FILE(descriptor::RawFD, mode::AbstractString)
    stream = ccall(:fdopen, Ptr{Cvoid}, (Cint, Cstring), descriptor, mode)
    return stream == C_NULL ? systemerror("fdopen") : FILE(stream)
end

function FILE(io::IO)
    flush(io)
    file = FILE(Base.dup(RawFD(fd(io))), !iswritable(io) ? "r" : isreadable(io) ? "r+" : "w")
    # Julia code may have read ahead of its position.
    isreadable(io) && isfile(io) && seek(file, position(io))
    return file
end

Base.unsafe_convert(::Type{Ptr{T}}, file::FILE) where {T<:Union{Cvoid,FILE}} = Ptr{T}(file.ptr)
Base.close(file::FILE) = systemerror("fclose", ccall(:fclose, Cint, (Ptr{Cvoid},), file.ptr) != 0)
Base.position(file::FILE) = ccall(:ftell, Clong, (Ptr{Cvoid},), file.ptr)
Base.seek(file::FILE, offset::Integer) =
    (systemerror("fseek", ccall(:fseek, Cint, (Ptr{Cvoid}, Clong, Cint), file.ptr, offset, 0) != 0); file)
