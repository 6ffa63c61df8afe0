# Finished tasks and captured exceptions can be serialized, and a stream can be written in steps.
using Serialization
copied(x) = deserialize(IOBuffer(sprint(serialize, x)))

task = @async 1 + 1
wait(task)
println(fetch(copied(task)))
captured = copied(try error("lost") catch e; CapturedException(e, catch_backtrace()) end)
println(captured.ex, " ", first(sprint(showerror, captured), 4), " ", first(copied(stacktrace())) isa Base.StackTraces.StackFrame)

io = IOBuffer()
Serialization.writeheader(Serializer(io))
serialize(Serializer(io), 5)
println(deserialize(seekstart(io)))
