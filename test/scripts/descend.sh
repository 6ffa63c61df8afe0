# `@descend`, with its commands from a pipe.
set -euo pipefail
cat > tree.jl <<'END'
using Compiler
function half(x; floor = 0)
    y = floor === 0 ? x : "none"
    return y
end
top(n, f) = (f.x(n); half(n; floor = n))
@descend top(4, Ref{Any}(sin))
println("after")
END
printf '%s\n' 1 9 help u q | "$1" tree.jl > output
diff -u - output <<'END'
top(::Int64, ::RefValue{Any})::Union{Int64, String} at tree.jl:6
  with n::Int64, f::RefValue{Any}
    6 | top(n, f) = (f.x(n); half(n; floor = n))  # return::Union{Int64, String}
       line 6: (::Any)(::Int64)::Any  (dynamic)
   [1] line 6: half(::Int64; floor::Int64)::Union{Int64, String}
Type a call's number to descend, u to go up, o for optimised code, s for source, q to quit.
descend> 1
half(::Int64; floor::Int64)::Union{Int64, String} at tree.jl:2
  with floor::Int64, x::Int64
    2 | function half(x; floor = 0)
    3 |     y = floor === 0 ? x : "none"  # y::Union{Int64, String}
    4 |     return y                      # return::Union{Int64, String}
    5 | end
descend> 9
There is no call number 9.
descend> help
Type a call's number to descend, u to go up, o for optimised code, s for source, q to quit.
descend> u
top(::Int64, ::RefValue{Any})::Union{Int64, String} at tree.jl:6
  with n::Int64, f::RefValue{Any}
    6 | top(n, f) = (f.x(n); half(n; floor = n))  # return::Union{Int64, String}
       line 6: (::Any)(::Int64)::Any  (dynamic)
   [1] line 6: half(::Int64; floor::Int64)::Union{Int64, String}
descend> q
after
END
printf '%s\n' 1 o | "$1" tree.jl > output
grep -q 'Phi .*"none"' output

# The end of the input ends it too, and a call with no method is an error.
[ "$("$1" tree.jl < /dev/null | tail -1)" = after ]
"$1" -e 'using Compiler; @descend sqrt("a")' 2> output < /dev/null && exit 1
grep -q 'no method can be inferred' output
