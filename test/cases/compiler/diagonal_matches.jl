# A method that wants two arguments of one type is not chosen by testing each argument alone.
alike(x, y) = "differ"
alike(::T, ::T) where {T<:Real} = "alike"
through(r, s) = alike(r[], s[])

for (R, x) in ((Union{Float32,Type{Float32}}, 2.0f0), (Union{AbstractFloat,Type{Int}}, 2.0), (Union{Real,Type{Int}}, 2))
    for S in (Union{Tuple{},Int,Symbol}, Union{Tuple{},Signed,Symbol})
        println(through(Ref{R}(x), Ref{S}(2)))
    end
end

converted(r, s) = try convert(r[], s[]) catch e; typeof(e) end
println(converted(Ref{Union{Type{Int},Type{Vector}}}(Int), Ref{Union{Int,Vector{Int},Symbol}}([1, 2])))

quotient(r, s) = div(r[], s[])
println(quotient(Ref{Union{Float32,Type{Float32}}}(2.0f0), Ref{Union{Tuple{},Int,Symbol}}(2)))
