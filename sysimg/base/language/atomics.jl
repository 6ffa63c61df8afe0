# The macros for atomic fields, each with an optional ordering before its expression; atomic access through pointers.

export @atomic, @atomicswap, @atomicreplace, @atomiconce, unsafe_swap!, unsafe_modify!, unsafe_replace!

const DEFAULT_ORDER = QuoteNode(:sequentially_consistent)

# The call that performs an operation on `place`: `on_property` for `x.name`, and `on_element` for `x[i]`.
function atomic_call(@nospecialize(place), on_property, on_element, operands::Tuple, orders::Tuple, macro_name::String)
    isexpr(place, :., 2) && return Expr(:call, on_property, place.args..., operands..., orders...)
    isexpr(place, :ref) && return Expr(:call, on_element, place.args[1], orders..., operands..., place.args[2:end]...)
    error(macro_name, " expression missing field access or indexing")
end

atomic_modify(order, place, op, value) =
    atomic_call(place, modifyproperty!, modifyindex_atomic!, (op, value), (order,), "@atomic modify")

function atomic_access(order, @nospecialize(ex))
    isexpr(ex, (:., :ref)) && return atomic_call(ex, getproperty, getindex_atomic, (), (order,), "@atomic")
    isexpr(ex, :call, 3) && return atomic_modify(order, ex.args[2], ex.args[1], ex.args[3])
    isexpr(ex, :(=), 2) &&
        return atomic_call(ex.args[1], setproperty!, setindex_atomic!, (ex.args[2],), (order,), "@atomic")
    if ex isa Expr && length(ex.args) == 2 && endswith(String(ex.head), '=')
        return Expr(:call, last, atomic_modify(order, ex.args[1], Symbol(chop(String(ex.head))), ex.args[2]))
    end
    error("could not parse @atomic expression ", ex)
end

"`@atomic [order] ex` reads, sets or updates a field atomically. Inside a struct it declares an atomic field."
macro atomic(ex)
    is_declaration = field_name(isexpr(ex, :(=), 2) ? ex.args[1] : ex) !== nothing
    return esc(is_declaration ? Expr(:atomic, ex) : atomic_access(DEFAULT_ORDER, ex))
end
macro atomic(order, ex)
    return esc(atomic_access(order, ex))
end
macro atomic(place, op, value)
    return esc(atomic_modify(DEFAULT_ORDER, place, op, value))
end
macro atomic(order, place, op, value)
    return esc(atomic_modify(order, place, op, value))
end

# The orderings on success and on failure, given none, one or both.
both_orders(orders::Tuple) = isempty(orders) ? (DEFAULT_ORDER, DEFAULT_ORDER) : (orders[1], orders[end])

"`@atomicswap [order] x.name = value` sets a field atomically and returns its old value."
macro atomicswap(arguments...)
    ex = arguments[end]
    isexpr(ex, :(=), 2) || error("@atomicswap expression missing assignment")
    order = both_orders(front(arguments))[1]
    return esc(atomic_call(ex.args[1], swapproperty!, swapindex_atomic!, (ex.args[2],), (order,), "@atomicswap"))
end

"`@atomicreplace [order [fail_order]] x.name expected => desired` sets a field if it holds `expected`."
macro atomicreplace(arguments...)
    place, change = arguments[end-1], arguments[end]
    operands = isexpr(change, :call, 3) && change.args[1] === :(=>) ? (change.args[2], change.args[3]) :
        (Expr(:..., change),)
    return esc(atomic_call(place, replaceproperty!, replaceindex_atomic!, operands, both_orders(arguments[1:end-2]),
                           "@atomicreplace"))
end

"`@atomiconce [order [fail_order]] x.name = value` sets a field if it is unset, and says whether it did."
macro atomiconce(arguments...)
    ex = arguments[end]
    isexpr(ex, :(=), 2) || error("@atomiconce expression missing assignment")
    return esc(atomic_call(ex.args[1], setpropertyonce!, setindexonce_atomic!, (ex.args[2],),
                           both_orders(front(arguments)), "@atomiconce"))
end

# Pointer atomics are always sequentially consistent, which satisfies any weaker ordering.

const MEMORY_ORDERS =
    (:not_atomic, :unordered, :monotonic, :acquire, :release, :acquire_release, :sequentially_consistent)

function atomic_size(::Ptr{T}, order::Symbol) where {T}
    order in MEMORY_ORDERS || throw(ConcurrencyViolationError("invalid atomic ordering"))
    isbitstype(T) && sizeof(T) in (1, 2, 4, 8) ||
        error("atomic pointer operations need a bits type of 1, 2, 4 or 8 bytes, not ", T)
    return sizeof(T)
end

function unsafe_load(p::Ptr{T}, order::Symbol) where {T}
    order === :not_atomic && return unsafe_load(p)
    result = Ref{T}()
    ccall(:juliet_atomic_load, Cvoid, (Ptr{T}, Ref{T}, Int), p, result, atomic_size(p, order))
    return result[]
end
unsafe_load(p::Ptr, i::Integer, order::Symbol) = unsafe_load(Ref(p, i), order)
unsafe_store!(p::Ptr, x, order::Symbol) = order === :not_atomic ? unsafe_store!(p, x) : (unsafe_swap!(p, x, order); p)
unsafe_store!(p::Ptr, x, i::Integer, order::Symbol) = (unsafe_store!(Ref(p, i), x, order); p)

"`unsafe_replace!(p, expected, desired[, order, fail_order])` writes `desired` at `p` if `expected` is there."
function unsafe_replace!(p::Ptr{T}, expected, desired, order::Symbol = :not_atomic,
                         fail_order::Symbol = order) where {T}
    expected isa T || return (old = unsafe_load(p, fail_order), success = false)
    found = Ref{T}(expected)
    success = ccall(:juliet_compare_exchange, Bool, (Ptr{T}, Ref{T}, Ref{T}, Int), p, found, convert(T, desired),
                    atomic_size(p, order))
    return (old = found[], success = success)
end

"`unsafe_modify!(p, op, x[, order])` replaces the value at `p` with `op(old, x)` and returns `old => new`."
function unsafe_modify!(p::Ptr{T}, op, x, order::Symbol = :not_atomic) where {T}
    old = unsafe_load(p, order)
    while true
        updated = op(old, x)::T
        found, success = unsafe_replace!(p, old, updated, order)
        success && return Pair{T,T}(old, updated)
        old = found
    end
end

"`unsafe_swap!(p, x[, order])` writes `x` at the address `p` and returns what was there."
unsafe_swap!(p::Ptr{T}, x, order::Symbol = :not_atomic) where {T} =
    unsafe_modify!(p, (_, y) -> y, convert(T, x), order).first
