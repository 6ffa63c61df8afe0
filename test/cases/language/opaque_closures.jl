# Opaque closures have fixed argument types, and stay in the world in which they were made.
using Base.Experimental: @opaque
attempt(f) = try f() catch e; typeof(e) end

increment = @opaque (x::Int) -> x + 1
println(increment(1), " ", increment isa Core.OpaqueClosure{Tuple{Int}}, " ", attempt(() -> increment(1.0)), " ",
        attempt(() -> increment(1, 2)))
println((@opaque Tuple{Int}->Int x -> 2x)(3), " ", (@opaque (xs...) -> xs)(3, 4))

answer() = 1
frozen = @opaque () -> answer()
answer() = 2
println(frozen(), " ", answer())
