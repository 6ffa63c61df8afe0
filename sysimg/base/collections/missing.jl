# `missing` propagates through operations, with three-valued logic, and can be skipped or replaced.

export ismissing, coalesce, @coalesce, skipmissing, nonmissingtype

"`ismissing(x)` is `x === missing`."
ismissing(x) = x === missing

"`nonmissingtype(T)` is `T` without `Missing` among the members of its union."
nonmissingtype(@nospecialize(T::Type)) = typesplit(T, Missing)

function promote_rule(T::Type{>:Missing}, S::Type)
    remainder = nonmissingtype(T)
    return remainder >: T ? Any : Union{promote_type(remainder, S),Missing}
end
function promote_rule(T::Type{>:Union{Nothing,Missing}}, S::Type)
    remainder = typesplit(T, Union{Nothing,Missing})
    return remainder >: T ? Any : Union{promote_type(remainder, S),Nothing,Missing}
end
promote_rule(T::Type{>:Missing}, ::Type{Union{}}) = T
promote_rule(T::Type{>:Nothing}, ::Type{Union{}}) = T
promote_rule(T::Type{>:Union{Nothing,Missing}}, ::Type{Union{}}) = T

for f in (:(==), :<, :min, :max)
    @eval $f(::Missing, ::Missing) = missing
    @eval $f(::Missing, _) = missing
    @eval $f(_, ::Missing) = missing
end
==(::Missing, ::WeakRef) = missing
==(::WeakRef, ::Missing) = missing
isapprox(::Missing, ::Missing; options...) = missing
isapprox(::Missing, _; options...) = missing
isapprox(_, ::Missing; options...) = missing

isequal(::Missing, ::Missing) = true
isequal(::Missing, _) = false
isequal(_, ::Missing) = false
isless(::Missing, ::Missing) = false
isless(::Missing, _) = false
isless(_, ::Missing) = true

for f in (:!, :~, :+, :-, :*, :&, :|, :xor, :zero, :one, :oneunit, :isfinite, :isinf, :isnan, :isodd, :iseven,
          :isinteger, :isreal, :ispow2, :iszero, :isone, :transpose, :adjoint, :float, :complex, :conj, :abs, :abs2,
          :real, :imag, :sign, :inv, :sqrt, :cbrt, :fourthroot, :exp, :exp2, :exp10, :expm1, :log, :log2, :log10,
          :log1p, :exponent, :sin, :cos, :tan, :asin, :acos, :atan, :sinh, :cosh, :tanh, :asinh, :acosh, :atanh,
          :sinpi, :cospi, :tanpi, :sincospi)
    @eval $f(::Missing) = missing
end

for f in (:zero, :one, :oneunit)
    @eval $f(::Type{Missing}) = missing
    @eval $f(::Type{Any}) = throw(MethodError($f, (Any,)))
    @eval $f(::Type{T}) where {T>:Missing} = $f(nonmissingtype(T))
end
for f in (:float, :complex)
    @eval $f(::Type{Any}) = throw(MethodError($f, (Any,)))
    @eval $f(::Type{T}) where {T>:Missing} = T === Missing ? Missing : Union{$f(nonmissingtype(T)),Missing}
end

for f in (:+, :-, :*, :/, :^, :mod, :rem, :atan, :hypot, :log)
    @eval $f(::Missing, ::Union{Missing,Number}) = missing
    @eval $f(::Number, ::Missing) = missing
end
div(::Missing, ::Union{Missing,Number}, ::RoundingMode) = missing
div(::Number, ::Missing, ::RoundingMode) = missing
*(::Missing, ::Union{AbstractString,AbstractChar}) = missing
*(::Union{AbstractString,AbstractChar}, ::Missing) = missing
clamp(::Missing, low, high) = missing

round(::Missing, ::RoundingMode; options...) = missing
round(::Type{T}, ::Missing, ::RoundingMode) where {T} = Missing <: T ? missing :
    throw(MissingException(string("cannot convert a missing value to type ", T, ": use Union{", T,
                                  ", Missing} instead")))
for X in (Real, Rational)
    @eval round(::Type{T}, x::$X, mode::RoundingMode) where {T>:Missing} =
        T === Any ? round(x, mode) : round(nonmissingtype(T), x, mode)
end

for f in (:&, :|, :xor)
    @eval $f(::Missing, ::Union{Missing,Integer}) = missing
    @eval $f(x::Integer, ::Missing) = $f(missing, x)
end
(&)(::Missing, x::Bool) = x ? missing : false
|(::Missing, x::Bool) = x ? true : missing

"`coalesce(values...)` is the first value that is not `missing`, or else `missing`."
coalesce() = missing
coalesce(::Missing, others...) = is_long(others) ? afoldl(coalesce, others...) : coalesce(others...)
coalesce(x, others...) = x

"`@coalesce values...` is like `coalesce`, but evaluates only as many arguments as it needs."
macro coalesce(candidates...)
    result = missing
    for candidate in reverse(candidates)
        result = :(let value = $(esc(candidate))
            value === missing ? $result : value
        end)
    end
    return result
end

struct SkipMissing{T}
    x::T
end

"`skipmissing(itr)` iterates over the elements that are not `missing`. It keeps the indices of `itr`."
skipmissing(itr) = SkipMissing(itr)

IteratorSize(::Type{<:SkipMissing}) = SizeUnknown()
IteratorEltype(::Type{SkipMissing{T}}) where {T} = IteratorEltype(T)
eltype(::Type{SkipMissing{T}}) where {T} = nonmissingtype(eltype(T))
IndexStyle(::Type{SkipMissing{T}}) where {T} = IndexStyle(T)
keys(itr::SkipMissing) = Iterators.filter(i -> !ismissing(itr.x[i]), keys(itr.x))
eachindex(itr::SkipMissing) = Iterators.filter(i -> !ismissing(itr.x[i]), eachindex(itr.x))
Iterators.reverse(itr::SkipMissing) = SkipMissing(Iterators.reverse(itr.x))
filter(keep, itr::SkipMissing{<:AbstractArray}) = eltype(itr)[x for x in itr if keep(x)]

@inline function iterate(itr::SkipMissing, state...)
    next = iterate(itr.x, state...)
    while next !== nothing
        item, after = next
        ismissing(item) || return (item, after)
        next = iterate(itr.x, after)
    end
    return nothing
end

# Adding a negative zero changes no sum, and costs less than a branch that goes either way.
struct MissingAsZero{T} end
(::MissingAsZero{T})(x::Union{T,Missing}) where {T} = x === missing ? -zero(T) : x
is_cheap_to_sum(::MissingAsZero, ::Type) = true

for T in (Float32, Float64)
    @eval function sum(itr::SkipMissing{<:Array{Union{$T,Missing}}}; kw...)
        return isempty(kw) && !isempty(itr) ? sum(MissingAsZero{$T}(), itr.x) : sum(identity, itr; kw...)
    end
end

@propagate_inbounds function getindex(itr::SkipMissing, indices...)
    item = itr.x[indices...]
    item === missing && throw(MissingException(string("the value at index ", indices, " is missing")))
    return item
end
