# Printing values as plain text, to streams and to strings.

export print, println, show, sprint, repr

"`show([io,] [mime,] x)`: write `x` as it would be typed, or in the format of a MIME type."
show(x) = show(standard_output(), x)

"`print([io,] values...)`: write values as plain text, without the quotes and decorations of `show`."
function print(io::IO, x)
    lock(io)
    try
        show(io, x)
    finally
        unlock(io)
    end
    return nothing
end
print(io::IO, s::RawText) = (write(io, s); nothing)
print(io::IO, c::Char) = (write(io, c); nothing)
print(io::IO, c::AbstractChar) = print(io, Char(c))
print(io::IO, b::Bool) = print(io, b ? "true" : "false")

function print(io::IO, s::AbstractString)
    for c in s
        print(io, c)
    end
end

function print(io::IO, n::MachineInteger)
    text, size = NumberText(), decimal_size(n)
    GC.@preserve text begin
        store_decimal(pointer(text), n, size)
        unsafe_write(io, pointer(text), size % UInt)
    end
    return nothing
end

function print(io::IO, x::MachineFloat)
    text = NumberText()
    GC.@preserve text unsafe_write(io, pointer(text), store_float(pointer(text), x, is_compact(io)) % UInt)
    return nothing
end

function print_each(io::IO, values::Tuple)
    @foreach_argument value values print(io, value)
    return nothing
end

function print_together(io::IO, values::Tuple, newline::Bool)
    lock(io)
    try
        print_each(io, values)
        newline && write(io, 0x0a)
    finally
        unlock(io)
    end
    return nothing
end

print(io::IO, values...) = print_together(io, values, false)
print(values...) = print(standard_output(), values...)::Nothing

"`println([io,] values...)`: `print` the values, then a newline."
println(io::IO, values...) = print_together(io, values, true)
println(values...) = println(standard_output(), values...)::Nothing

"`sprint(f, arguments...; context = nothing, sizehint = 0)`: what `f(io, arguments...)` writes, as a string."
function sprint(f::F, arguments...; context = nothing, sizehint::Integer = 0) where {F<:Function}
    out = IOBuffer(; sizehint)
    f(context === nothing ? out : context isa Tuple ? IOContext(out, context...) :
      IOContext(out, context), arguments...)
    return takestring!(out)
end

"`repr([mime,] x; context = nothing)`: what `show` writes for `x`, as a string."
repr(x; context = nothing) = sprint(show, x; context)
