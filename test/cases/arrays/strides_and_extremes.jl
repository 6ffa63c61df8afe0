# Strides of wrapped arrays, and ranges whose steps or lengths are vast.
A = collect(reshape(1:12, 3, 4))
println(strides(reshape(view(A, 1:2:12), 2, 3)), " ", try strides(reshape(view(A, 1:2, 1:2), 4)) catch e; typeof(e) end)
println(pointer(A') == pointer(A), " ", Base.rest(A'), " ", try reshape([7], 0, :) catch e; typeof(e) end)
println(collect(range(-floatmax(), floatmax(), 2)), " ", collect(range(-floatmax(), floatmax(), 3)), " ", LinRange(1f0, 2f0, 3))
println(isdisjoint(0:2:2^60, 1:2:2^60), " ", isdisjoint(0:2:2^60, reverse(1:3:2^60)))
println(floor(Float32, 0xffffffff) <= 0xffffffff <= ceil(Float32, 0xffffffff), " ", big(-1)^big(-3))
