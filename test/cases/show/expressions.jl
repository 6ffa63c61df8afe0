# Expressions read from source, then shown quoted and printed.
const SOURCES = raw"""
a.b.c ¦ a.$b ¦ f(a...; b...) ¦ (a;b) ¦ (;a=1) ¦ (a,b;c) ¦ -a^b ¦ (-a)^b ¦ -a*b ¦ - -a ¦ -f(x) ¦ +(a,b,c) ¦ +(a...) ¦ *(a)
+() ¦ (a:b):c ¦ a+(b+c) ¦ a^b^c ¦ a=b=c ¦ a&&b&&c ¦ a.=b ¦ f(x)::Int=1 ¦ ::Int ¦ <:T ¦ a where {b,c} ¦ a where b where c
T[a b;c d] ¦ [a;b] ¦ [a;;b] ¦ [a b;;;c d] ¦ [;;] ¦ [a;] ¦ T[x for x in y] ¦ (x for x in y for z in w) ¦ {a,b} ¦ {a b}
f(x for x in y,z in w) ¦ @m(a)+1 ¦ f(@m a) ¦ @A.m a ¦ r"a"i ¦ `a b` ¦ 12345678901234567890123 ¦ const a=1 ¦ global a,b
return ¦ return a,b ¦ import A.b as c, ..D ¦ using .A ¦ export a,@b ¦ abstract type A<:B end ¦ primitive type A 8 end
mutable struct A; const x end ¦ module A; x end ¦ macro m(x) x end ¦ function f end ¦ function (x) x end ¦ (x,y)->1
for i=a,j=b end ¦ let; a end ¦ try a finally b end ¦ try a catch; b else c end ¦ quote a end ¦ :(:(a+b)) ¦ $(a+b) ¦ (a+b)'
(a+b).c ¦ f(x).c ¦ a[1].b ¦ f(x)[1] ¦ a[1][2] ¦ (a+b)(c) ¦ a in b ¦ √a ¦ !f(x) ¦ 2(a+b) ¦ 2.0x*y ¦ (+)(a,b)+(-) ¦ [+,-]
x[begin] ¦ (a+b)... ¦ "$a\n$(f("x"))" ¦ .-a ¦ (.+)(a,b,c) ¦ a --> b ¦ f((a=1,)) ¦ a[k=1] ¦ @m begin a end ¦ a ? b : c ? d : e
a<:b<:c ¦ f(x) where T = 1 ¦ x.:(==) ¦ a'ᵀ ¦ a && return ¦ x = if a; b end ¦ f(a,b) do; end ¦ a::b::c ¦ a.var"b c" ¦ x::T where T
import Base: +, (==) ¦ f(k=a=>b) ¦ a.b[c].d(e) ¦ 2e ¦ x -> y -> z ¦ a + (b for b in c) ¦ f(x -> 1) ¦ map(.+, a) ¦ !a.b"""
for line in split(SOURCES, '\n'), source in split(line, " ¦ ")
    ex = Base.remove_linenums!(Meta.parse(source))
    println(repr(ex), "  ¦  ", ex)
end
