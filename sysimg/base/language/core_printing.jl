# `Core.print` and its relatives. Programs use them in finalizers and generators, where Julia's own streams may not be
# used. Here those may, and going through them keeps buffered output in order.

Core.eval(Core, quote
    struct CoreSTDOUT <: IO end
    struct CoreSTDERR <: IO end
    const stdout = CoreSTDOUT()
    const stderr = CoreSTDERR()
    function print end
    function println end
    function show end
end)

const CoreStream = Union{Core.CoreSTDOUT,Core.CoreSTDERR}

standard_stream(io::CoreStream) = io === Core.stdout ? stdout : stderr
unsafe_write(io::CoreStream, bytes::Ptr{UInt8}, count::UInt) = unsafe_write(standard_stream(io), bytes, count)
write(io::CoreStream, byte::UInt8) = write(standard_stream(io), byte)

Core.print(io::IO, @nospecialize(items...)) = print(io, string(items...))
Core.print(@nospecialize(items...)) = Core.print(Core.stdout, items...)
Core.println(@nospecialize(items...)) = Core.print(items..., '\n')
Core.show(io::IO, @nospecialize(x)) = Core.print(io, repr(x))
Core.show(@nospecialize(x)) = Core.show(Core.stdout, x)
