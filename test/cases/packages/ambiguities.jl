# A package's tests commonly begin by checking it, together with Base, for ambiguous methods.
using Test

module Tidy
struct Table{K,V,O} end
Table{K,V}(order) where {K,V} = Table{K,V,typeof(order)}()
Table{K,V,O}(entries::Pair...) where {K,V,O} = Table{K,V,O}()
rank(::Type{<:Number}) = 0
rank(::Type{<:Array}) = 1
end

module Untidy
mix(::Int, _) = 1
mix(_, ::Int) = 2
end

println(detect_ambiguities(Base, Core, Tidy))
println(length(detect_ambiguities(Untidy)))
