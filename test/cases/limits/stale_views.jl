# Nothing reads or writes beyond a vector that has shrunk since a view of it was made, or beyond a changed index list.
using LinearAlgebra

function shrunk(indices)
    v = collect(1.0:1000.0)
    w = view(v, indices)
    sizehint!(resize!(v, 1), 1)
    return w
end
function redirected()
    indices = collect(1:100)
    w = view(collect(1.0:100.0), indices)
    indices[50] = 10^12
    return w
end
fails(f, w) = try f(w); false catch e; e isa BoundsError end

uses = [sum, maximum, collect, copy, sort!, reverse!, cumsum, norm, hash, string, w -> fill!(w, 0), w -> w .+ 1,
        w -> w .= 1, w -> map(abs, w), w -> dot(w, w), w -> copyto!(zeros(1000), w), w -> copyto!(w, zeros(length(w))),
        w -> sum(reshape(w, 2, :)), w -> sum(reinterpret(Int, w)), w -> sum(w'), w -> w == copy(w), w -> vcat(w, w),
        w -> count(>(0), w), w -> write(IOBuffer(), w), w -> append!(Float64[], w), w -> ones(2, length(w)) * w]
for make in (() -> shrunk(501:1000), () -> shrunk(1000:-2:1), () -> shrunk(collect(1:1000)), redirected)
    println(findall(f -> !fails(f, make()), uses), " ", all(_ -> fails(sum, make()), 1:400))
end
println(shrunk(1:1000)[1])
