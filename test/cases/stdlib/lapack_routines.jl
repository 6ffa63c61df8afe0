# BLAS and LAPACK routines that programs call themselves.
using LinearAlgebra
using LinearAlgebra.LAPACK: geqrt!, gemqrt!, gelqf!, ormlq!, geqlf!, ormql!, orgql!, gerqf!, ormrq!, orgrq!, gebrd!, bdsqr!,
    hetrd!, orgtr!, hseqr!, trexc!, pttrf!, pttrs!, gttrf!, gttrs!, gglse!, larfg!, tzrzf!, gebal!, gebak!, gesv!
tidy(x) = x isa Tuple ? map(tidy, x) : eltype(x) <: Integer ? x : round.(x; digits = 6) .+ 0
report(values...) = println(join(map(tidy, values), " "))

for T in (Float64, ComplexF64)
    G() = T[2 1 0; -1 3 1; 4 1 5] .* (T <: Real ? 1 : 1 + im)
    S() = G() * G()'
    x() = T[1, 2, 3]
    flip = T <: Real ? 'T' : 'C'
    report(BLAS.gemv(flip, G(), x()), BLAS.trsv('U', 'N', 'N', G(), x()), BLAS.nrm2(x()), gesv!(G(), x())[1])
    report(gemqrt!('L', flip, geqrt!(G(), 2)..., x()), ormlq!('L', flip, gelqf!(G())..., x()))
    report(ormql!('L', 'N', geqlf!(G())..., x()), orgql!(geqlf!(G())...) * x())
    report(ormrq!('L', 'N', gerqf!(G())..., x()), orgrq!(gerqf!(G())...) * x())
    _, d, e = gebrd!(G())
    report(bdsqr!('U', d, e[1:2], zeros(T, 3, 0), zeros(T, 0, 3), zeros(T, 3, 0))[1], svdvals(G()))
    A, τ, d, e = hetrd!('L', S())
    Q = orgtr!('L', A, τ)
    println(Q * SymTridiagonal(d, e) * Q' ≈ S())
    R, Z, _ = hseqr!(triu(G(), -1))
    println(Z * R * Z' ≈ triu(G(), -1))
    report(diag(trexc!(1, 3, triu(G()), Matrix{T}(I, 3, 3))[1]), larfg!(x()), tzrzf!(triu(G())[1:2, :])[2])
    report(gttrs!('N', gttrf!(T[1, 1], T[4, 3, 5], T[2, 1])..., x()), gglse!(G(), x(), ones(T, 1, 3), T[1]))
    report(gebak!('B', 'R', gebal!('B', G())..., G()))
end
report(pttrs!(pttrf!([4.0, 3, 5], [1.0, 1])..., [1.0, 2, 3]), det(UpperHessenberg([2.0 1; 3 4]); shift = 1.0))
