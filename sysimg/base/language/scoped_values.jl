# Values that are bound for the duration of a call, also in the tasks that it starts.

public ScopedValues

"`Base.ScopedValues` provides `ScopedValue`, `with` and `@with`."
baremodule ScopedValues

using ..Base
using ..Base: PersistentDict

export ScopedValue, with, @with
public get

"`ScopedValue([default])` holds a value that `with` can change for the duration of a call. Read it with `[]`."
mutable struct ScopedValue{T}
    const has_default::Bool
    const default::T

    ScopedValue{T}() where {T} = new{T}(false)
    ScopedValue{T}(default) where {T} = new{T}(true, default)
end
ScopedValue(default::T) where {T} = ScopedValue{T}(default)

struct Scope
    values::PersistentDict{ScopedValue,Any}
end

Scope(parent::Union{Scope,Nothing}) = parent
function Scope(parent::Union{Scope,Nothing}, (key, value)::Pair{ScopedValue{T}}, others::Pair...) where {T}
    inherited = parent === nothing ? PersistentDict{ScopedValue,Any}() : parent.values
    return Scope(Scope(PersistentDict(inherited, key, convert(T, value))), others...)
end

Base.eltype(::Type{ScopedValue{T}}) where {T} = T
Base.isassigned(key::ScopedValue) = get(key) !== nothing
Base.getindex(key::ScopedValue) = @something get(key) throw(KeyError(key))

"`ScopedValues.get(key)` is `Some` of the current value, or `nothing` if there is none."
function get(key::ScopedValue{T}) where {T}
    scope = Core.current_scope()::Union{Scope,Nothing}
    if scope !== nothing
        value = Base.get(scope.values, key, Base.secret_table_token)
        value === Base.secret_table_token || return Some{T}(value::T)
    end
    return key.has_default ? Some{T}(key.default) : nothing
end

function Base.show(io::IO, key::ScopedValue{T}) where {T}
    value = get(key)
    print(io, ScopedValue, '{', T, "}(")
    value === nothing ? print(io, "undefined") : show(IOContext(io, :typeinfo => T), something(value))
    print(io, ')')
end

function Base.show(io::IO, scope::Scope)
    entries = (string(typeof(key), '@', repr(objectid(key)), " => ", repr(value)) for (key, value) in scope.values)
    print(io, Scope, '(', join(entries, ", "), ')')
end

"`@with key => value... ex` evaluates `ex` with those scoped values."
macro with(arguments...)
    bindings = map(esc, Base.front(arguments))
    return quote
        local outer = Core.current_scope()
        Core._set_scope!(Scope(outer::Union{Scope,Nothing}, $(bindings...)))
        try
            $(esc(arguments[end]))
        finally
            Core._set_scope!(outer)
        end
    end
end

"`with(f, key => value...)` calls `f` with those scoped values."
with(f, bindings::Pair{<:ScopedValue}...) = @with bindings... f()

end
