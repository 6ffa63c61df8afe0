# A fast path for some element types must not take a union of them.
using LinearAlgebra, Random

for (T, a, b) in ((Union{Int32,Float64}, Int32(0), 1.5), (Union{Int8,UInt8}, Int8(-1), 0x02), (Union{Float32,Float64}, 0.0, 2.0f0),
                  (Union{Int64,UInt64}, 0, UInt(3)))
    v = fill!(Vector{T}(undef, 300), b)
    fill!(v, a)[2:2:end] .= b
    for f in (v -> v[1:2], v -> sort(v)[[1, end]], v -> sum(v) == 150a + 150b, maximum, minimum, v -> findfirst(==(b), v),
              v -> v == reverse(v), v -> count(iszero, v), v -> b in v, v -> dot(float.(v), v) > 0,
              v -> cmp(v, copy(v)), v -> vcat(v, v)[end-1:end], unique, v -> repeat(v[1:2], 2))
        print(try repr(Any[f(v)...]) catch e; typeof(e) end, " ")
    end
    println()
end

const Byte = Union{Int8,UInt8}
const Mixed = Union{Int8,Int64}
println(Byte[Int8(-1)] == Byte[0xff], " ", Mixed[Int8(-1)] == Mixed[-1])
