# The command line, the report of an uncaught error, log messages and unit tests.

using Test

Base.run_program(Base.read_options!(["--startup-file=no", "-e", "1", "-E", "2", "argument"]))
Base.read_options!(["--check", "program.jl"])
Base.read_options!(["program.jl"])

for fail in Any[() -> error("message"), () -> [1][2], () -> Dict("a" => 1)["b"], () -> Plain(), () -> Int(0.5),
                () -> sqrt(-1.0), () -> "a"::Int, () -> parse(Int, "x")]
    try
        fail()
    catch e
        showerror(stdout, e), sprint(showerror, e), Base.display_error(stdout, current_exceptions())
    end
end

Base.CoreLogging.with_logger(Base.CoreLogging.ConsoleLogger(stdout)) do
    @info "message"
    @warn "message" count = 1
end

# A task of its own keeps the state of the tests, and their random numbers, out of the image.
wait(@async @testset "outer" begin
    @testset "inner $i" for i in 1:2
        @test i == i
        @test i ≈ i atol = 0.1
        @test isodd(i) || iseven(i)
        @test_throws BoundsError [1][i + 1]
    end
end)
