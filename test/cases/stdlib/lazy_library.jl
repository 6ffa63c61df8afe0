# A `LazyLibrary` is opened by the first `ccall` that names it.
using Libdl
const libm = LazyLibrary("libm.so.6"; on_load_callback = () -> println("opened"))
cube_root(x) = ccall((:cbrt, libm), Float64, (Float64,), x)
println("declared")
println(cube_root(8.0), " ", sum(_ -> cube_root(1.0), 1:5000), " ", @ccall libm.fabs((-2.0)::Float64)::Float64)
println(try ccall((:absent, libm), Cvoid, ()) catch e; typeof(e) end)
