# Test sets, which receive results, and the stack of those that are open in a task.

"`Test.AbstractTestSet`: the supertype of test sets, which define `record` and `finish`."
abstract type AbstractTestSet end

"`Test.record(set, result)`: give a test set a result, or a finished inner set."
function record end
"`Test.finish(set)`: called when the block of a test set has ended."
function finish end

"`TestSetException`: what the outermost test set throws if some of its tests did not pass."
struct TestSetException <: Exception
    pass::Int
    fail::Int
    error::Int
    broken::Int
    errors_and_fails::Vector{Union{Fail,Error}}
end

Base.show(io::IO, e::TestSetException) =
    print(io, "Some tests did not pass: $(e.pass) passed, $(e.fail) failed, $(e.error) errored, $(e.broken) broken.")

struct FallbackTestSetException <: Exception
    msg::String
end

# The failures have been reported already, each with its place.
Base.showerror(io::IO, e::TestSetException, trace; backtrace = true) = printstyled(io, e; color = Base.error_color())
Base.showerror(io::IO, e::FallbackTestSetException, trace; backtrace = true) =
    printstyled(io, e.msg; color = Base.error_color())

# Unwinds to the outermost set that asked to stop at the first failure.
struct FailFastError <: Exception end

# Outside any `@testset`, a failure is thrown at once.
struct FallbackTestSet <: AbstractTestSet end

record(::FallbackTestSet, result::Union{Pass,Broken,AbstractTestSet}) = result
function record(::FallbackTestSet, result::Union{Fail,Error})
    println(result)
    throw(FallbackTestSetException("There was an error during testing"))
end
finish(set::FallbackTestSet) = set

open_sets() = get!(() -> AbstractTestSet[], task_local_storage(), :__BASETESTNEXT__)::Vector{AbstractTestSet}
push_testset(set::AbstractTestSet) = push!(open_sets(), set)
pop_testset() = pop!(open_sets())

"`Test.get_testset()`: the innermost open test set."
get_testset() = isempty(open_sets()) ? FallbackTestSet() : last(open_sets())
"`Test.get_testset_depth()`: the number of open test sets."
get_testset_depth() = length(open_sets())

"`Test.DefaultTestSet`: counts results, prints failures as they come, and prints a summary if it is outermost."
mutable struct DefaultTestSet <: AbstractTestSet
    description::String
    results::Vector{Any}  # all but the passes, which are only counted
    n_passed::Int
    anynonpass::Bool
    verbose::Bool
    showtiming::Bool
    time_start::Float64
    time_end::Union{Float64,Nothing}
    failfast::Bool
end

function DefaultTestSet(description::AbstractString; verbose::Bool = false, showtiming::Bool = true,
                        failfast::Union{Bool,Nothing} = nothing)
    outer = get_testset()
    inherited = outer isa DefaultTestSet ? outer.failfast : Base.get_bool_env("JULIA_TEST_FAILFAST", false) === true
    return DefaultTestSet(description, Any[], 0, false, verbose, showtiming, time(), nothing,
                          something(failfast, inherited))
end

const TESTSET_PRINT_ENABLE = Ref(true)

record(set::DefaultTestSet, result::Pass) = (set.n_passed += 1; result)
record(set::DefaultTestSet, result::Union{Broken,AbstractTestSet}) = (push!(set.results, result); result)

function record(set::DefaultTestSet, result::Union{Fail,Error}; print_result::Bool = TESTSET_PRINT_ENABLE[])
    print_result && println(set.description, ": ", result)
    push!(set.results, result)
    set.anynonpass = true
    set.failfast || return result
    print_result && println("Fail-fast enabled: Fail or Error occurred\n")
    throw(FailFastError())
end

failures(result::Result) = result isa Union{Fail,Error} ? Union{Fail,Error}[result] : Union{Fail,Error}[]
failures(set::DefaultTestSet) = mapreduce(failures, append!, set.results; init = Union{Fail,Error}[])
failures(::AbstractTestSet) = Union{Fail,Error}[]

function finish(set::DefaultTestSet; print_results::Bool = TESTSET_PRINT_ENABLE[])
    set.time_end = time()
    passes, fails, errors, broken = totals(get_test_counts(set))
    set.anynonpass = fails + errors > 0
    get_testset_depth() > 0 && (record(get_testset(), set); return set)
    print_results && print_test_results(set)
    rng = get(task_local_storage(), :__TESTSET_RNG__, nothing)
    print_results && set.anynonpass && rng !== nothing && println("RNG of the outermost testset: ", rng)
    set.anynonpass && throw(TestSetException(passes, fails, errors, broken, failures(set)))
    return set
end

# What `@testset let` opens: it passes results on, with the value of a variable added to each failure.
struct ContextTestSet <: AbstractTestSet
    parent_ts::AbstractTestSet
    context_name::Any
    context::Any
end

record(set::ContextTestSet, result) = record(set.parent_ts, result)
function record(set::ContextTestSet, result::Fail)
    context = string(set.context_name, " = ", describe(print, set.context),
                     result.context === nothing ? "" : "\n              " * result.context)
    return record(set.parent_ts, Fail(result.test_type, result.orig_expr, result.data, result.value, context,
                                      result.source, result.message_only, result.backtrace))
end
