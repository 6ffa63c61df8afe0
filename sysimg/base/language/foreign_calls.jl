# `@ccall` and `@cfunction`: calling C with types beside the arguments, and making Julia functions callable from C.

export @ccall, @cfunction

function ccall_target(@nospecialize(f))
    f isa Symbol && return QuoteNode(f)
    isexpr(f, :., 2) && return Expr(:tuple, f.args[2], f.args[1])
    isexpr(f, :$, 1) && return Expr(:call, checked_function_pointer, f.args[1], QuoteNode(f.args[1]))
    throw(ArgumentError("@ccall function name must be a symbol, a `.` node (e.g. `libc.printf`) " *
                        "or an interpolated function pointer (with `\$`)"))
end

checked_function_pointer(pointer::Ptr{Cvoid}, source) = pointer
checked_function_pointer(value, source) =
    throw_argument_error("interpolated function `", source, "` was not a Ptr{Cvoid}, but ", typeof(value))

"`@ccall [gc_safe = true] library.f(x::T, ...; variadic::T, ...)::Result` calls a C function."
macro ccall(arguments...)
    isempty(arguments) && throw(ArgumentError("@ccall needs a function signature with a return type"))
    gc_safe = length(arguments) == 2 && arguments[1] == :(gc_safe = true)
    length(arguments) == 1 || gc_safe || (length(arguments) == 2 && arguments[1] == :(gc_safe = false)) ||
        throw(ArgumentError("@ccall option must be `gc_safe=true` or `gc_safe=false`"))
    typed_call = arguments[end]
    isexpr(typed_call, :(::), 2) || throw(ArgumentError("@ccall needs a function signature with a return type"))
    call, result = typed_call.args
    isexpr(call, :call) || throw(ArgumentError("@ccall has to take a function call"))
    is_variadic = length(call.args) >= 2 && isexpr(call.args[2], :parameters)
    fixed = call.args[(is_variadic ? 3 : 2):end]
    is_variadic && isempty(fixed) && throw(ArgumentError("C ABI prohibits vararg without one required argument"))
    typed = is_variadic ? append!(copy(fixed), call.args[2].args) : fixed
    for argument in typed
        isexpr(argument, :(::), 2) ||
            throw_argument_error("args in @ccall need type annotations. '", argument, "' doesn't have one.")
    end
    convention =
        is_variadic || gc_safe ? (Expr(:cconv, (:ccall, 0x0000, gc_safe), is_variadic ? length(fixed) : 0),) : ()
    types = Expr(:tuple, (argument.args[2] for argument in typed)...)
    return esc(Expr(:call, :ccall, ccall_target(call.args[1]), convention..., result, types,
                    (argument.args[1] for argument in typed)...))
end

# The C entry point of a closure, which keeps the closure alive.
mutable struct CFunction <: Ref{Cvoid}
    const ptr::Ptr{Cvoid}
    const f::Any
end
unsafe_convert(::Type{Ptr{Cvoid}}, f::CFunction) = f.ptr

make_cfunction(f, result::Type, types::SimpleVector) = CFunction(Core._cfunction(f, result, types), f)

"`@cfunction(f, Result, (Arguments...,))` is a C function pointer that calls `f`. Write `\$f` for a local function."
macro cfunction(f, result, types)
    isexpr(types, :tuple) || throw(ArgumentError("@cfunction argument types must be a literal tuple"))
    maker, callee = isexpr(f, :$, 1) ? (make_cfunction, f.args[1]) : (Core._cfunction, f)
    return esc(Expr(:call, maker, callee, result, Expr(:call, svec, types.args...)))
end

# The runtime calls this for a `ccall` whose library is not a name. Methods must return a `Ptr{Cvoid}`.
foreign_symbol(name, library) = throw(TypeError(:ccall, "library name", Symbol, library))
