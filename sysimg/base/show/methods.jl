# Showing methods: their signatures and where they were defined.

methods_matching(@nospecialize(signature)) = Method[ccall(:juliet_methods, Any, (Any,), signature)::SimpleVector...]

# Every method of every function, in no order.
all_methods() = Method[method for method in ccall(:juliet_all_methods, Any, ())::SimpleVector]

# All the methods of a function or a callable object, or the constructors of a type.
methods_of(@nospecialize(f)) = methods_matching(Tuple{Typeof(f),Vararg{Any}})

# Prints what stands before the parentheses in a call of something of type `type`.
function show_callee(io::IO, type, name::String = "")
    @nospecialize
    body = unwrap_unionall(type)
    if body isa DataType && is_global_function_type(body)
        print_name(io, body.name.singletonname)
    elseif isType(type) && !(type.parameters[1] isa TypeVar)
        called = type.parameters[1]
        text = repr(called; context = io)
        print(io, called isa UnionAll && !is_wrapper_type(called) ? "($text)" : text)
    else
        print(io, '(', name, "::", type, ')')
    end
end

# Prints `name::Type`, leaving out the type if it is `Any` and there is a name.
function show_parameter(io::IO, name::String, type)
    @nospecialize
    dotted = type isa TypeofVararg && !isdefined(type, :N)
    shown = dotted ? unwrapva(type) : type
    print(io, name)
    shown === Any && !isempty(name) || print(io, "::", shown)
    dotted && print(io, "...")
end

function parameter_name(method::Method, position::Int)
    names = method.argument_names
    name = position <= length(names) ? String(names[position]) : ""
    return startswith(name, '#') ? "" : name
end

# Whether `outer` only fills in optional arguments for `inner`: one definition made both methods.
supplies_defaults(outer::Method, inner::Method) =
    outer.name === inner.name && outer.file === inner.file && outer.line == inner.line && outer.nargs < inner.nargs

function show_keyword_names(io::IO, method::Method)
    isempty(method.keyword_names) && return
    callee = rewrap_unionall(unwrap_unionall(method.sig).parameters[1], method.sig)
    forwards = any(other -> supplies_defaults(method, other), methods_matching(Tuple{callee,Vararg{Any}}))
    print(io, "; ", forwards ? "..." : join(method.keyword_names, ", "))
end

function show_signature(io::IO, method::Method, with_names::Bool)
    @nospecialize
    wheres, signature = open_unionall(io, method.sig)
    inner = bind_variables(io, wheres)
    # The method that takes a call's keywords is shown as the method that it belongs to.
    callee = signature.parameters[1] === typeof(Core.kwcall) && method.name !== :kwcall ? 3 : 1
    show_callee(inner, signature.parameters[callee], with_names ? parameter_name(method, callee) : "")
    print(io, '(')
    for i in (callee + 1):length(signature.parameters)
        i > callee + 1 && print(io, ", ")
        show_parameter(inner, with_names ? parameter_name(method, i) : "", signature.parameters[i])
    end
    show_keyword_names(io, method)
    print(io, ')')
    show_wheres(io, wheres)
end

function print_location(io::IO, mod::Union{Module,Nothing}, file::Symbol, line::Integer)
    @nospecialize
    printstyled(io, "@ ", mod === nothing ? "" : "$mod ", file, line > 0 ? ":$line" : ""; color = :light_black)
end

function show(io::IO, method::Method)
    show_signature(io, method, true)
    print(io, ' ')
    print_location(io, method.module, method.file, method.line)
end

function show(io::IO, ::PlainText, method::Method)
    show_signature(io, method, true)
    print(io, "\n     ")
    print_location(io, get(io, :lists_methods, false)::Bool ? nothing : method.module, method.file, method.line)
end
