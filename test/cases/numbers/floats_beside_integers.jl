# Comparing and hashing a float and an integer is exact, also where converting the integer rounds it.
for n in (2^53 + 1, typemax(Int), typemax(UInt), typemax(UInt128)), F in (Float32, Float64)
    println(Int.((n == F(n), n < F(n), n <= F(n), F(n) < n, F(n) <= n, hash(n) == hash(F(n)))))
end
