# Compiling and collecting between a failed call and the reading of errno leave it alone.
churn(n) = sum(length(string(i)) for i in 1:n) + length(zeros(4_000_000))
ccall(:close, Cint, (Cint,), -1)
churn(100_000)
println(Libc.errno() == Libc.EBADF)
