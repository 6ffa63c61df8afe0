# The functions that lowered code calls for the plainest syntax: field access, conversion and negation.

export getproperty, setproperty!, swapproperty!, modifyproperty!, replaceproperty!, setpropertyonce!, convert, oftype,
    esc, ifelse, sizeof, identity, Val, !, !==, ≡, ≢, invokelatest, @eval

# Splatting names this before it has methods.
function iterate end

getproperty(x, name::Symbol) = (@_meta inline; getfield(x, name))
getproperty(x::Module, name::Symbol) = (@_meta inline; getglobal(x, name))
getproperty(x::Type, name::Symbol) = (@_meta inline; name === :types ? Core._fieldtypes(x) : getfield(x, name))
getproperty(x::Tuple, index::Int) = (@_meta inline; getfield(x, index))
"`getproperty(x, name[, order])` is what `x.name` calls. By default it reads a field."
getproperty(x, name::Symbol, order::Symbol) = (@_meta inline; getfield(x, name, order))
getproperty(x::Module, name::Symbol, order::Symbol) = (@_meta inline; getglobal(x, name, order))
getproperty(x::Tuple, index::Int, order::Symbol) = (@_meta inline; getfield(x, index, order))

"`convert(T, x)` gives `x` as a value of type `T`. Assignments to typed places call it."
convert(::Type{T}, x::T) where {T} = x
convert(::Type{Any}, x) = (@_meta nospecialize; x)
convert(::Type{Type}, x::Type) = (@_meta nospecialize; x)
convert(::Type{Union{}}, x...) = throw(ArgumentError("cannot convert a value to Union{} for assignment"))

# Converts only when needed, so that `convert` is not even looked up for a value of the right type.
as_type(::Type{T}, x) where {T} = (@_meta inline; x isa T ? x : convert(T, x))

"`oftype(x, y)` converts `y` to the type of `x`."
oftype(x, y) = y isa typeof(x) ? y : convert(typeof(x), y)::typeof(x)

"`setproperty!(x, name, value[, order])` is what `x.name = value` calls. By default it converts and sets a field."
function setproperty!(x, name::Symbol, value)
    @_meta inline
    T = fieldtype(typeof(x), name)
    return setfield!(x, name, value isa T ? value : convert(T, value))
end
setproperty!(x, name::Symbol, value, order::Symbol) =
    (@_meta inline; setfield!(x, name, as_type(fieldtype(typeof(x), name), value), order))
setproperty!(x::Tuple, index::Int, value) = setfield!(x, index, value)
setproperty!(x::Module, name::Symbol, value) = setglobal!(x, name, as_type(Core.get_binding_type(x, name), value))
setproperty!(x::Module, name::Symbol, value, order::Symbol) =
    setglobal!(x, name, as_type(Core.get_binding_type(x, name), value), order)

"`swapproperty!(x, name, value[, order])` sets a property and returns its old value."
swapproperty!(x, name::Symbol, value, order::Symbol = :not_atomic) =
    (@_meta inline; swapfield!(x, name, as_type(fieldtype(typeof(x), name), value), order))
swapproperty!(x::Module, name::Symbol, value, order::Symbol = :not_atomic) =
    swapglobal!(x, name, as_type(Core.get_binding_type(x, name), value), order)

"`modifyproperty!(x, name, op, value[, order])` sets a property to `op(old, value)` and returns `old => new`."
function modifyproperty!(x, name::Symbol, op, value, order::Symbol = :not_atomic)
    @_meta inline
    (order !== :not_atomic && isfieldatomic(typeof(x), name)) || return modifyfield!(x, name, op, value, order)
    # Spelled out, so that `op` is inlined.
    T, old = fieldtype(typeof(x), name), getfield(x, name, :acquire)
    while true
        updated = op(old, value)
        updated isa T || throw(TypeError(:modifyfield!, "", T, updated))
        attempt = replacefield!(x, name, old, updated, order, :monotonic)
        attempt.success && return Pair{T,T}(old, updated)
        old = attempt.old
    end
end
modifyproperty!(x::Module, name::Symbol, op, value, order::Symbol = :not_atomic) =
    modifyglobal!(x, name, op, value, order)

"`replaceproperty!(x, name, expected, desired[, order, fail_order])` sets a property if it is `=== expected`."
replaceproperty!(x, name::Symbol, expected, desired, order::Symbol = :not_atomic, fail_order::Symbol = order) =
    (@_meta inline; replacefield!(x, name, expected, as_type(fieldtype(typeof(x), name), desired), order, fail_order))
replaceproperty!(x::Module, name::Symbol, expected, desired, order::Symbol = :not_atomic, fail_order::Symbol = order) =
    replaceglobal!(x, name, expected, as_type(Core.get_binding_type(x, name), desired), order, fail_order)

"`setpropertyonce!(x, name, value[, order, fail_order])` sets a property if it is unset, and says whether it did."
setpropertyonce!(x, name::Symbol, value, order::Symbol = :not_atomic, fail_order::Symbol = order) =
    (@_meta inline; setfieldonce!(x, name, as_type(fieldtype(typeof(x), name), value), order, fail_order))
setpropertyonce!(x::Module, name::Symbol, value, order::Symbol = :not_atomic, fail_order::Symbol = order) =
    setglobalonce!(x, name, as_type(Core.get_binding_type(x, name), value), order, fail_order)

# The arguments of a `new` that splats, converted to the types of the fields of `T` from the `i`th on.
convert_fields(::Type, i::Int) = ()
convert_fields(::Type{T}, i::Int, value, others...) where {T} =
    (@_meta inline; (as_type(fieldtype(T, i), value), convert_fields(T, add_int(i, 1), others...)...))

dotgetproperty(x, name) = getproperty(x, name)

"`cconvert(T, x)` gives a value that `ccall` keeps alive and passes to `unsafe_convert(T, _)`."
cconvert(::Type{T}, x) where {T} = x isa T ? x : convert(T, x)
cconvert(::Type{<:Ptr}, x) = x
cconvert(::Type{Union{}}, x...) = convert(Union{}, x...)

"`unsafe_convert(T, x)` gives the C value for the result of `cconvert(T, _)`. It is valid while `x` is alive."
unsafe_convert(::Type{T}, x::T) where {T} = x

"`!x` is the logical opposite of `x`; `!f` is a function that negates the result of `f`."
!(x::Bool) = not_int(x)

"`x !== y` is the opposite of `x === y`."
!==(x, y) = (@_meta nospecialize; not_int(x === y))
const ≡ = ===
const ≢ = !==

"`esc(ex)` marks an expression in a macro's result as belonging to the caller."
esc(ex) = (@_meta nospecialize; Expr(:escape, ex))

"`ifelse(condition, x, y)` chooses between two values that are both already computed."
ifelse(condition::Bool, x, y) = Core.ifelse(condition, x, y)

"`sizeof(x)` is the size in bytes of a value, or of the values of a type."
sizeof(x) = Core.sizeof(x)

"`identity(x)` returns `x`."
identity(x) = (@_meta nospecialize; x)

"`Val(x)` carries the constant `x` in its type, for dispatch."
struct Val{x} end
Val(x) = (@_meta inline; Val{x}())

const Bottom = Union{}
const Callable = Union{Function,Type}
const invokelatest = Core.invokelatest

eval(ex) = Core.eval(Base, ex)
eval(mod::Module, ex) = Core.eval(mod, ex)

"`@eval [mod] ex` evaluates `ex`, with `\$` interpolation, at the top level of a module."
macro eval(ex)
    return evaluation(__module__, ex)
end
macro eval(mod, ex)
    return evaluation(mod, ex)
end

# Top-level code goes on in the world that the evaluation leaves.
function evaluation(mod, ex)
    @_meta nospecialize
    call = esc(Expr(:call, GlobalRef(Core, :eval), mod, Expr(:quote, ex)))
    return Expr(:let, Expr(:(=), :value, call), Expr(:block, Expr(:latestworld), :value))
end

# Hides the type of `x` from inference.
inferencebarrier(x) = (@_meta nospecialize; @_meta noinline; Core.compilerbarrier(:type, x))

kwerr(keywords, f, arguments...) =
    (@_meta nospecialize; @_meta noinline;
     throw(MethodError(Core.kwcall, (keywords, f, arguments...), tls_world_age())))

get_world_counter() = ccall(:juliet_world, UInt, ())
tls_world_age() = ccall(:juliet_task_world, UInt, ())
