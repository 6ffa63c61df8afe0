# Testing and counting the elements that satisfy a predicate. `any` and `all` use three-valued logic.

export any, all, count

"""
`any([f,] itr)`: tell whether some element is true, or satisfies `f`, and stop at the first that does. Takes `dims` for
arrays.
"""
any(f::F, itr) where {F} = find_verdict(f, true, itr)
any(itr) = any(identity, itr)

"""
`all([f,] itr)`: tell whether every element is true, or satisfies `f`, and stop at the first that does not. Takes `dims`
for arrays.
"""
all(f::F, itr) where {F} = find_verdict(f, false, itr)
all(itr) = all(identity, itr)

# Gives `decisive` as soon as `f` does. Otherwise gives `missing` if `f` ever did, and else `!decisive`.
@inline function find_verdict(f::F, decisive::Bool, itr) where {F}
    next = iterate(itr)
    while next !== nothing
        verdict = f(next[1])
        verdict === missing && return verdict_after_missing(f, decisive, Iterators.rest(itr, next[2]))
        (verdict ? decisive : !decisive) && return decisive
        next = iterate(itr, next[2])
    end
    return !decisive
end

function verdict_after_missing(f::F, decisive::Bool, itr) where {F}
    for x in itr
        verdict = f(x)
        verdict !== missing && (verdict ? decisive : !decisive) && return decisive
    end
    return missing
end

# `f`, insisting on a `Bool`.
struct BoolValued{F} <: Function
    f::F
end

(predicate::BoolValued)(x) = predicate.f(x) ? true : false

"`count([f,] itr)`: count the elements that are true, or satisfy `f`, starting from `init`. Takes `dims` for arrays."
count(f::F, itr; init = 0) where {F} = fold_from(BoolValued(f), +, init, itr)
count(itr; kw...) = count(identity, itr; kw...)
