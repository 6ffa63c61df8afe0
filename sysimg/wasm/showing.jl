# Showing types, functions, and the exceptions whose messages would need the compiler's tables.

show(io::IO, @nospecialize(T::Type)) = print(io, type_text(T)::String)
print(io::IO, @nospecialize(T::Type)) = show(io, T)
show(io::IO, ::PlainText, @nospecialize(T::Type)) = show(io, T)
show_type_name(io::IO, name::TypeName) = show(io, name.wrapper)

show(io::IO, f::F) where {F<:Function} = issingletontype(F) ? print(io, function_text(show, f)) : show_default(io, f)
print(io::IO, f::F) where {F<:Function} = issingletontype(F) ? print(io, function_text(print, f)) : show(io, f)

@generated function show(io::IO, x::Enum)
    is_visible(value) = on_host(repr, value) == on_host(string, value)
    prefixes = map(value -> is_visible(value) ? "" : on_host(string, parentmodule(x), '.'), on_host(instances, x))
    return :(is_compact(io) || print(io, $prefixes[something(findfirst(==(x), instances($x)), 1)]); print(io, x))
end

function display(x)
    show(standard_output(), PlainText(), x)
    println()
end

LazyString(parts...) = string(parts...)

# Frames are not recorded.
backtrace() = StackFrame[]
catch_backtrace() = StackFrame[]
show_backtrace(io::IO, trace::AbstractVector) = nothing

show_error_hints(io::IO, e, details...) = (@nospecialize; nothing)

# For a type that the compiler does not know of. Modules are left out, and only the commonest aliases are used.
function print_plain_type(io::IO, @nospecialize(T))
    T isa Int && return print(io, T)
    T isa Union && return (print(io, "Union{"); print_plain_type(io, T.a); print(io, ", "); print_plain_type(io, T.b); print(io, '}'))
    T isa UnionAll && return print_plain_type(io, getfield(T, :body))
    T isa DataType || return print(io, '_')
    name, parameters = getfield(T, :name).name, getfield(T, :parameters)
    first, last = 1, length(parameters)
    if name === :Array && (parameters[2] === 1 || parameters[2] === 2)
        name, last = parameters[2] === 1 ? :Vector : :Matrix, 1
    elseif name === :GenericMemory
        name, first, last = :Memory, 2, 2
    end
    print(io, name)
    for i in first:last
        print(io, i == first ? "{" : ", ")
        print_plain_type(io, parameters[i])
    end
    first <= last && print(io, '}')
    return nothing
end

function showerror(io::IO, e::MethodError)
    f, arguments = e.f, e.args
    print(io, "MethodError: ")
    if f === convert && nfields(arguments) == 2
        print(io, "Cannot `convert` an object of type ")
        print_plain_type(io, typeof(getfield(arguments, 2)))
        print(io, " to an object of type ")
        return print_plain_type(io, getfield(arguments, 1))
    end
    print(io, "no method matching ")
    f isa Function ? print(io, getfield(typeof(f), :name).singletonname) : print_plain_type(io, f isa Type ? f : typeof(f))
    print(io, '(')
    for i in 1:nfields(arguments)
        print(io, i == 1 ? "::" : ", ::")
        print_plain_type(io, typeof(getfield(arguments, i)))
    end
    print(io, ')')
end
show(io::IO, e::Union{MethodError,TypeError,FieldError}) = (print_plain_type(io, typeof(e)); print(io, "(…)"))

function showerror(io::IO, e::TypeError)
    is_condition = e.expected === Bool
    print(io, is_condition ? "TypeError: non-boolean (" : "TypeError: in $(e.func), expected ")
    is_condition || (print_plain_type(io, e.expected); print(io, ", got a value of type "))
    print_plain_type(io, typeof(e.got))
    is_condition && print(io, ") used in boolean context")
    return nothing
end

function showerror(io::IO, e::FieldError)
    print(io, "FieldError: type ", getfield(e.type, :name).name, " has no field `", e.field, '`')
end

# Any program may throw this, and escaping its message would bring in the tables of Unicode.
showerror(io::IO, e::ConcurrencyViolationError) = print(io, "ConcurrencyViolationError(\"", e.msg, "\")")

showerror(io::IO, e::UndefVarError) = print(io, "UndefVarError: `", e.var, "` not defined")

# Nearly every tuple and memory of a program may be out of bounds, so those are not described one by one.
function showerror(io::IO, e::BoundsError)
    print(io, "BoundsError")
    if isdefined(e, :a)
        print(io, ": attempt to access ")
        a = e.a
        a isa Memory && print(io, getfield(a, :length)::Int, "-element ")
        !(a isa Memory) && a isa Union{AbstractArray,AbstractString} ? summary(io, a) : print_plain_type(io, typeof(a))
    end
    isdefined(e, :i) && (print(io, " at index ["); show_indices(io, e.i); print(io, ']'))
    return nothing
end

show_indices(io::IO, index) = show_index(io, index)
function show_indices(io::IO, indices::Union{Tuple,Array})
    for (k, index) in enumerate(indices)
        k > 1 && print(io, ", ")
        show_index(io, index)
    end
end
