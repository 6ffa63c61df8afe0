# Habits of packages' test suites.
using Test

macro refuse()
    error("refused")
end

Test.TESTSET_PRINT_ENABLE[] = false
finished = @testset "habits" begin
    eval(:(struct Late; x::Int; end))
    @test Late(1).x == 1
    @test_throws ErrorException Late(1).y
    @test_throws LoadError macroexpand(Main, :(@refuse))
end
println(finished.n_passed)
