# The messages for code that parses but cannot be lowered.
for source in split(raw"""
1 = 2
f(1) = 2
break
x = _
f(a..., b) = 1
f(a = 1, b) = 1
f(; a..., b) = 1
f(a = 1, a = 2)
(a = 1, a = 2)
(a = 1, 2)
function f(); const x = 1; end
function f(); struct A end; end
function f(); abstract type A end; end
function f(); global g() = 1; end
function f(x); local x; end
function f(x); global x; end
function f(); local x; global x; end
function f(); local x::Int; local x::Int; end
function f(); global x::Int; end
function f(x::T) where T; T = 1; end
function f(); T = Int; g(x::T) = 1; end
f(x, x) = 1
f(T::T) where T = 1
f() where {T,T} = 1
@goto a
function f(); @label a; @label a; end
function f(); try; @goto a; finally; end; @label a; end
function f(); @goto a; try; @label a; 1; catch; end; end
function f(); @goto a; try; 1; catch; @label a; end; end
function f(); for outer i in 1:2; end; end
x...
$x
&x
{a}
[a; b] = 1
[a, b] = 1
a[1; 2] = 1
(a..., b...) = 1
::Int
struct A; x; x; end
struct A; x = 1; end
struct A; const x; end
struct A{T}; A() = new(); end
struct A; x; A() = new(1, 2); end
function f(); using A; end
function f(); macro a() end; end
[return 1 for i in 1:2]
function f(g); g() = 1; end
let 1; end
x where 1
ccall(:f, Int, (Int,), 1, 2)
ccall(:f, Int, (Int,))
ccall(:f, Int, Int, 1)
1 += 2
f(; 1)
f(; 1) = 1
A{; b}
function f(); global const x = 1; end
function f(); x = 1; let; global x; end; end
f(a; b; c)
[x = 1]
(a, b; c)
macro m(; k) end
let; const x = 1; end""", '\n')
    message = try
        Core.eval(Module(), Meta.parse(source))
        "accepted"
    catch e
        e isa ErrorException ? replace(e.msg, r" around none:\d+$" => "") : typeof(e)
    end
    println(source, "  =>  ", message)
end
