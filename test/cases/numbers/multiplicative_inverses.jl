# Division by a prepared divisor agrees with plain division.
using Base.MultiplicativeInverses: multiplicativeinverse
agrees(n, d) = divrem(n, multiplicativeinverse(d)) == divrem(n, d)
for T in (UInt8, Int8, UInt64, Int64)
    values = T[1, 2, 3, 7, 64, 100, typemax(T) - 1, typemax(T)]
    T <: Signed && append!(values, -values)
    println(T, " ", all(agrees(n, d) for n in [values; zero(T)], d in values))
end
