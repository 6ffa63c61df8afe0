# A file can be handed to C code as a `FILE`.
mktemp() do path, io
    write(io, "Julia, ")
    flush(io)
    file = Libc.FILE(io)
    ccall(:fputs, Cint, (Cstring, Ptr{Libc.FILE}), "then C", file)
    println(position(file))
    close(file)
    println(read(path, String), " ", isopen(io))
end
