# A method's static parameter may be `_`, if only its signature names it.
rank_of(x::AbstractArray{_,N}) where {N,_} = N
println(rank_of([1 2]))
println(try eval(:(value_type(x::Vector{_}) where {_} = _)) catch e; typeof(e) end)
