# Foreign code wakes tasks, and blocks without holding them up.
condition = Base.AsyncCondition()
waiter = @async (wait(condition); :woken)
yield()
ccall(:uv_async_send, Cint, (Ptr{Cvoid},), condition)
println(fetch(waiter), " ", isopen(condition))
waiter = @async try wait(condition) catch e; typeof(e) end
yield()
close(condition)
println(fetch(waiter), " ", isopen(condition))

calls = Channel{Int}(1)
with_callback = Base.AsyncCondition(_ -> put!(calls, 1))
ccall(:uv_async_send, Cint, (Ptr{Cvoid},), with_callback.handle)
println(take!(calls))
close(with_callback)

println(@threadcall(:strlen, Csize_t, (Cstring,), "four"))

guard = ReentrantLock()
conflicts = @lock_conflicts @sync for _ in 1:2
    @async @lock guard yield()
end
println(conflicts)
