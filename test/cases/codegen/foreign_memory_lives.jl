# An array over memory that a finalizer releases stays alive while a loop reads its elements.
const released = Ref(0)
const garbage = Ref{Any}()

@noinline function borrowed(n)
    pointer = Ptr{Int}(Libc.malloc(8n))
    v = fill!(unsafe_wrap(Array, pointer, n), 1)
    finalizer(v.ref.mem) do _
        ccall(:memset, Ptr{Cvoid}, (Ptr{Int}, Cint, Csize_t), pointer, 0, 8n)
        Libc.free(pointer)
        released[] += 1
    end
    return v
end

function total_while_allocating(n)
    total = 0
    for x in borrowed(n)
        garbage[] = Memory{Int}(undef, 200)
        total += x
    end
    return total
end

println(all(_ -> total_while_allocating(20_000) == 20_000, 1:8))
GC.gc()
println(released[] > 0)
