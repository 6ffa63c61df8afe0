# The summary of nested test sets, and what a failure shows.
using Test
@testset verbose = true showtiming = false "a long name for the set" begin
    @testset "inner $i" for i in 1:2
        @test i > 0
        @test_broken false
    end
end
struct Keep <: Test.AbstractTestSet
    description::String
end
Test.record(::Keep, result) = println(replace(string(result), r" at .*" => ""))
Test.finish(::Keep) = nothing
@testset Keep "failures" begin
    x = 2
    @test !isequal(x, 2)
    @test 1 < x < 2
    @test iseven(x + 1)
    @test x
    @test_broken true
    @test_throws DomainError 1
    @test_throws "abc" error("x")
    @testset let v = 1
        @test v == 2
    end
end
