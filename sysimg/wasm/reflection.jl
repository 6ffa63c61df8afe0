# What would ask the type system at run time. A foldable function of types needs no code: the compiler runs it for each
# type that can reach it.

on_host(f::Function, arguments...) = invoke_in_world(HOST_WORLD, f, arguments...)

@assume_effects :foldable type_text(T::Type) = on_host(string, T)::String
@assume_effects :foldable typeinfo_implicit(T) = on_host(typeinfo_implicit, T)::Bool
@assume_effects :foldable function_text(printer::Function, f::Function) = on_host(sprint, printer, f)::String

@generated function deepcopy_internal(x, copies::IdDict)
    (isbitstype(x) || (fieldcount(x) == 0 && !ismutabletype(x))) && return :x
    copied(i) = :(deepcopy_internal(getfield(x, $i), copies)::$(fieldtype(x, i)))
    ismutabletype(x) || return :(Core._new($x, $(map(copied, 1:fieldcount(x))...)))
    assignments = Any[:(isdefined(x, $i) && initialize_field!(duplicate, $i, $(copied(i)))) for i in 1:fieldcount(x)]
    return quote
        haskey(copies, x) && return copies[x]::$x
        duplicate = copies[x] = ccall(:juliet_unset_struct, Any, (Any,), $x)::$x
        $(assignments...)
        return duplicate
    end
end

# The copy's fields hold the kinds of values that the original's do, so the compiler need not see this store.
initialize_field!(x, i::Int, value) = ccall(:juliet_initialize_field, Cvoid, (Any, Int, Any), x, i, value)

# A stream's properties are stored alike whatever their types.
with_property(io::IO, key::Symbol, @nospecialize(value)) =
    IOContext(io, ImmutableDict{Symbol,Any}(ioproperties(io), key, value))
