# What a single test can come to, and how that is reported.

"`Test.Result`: the supertype of `Pass`, `Fail`, `Error` and `Broken`."
abstract type Result end

"`Test.Pass`: a test held."
struct Pass <: Result
    test_type::Symbol
    orig_expr::Any
    data::Any
    value::Any
    source::Union{LineNumberNode,Nothing}
    message_only::Bool
end
Pass(test_type::Symbol, orig_expr, data, value, source = nothing) =
    Pass(test_type, orig_expr, data, value, source, false)

"`Test.Fail`: a test did not hold. `data` is what was evaluated or expected, and `value` what came of it."
struct Fail <: Result
    test_type::Symbol
    orig_expr::String
    data::Union{String,Nothing}
    value::String
    context::Union{String,Nothing}
    source::LineNumberNode
    message_only::Bool
    backtrace::Union{String,Nothing}
end

Fail(test_type::Symbol, orig_expr, data, value, context, source::LineNumberNode, message_only::Bool = false) =
    Fail(test_type, string(orig_expr), data === nothing ? nothing : string(data), string(value), context, source,
         message_only, nothing)

"`Test.Error`: a test threw, or gave something that is no `Bool`, or passed although it was marked as broken."
struct Error <: Result
    test_type::Symbol
    orig_expr::String
    value::String
    backtrace::String
    source::LineNumberNode

    function Error(test_type::Symbol, orig_expr, value, exceptions, source::LineNumberNode)
        @nospecialize
        trace = exceptions isa Base.ExceptionStack ? describe(Base.show_exception_stack, exceptions) : ""
        return new(test_type, string(orig_expr), describe(show, value), trace, source)
    end
end

"`Test.Broken`: a test that is known not to hold did not, or was skipped."
struct Broken <: Result
    test_type::Symbol
    orig_expr::Any
end

# A faulty `show` method must not hide the failure that is being reported.
function describe(f, value)
    @nospecialize
    try
        return invokelatest(sprint, f, value; context = :limit => true)
    catch e
        return "#= showing a $(typeof(value)) threw a $(typeof(e)) =#"
    end
end

indented(text::String, indent::String) = indent * replace(chomp(text), '\n' => '\n' * indent)

function print_heading(io::IO, heading::String, source::LineNumberNode)
    printstyled(io, heading; bold = true, color = Base.error_color())
    print(io, " at ", something(source.file, :none), ':', source.line)
end

function Base.show(io::IO, result::Pass)
    printstyled(io, "Test Passed"; bold = true, color = :green)
    result.test_type === :test_throws || return
    print(io, result.message_only ? "\n     Message: $(repr(result.value))" : "\n      Thrown: $(typeof(result.value))")
end

function Base.show(io::IO, result::Fail)
    print_heading(io, result.test_type === :test_logs ? "Log Test Failed" : "Test Failed", result.source)
    print(io, "\n  Expression: ", result.orig_expr)
    if result.test_type === :test_throws_nothing
        print(io, "\n    Expected: ", result.data, "\n  No exception thrown")
    elseif result.test_type === :test_throws_wrong
        print(io, "\n    Expected: ", result.data, result.message_only ? "\n     Message: " :
              "\n      Thrown: ", result.value)
    elseif result.test_type === :test_logs
        print(io, "\n  Log Pattern: ", result.data, "\n  Captured Logs: ", result.value)
    elseif result.data !== nothing
        print(io, "\n   Evaluated: ", result.data)
    end
    result.backtrace === nothing || print(io, '\n', indented(result.backtrace, "      "))
    result.context === nothing || print(io, "\n     Context: ", result.context)
    println(io)
end

function Base.show(io::IO, result::Error)
    print_heading(io, "Error During Test", result.source)
    if result.test_type === :test_nonbool
        print(io, "\n  Expression evaluated to non-Boolean\n  Expression: ", result.orig_expr, "\n       Value: ",
              result.value)
    elseif result.test_type === :test_unbroken
        println(io, "\n Unexpected Pass\n Expression: ", result.orig_expr,
                "\n Got correct result, please change to @test if no longer broken.")
    elseif result.test_type === :nontest_error
        print(io, "\n  Got exception outside of a @test\n", indented(result.backtrace, "  "))
    else
        print(io, "\n  Test threw exception\n  Expression: ", result.orig_expr, '\n', indented(result.backtrace, "  "))
    end
end

function Base.show(io::IO, result::Broken)
    printstyled(io, "Test Broken"; bold = true, color = Base.warn_color())
    print(io, result.test_type === :skipped ? "\n  Skipped: " : "\n  Expression: ", result.orig_expr)
end
