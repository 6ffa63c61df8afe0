# Packages that go beneath Base: GMP, the runtime's C functions and LLVM IR.
using InteractiveUtils

result = Ref{BigInt}(0)
ccall((:__gmpz_ui_pow_ui, :libgmp), Cvoid, (Ref{BigInt}, Culong, Culong), result, 7, 90)
println(result[] == big(7)^90, " ", ispow2(ccall(:jl_getpagesize, Clong, ())))

names = ["a", "b"]
ccall(:jl_arrayunset, Cvoid, (Any, UInt), names, 0)
println(isassigned(names, 1), " ", isassigned(names, 2))

const Lanes = NTuple{4,VecElement{Int32}}
add_lanes(a, b) = Base.llvmcall("%s = add <4 x i32> %0, %1\nret <4 x i32> %s", Lanes, Tuple{Lanes,Lanes}, a, b)
lanes = ntuple(i -> VecElement(Int32(i)), 4)
println(map(lane -> lane.value, add_lanes(lanes, lanes)))

const NEGATION = "define double @negate(double %x) {\n%y = fneg double %x\nret double %y\n}"
negate(x) = Base.llvmcall((NEGATION, "negate"), Float64, Tuple{Float64}, x)
bits(x) = ccall("llvm.ctpop.i32", llvmcall, UInt32, (UInt32,), x)
println(negate(1.5), " ", bits(0xf1))

malformed() = Base.llvmcall("ret i8", Int8, Tuple{})
try
    malformed()
catch e
    println(typeof(e))
end

difference(a, b) = a - b
println(occursin("sub i64", sprint(code_llvm, difference, (Int, Int))))
