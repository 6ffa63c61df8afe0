# The macros for atomic fields and globals. Each takes an optional ordering before its expression.

export @atomic, @atomicswap, @atomicreplace, @atomiconce

const DEFAULT_ORDER = QuoteNode(:sequentially_consistent)

# The call that performs an operation on `place`: `on_property` for `x.name`, and `on_element` for `x[i]`.
function atomic_call(@nospecialize(place), on_property, on_element, operands::Tuple, orders::Tuple, macro_name::String)
    isexpr(place, :., 2) && return Expr(:call, on_property, place.args..., operands..., orders...)
    isexpr(place, :ref) && return Expr(:call, on_element, place.args[1], orders..., operands..., place.args[2:end]...)
    error(macro_name, " expression missing field access or indexing")
end

function getindex_atomic end
function setindex_atomic! end
function modifyindex_atomic! end
function swapindex_atomic! end
function replaceindex_atomic! end
function setindexonce_atomic! end

atomic_modify(order, place, op, value) = atomic_call(place, modifyproperty!, modifyindex_atomic!, (op, value), (order,), "@atomic modify")

function atomic_access(order, @nospecialize(ex))
    isexpr(ex, (:., :ref)) && return atomic_call(ex, getproperty, getindex_atomic, (), (order,), "@atomic")
    isexpr(ex, :call, 3) && return atomic_modify(order, ex.args[2], ex.args[1], ex.args[3])
    isexpr(ex, :(=), 2) && return atomic_call(ex.args[1], setproperty!, setindex_atomic!, (ex.args[2],), (order,), "@atomic")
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
    operands = isexpr(change, :call, 3) && change.args[1] === :(=>) ? (change.args[2], change.args[3]) : (Expr(:..., change),)
    return esc(atomic_call(place, replaceproperty!, replaceindex_atomic!, operands, both_orders(arguments[1:end-2]), "@atomicreplace"))
end

"`@atomiconce [order [fail_order]] x.name = value` sets a field if it is unset, and says whether it did."
macro atomiconce(arguments...)
    ex = arguments[end]
    isexpr(ex, :(=), 2) || error("@atomiconce expression missing assignment")
    return esc(atomic_call(ex.args[1], setpropertyonce!, setindexonce_atomic!, (ex.args[2],), both_orders(front(arguments)), "@atomiconce"))
end
