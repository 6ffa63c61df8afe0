# Values that may be absent: `nothing`, `Some`, and conversion to unions with `Nothing`.

export Some, something, isnothing, @something
public notnothing

"`Some(x)` wraps a value, to tell a present `nothing` from an absent value."
struct Some{T}
    value::T
end
Some(::Type{T}) where {T} = Some{Type{T}}(T)

convert(::Type{Some{T}}, x::Some) where {T} = x isa Some{T} ? x : Some{T}(x.value)
promote_rule(::Type{Some{T}}, ::Type{Some{S}}) where {T,S<:T} = Some{T}
==(a::Some, b::Some) = a.value == b.value
isequal(a::Some, b::Some) = isequal(a.value, b.value)
hash(x::Some, h::UInt) = hash(x.value, h + 0x5b3f1c9d2e47a681)

"`isnothing(x)` is `x === nothing`."
isnothing(x) = x === nothing

notnothing(x) = x === nothing ? throw(ArgumentError("nothing passed to notnothing")) : x

"`something(values...)` is the first value that is not `nothing`, taken out of its `Some` if it has one."
something() = throw(ArgumentError("No value arguments present"))
something(::Nothing, others...) =
    is_long(others) ? something(filter(!isnothing, Any[others...])...) : something(others...)
something(x::Some, others...) = x.value
something(x, others...) = x

"`@something values...` is like `something`, but evaluates only as many arguments as it needs."
macro something(candidates...)
    result = :(something())
    for i in 0:length(candidates)-1
        result = :(let value = $(esc(candidates[end-i]))
            value === nothing ? $result : something(value)
        end)
    end
    return result
end

nonnothingtype(@nospecialize(T::Type)) = typesplit(T, Nothing)

# Converting to `Union{T,Nothing}` or `Union{T,Missing}` converts to `T`.
@inline function convert(::Type{T}, x) where {T>:Nothing}
    return x isa T ? x : convert(without_member(T, Nothing), x)
end
@inline function convert(::Type{T}, x) where {T>:Missing}
    return x isa T ? x : convert(without_member(T, Missing), x)
end
@inline function convert(::Type{T}, x) where {T>:Union{Nothing,Missing}}
    return x isa T ? x : convert(without_member(T, Union{Nothing,Missing}), x)
end
convert(::Type{T}, x::T) where {T>:Nothing} = x
convert(::Type{T}, x::T) where {T>:Missing} = x
convert(::Type{T}, x::T) where {T>:Union{Nothing,Missing}} = x

@assume_effects :foldable function without_member(@nospecialize(type), @nospecialize(member))
    remainder = typesplit(type, member)
    remainder >: type && error("could not compute non-", member === Missing ? "missing" : "nothing", " type")
    remainder === Union{} &&
        error("cannot convert a value to ", member === Missing ? "missing" : "nothing", " for assignment")
    return remainder
end

function promote_rule(T::Type{>:Nothing}, S::Type)
    remainder = nonnothingtype(T)
    return remainder >: T ? Any : Union{promote_type(remainder, S),Nothing}
end
