# Objects of every layout survive collections, also while an exception is being handled.
using Random
mutable struct N; key::String; kids::Vector{N}; info::Union{Nothing,Tuple{String,Float64},Int}; f::Function; end
struct P; a::String; b::Vector{Int}; c::Union{Int,Nothing}; end
const RNG = Xoshiro(7); const KEEP = Dict{Any,Any}(); const ID = IdDict{N,Int}(); G = P[]
grow(d) = (s = randstring(RNG, 5); N(s, d == 0 ? N[] : [grow(d - 1) for _ in 1:3], isodd(d) ? (s * "!", d / 2) : d > 0 ? d : nothing, () -> s * string(d)))
weigh(n) = length(n.f()) + (n.info isa Tuple ? length(n.info[1]) : 0) + sum(weigh, n.kids; init = 0)
function (@main)(args)
    h = 0
    for i in 1:150
        t = grow(5); KEEP[isodd(i) ? i % 7 : string(i % 5)] = t; i % 50 == 0 && (ID[t] = i)
        v = view(collect(1:20000), 5:100); s = SubString("x"^3000 * string(i), 2990)
        push!(G, P(String(s), v[1:3], i)); length(G) > 40 && popfirst!(G)
        try
            junk = [string(j, t.key) for j in 1:500]; sort!(junk); i % 3 == 0 && throw(KeyError(junk))
        catch e
            [zeros(5000) for _ in 1:50]; h += sum(length, e.key::Vector{String})
        end
        h = (31h + sum(weigh, values(KEEP)) + sum(v) + length(s) + sum(p -> length(p.a) + sum(p.b), G)) % 1000003
    end
    println(h, " ", sum(weigh, keys(ID)), " ", sort(collect(values(ID))))
end
