# A function definition that is a macro's whole result keeps its name; one inside a block is renamed.
module Library
macro whole() :(countdown(n) = n == 0 ? :done : countdown(n - 1)) end
macro annotated() :(@inline quick() = 1) end
macro in_block() quote hidden() = 2 end end
end
Library.@whole
Library.@annotated
Library.@in_block
println(Library.countdown(3), " ", Library.quick(), " ", isdefined(Library, :hidden), " ", isdefined(Main, :countdown))
