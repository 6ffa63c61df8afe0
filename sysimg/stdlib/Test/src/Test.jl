# Unit testing.

"`Test` checks that code does what it should: see `@test` and `@testset`."
module Test

import Logging
using Logging: AbstractLogger, LogLevel, with_logger
import Random

export @test, @test_throws, @test_broken, @test_skip, @test_warn, @test_nowarn, @test_logs, @test_deprecated, @testset,
       @inferred, detect_ambiguities, detect_unbound_args, GenericString, GenericSet, GenericDict, GenericArray,
       GenericOrder, TestSetException, TestLogger, LogRecord
public AbstractTestSet, DefaultTestSet, Result, Pass, Fail, Error, Broken, record, finish, get_testset,
       get_testset_depth, get_test_counts, print_test_results, TestCounts

include("results.jl")
include("assertions.jl")
include("test_sets.jl")
include("summary.jl")
include("testset_macro.jl")
include("output.jl")
include("inspection.jl")
include("generic_types.jl")

end
