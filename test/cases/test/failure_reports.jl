# What a failed test reports of its operands.
using Test
struct Reports <: Test.AbstractTestSet end
Reports(description) = Reports()
Test.record(::Reports, result) = print(replace(string(result), r" at \S+" => ""))
Test.finish(::Reports) = nothing

@testset Reports "failures" begin
    x = 1
    @test 1 == 2
    @test isapprox(x, 2; atol = 0.1)
    @test [x, 2] ≈ [1, 3] rtol = 0.01
    @test !isempty(x:0)
    @test haskey(Dict(), x)
end
