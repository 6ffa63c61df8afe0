# Everyday generic code infers to the type that it returns.
const V, M = [3.0, 1.0, 2.0], [1.0 2.0; 3.0 4.0]
exact(f, x) = only(Base.return_types(f, (typeof(x),))) === typeof(f(x))
println(map(f -> exact(f, M), (m -> view(m, 1:2, 1), m -> m[1, :], m -> sum(m; dims = 1), m -> m .+ m[:, 1], m -> m[m .> 1],
                               m -> reshape(m, :, 1), m -> [m m; m m], m -> ntuple(i -> size(m, i), ndims(m)))))
println(map(f -> exact(f, V), (v -> [x * y for x in v, y in v], v -> collect(zip(v, v)), v -> Dict(x => 1 for x in v),
                               v -> sort(v; by = abs, rev = true), v -> round.(v; digits = 2), v -> reduce(vcat, [v, v]))))
println(map(f -> exact(f, 3), (x -> merge((a = 1, b = x), (c = 2.0,)), x -> promote(x, 1.0, 1.0f0), x -> [x, 1.0],
                               x -> ((a, b...) = (x, 2.0, "s"); b), x -> Val(foldl((n, _) -> n + 1, (x, x); init = 0)))))

function has_missing(v)
    found = false
    for x in v
        x === missing && (found = true)
    end
    return found ? missing : 1
end
println(Base.return_types(has_missing, (Vector{Float64},)))
