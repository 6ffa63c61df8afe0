# Making and ordering symbols. Joining names must work before strings do, because `@eval` loops need it.

export gensym, @gensym

symbol_length(s::Symbol) = ccall(:strlen, Int, (Ptr{UInt8},), s)

@assume_effects :foldable function Symbol(s::String)
    return ccall(:juliet_symbol, Any, (Ptr{UInt8}, Int), s, Core.sizeof(s))::Symbol
end
Symbol(s::Symbol) = s
Symbol(parts...) = Symbol(string(parts...))

String(s::Symbol) = ccall(:juliet_string, Any, (Ptr{UInt8}, Int), s, symbol_length(s))::String

@assume_effects :foldable function Symbol(part::Union{String,Symbol,Int}, parts::Union{String,Symbol,Int}...)
    @nospecialize
    text = name_part(part)
    for next in parts
        text = join_name_parts(text, name_part(next))
    end
    return Symbol(text)
end

name_part(s::String) = s
name_part(s::Symbol) = String(s)
function name_part(n::Int)
    digit = Core._string_new(1)
    last_digit = rem(n, 10)
    unsafe_store!(Core._string_pointer(digit), trunc_int(UInt8, 48 + max(last_digit, -last_digit)))
    -10 < n < 10 || return join_name_parts(name_part(div(n, 10)), digit)
    return n < 0 ? join_name_parts("-", digit) : digit
end

function join_name_parts(a::String, b::String)
    joined = Core._string_new(Core.sizeof(a) + Core.sizeof(b))
    memcpy(Core._string_pointer(joined), Core._string_pointer(a), Core.sizeof(a))
    memcpy(Core._string_pointer(joined) + Core.sizeof(a), Core._string_pointer(b), Core.sizeof(b))
    return joined
end

LineNumberNode(line::Int, file::String) = LineNumberNode(line, Symbol(file))

"`gensym([tag])` makes a symbol that no other code uses."
gensym() = ccall(:juliet_gensym, Any, (Any,), nothing)::Symbol
gensym(tag::Symbol) = ccall(:juliet_gensym, Any, (Any,), tag)::Symbol
gensym(tag::AbstractString) = gensym(Symbol(tag))

"`@gensym a b ...` assigns a fresh symbol to each variable."
macro gensym(names...)
    block = Expr(:block)
    for name in names
        push!(block.args, Expr(:(=), esc(name), Expr(:call, gensym, QuoteNode(name))))
    end
    push!(block.args, nothing)
    return block
end

@assume_effects :foldable function cmp(a::Symbol, b::Symbol)
    order = sext_int(Int, ccall(:strcmp, Cint, (Ptr{UInt8}, Ptr{UInt8}), a, b))
    return order < 0 ? -1 : order > 0 ? 1 : 0
end
isless(a::Symbol, b::Symbol) = cmp(a, b) < 0
sizeof(s::Symbol) = symbol_length(s)
