# The macros that make one test each. They expand to as little as they can, and leave the rest to functions that are
# not specialised, since test code mostly runs once.

# What evaluating the expression of a test came to.
struct Returned
    value::Any
    evaluated::Any  # the expression with values in place of its operands, or `nothing`
end

struct Threw
    exception::Any
    exceptions::Base.ExceptionStack
end

caught(@nospecialize(e)) = e isa InterruptException ? rethrow() : Threw(e, current_exceptions())

# The functions whose arguments are worth showing when a test of them fails.
const SHOWN_FUNCTIONS = (:isequal, :isapprox, :≈, :occursin, :startswith, :endswith, :isempty, :contains)

is_comparison(name) = name isa Symbol && Base.operator_precedence(name) == Base.PRECEDENCE_COMPARISON &&
                      !startswith(String(name), '.')
is_plain_argument(argument) = !Meta.isexpr(argument, (:..., :kw, :parameters))
shown_value(@nospecialize(value)) = value isa Union{Symbol,Expr} ? Meta.quot(value) : value

function returned(value, evaluated::Expr, negated::Bool)
    @nospecialize
    return negated ? Returned(!value, Expr(:call, :!, evaluated)) : Returned(value, evaluated)
end

# `terms` alternates between operands and the functions that compare them, whose names are in `source`.
function evaluate_chain(terms::Vector{Any}, source::Vector{Any}, negated::Bool)
    value = true
    for i in 2:2:length(terms)
        value = terms[i](terms[i - 1], terms[i + 1])
        value === true || break
    end
    shown = Any[iseven(i) ? source[i] : shown_value(terms[i]) for i in 1:length(terms)]
    return returned(value, Expr(:comparison, shown...), negated)
end

function evaluate_call(name::Symbol, negated::Bool, f, arguments...; keywords...)
    @nospecialize
    shown = Expr(:call, name)
    isempty(keywords) ||
        push!(shown.args, Expr(:parameters, (Expr(:kw, key, shown_value(value)) for (key, value) in keywords)...))
    foreach(argument -> push!(shown.args, shown_value(argument)), arguments)
    return returned(f(arguments...; keywords...), shown, negated)
end

function evaluation(original)
    negated = Meta.isexpr(original, :call, 2) && original.args[1] === :!
    ex = negated ? original.args[2] : original
    if Meta.isexpr(ex, :call, 3) && is_comparison(ex.args[1]) && all(is_plain_argument, ex.args)
        ex = Expr(:comparison, ex.args[2], ex.args[1], ex.args[3])
    elseif Meta.isexpr(ex, (:<:, :>:), 2)
        ex = Expr(:comparison, ex.args[1], ex.head, ex.args[2])
    end
    if Meta.isexpr(ex, :comparison) && all(is_comparison, ex.args[2:2:end])
        return :(evaluate_chain(Any[$(map(esc, ex.args)...)], $(ex.args), $negated))
    elseif Meta.isexpr(ex, :call) && ex.args[1] in SHOWN_FUNCTIONS
        name, rest = ex.args[1], ex.args[2:end]
        parameters = filter(argument -> Meta.isexpr(argument, :parameters), rest)
        return esc(Expr(:call, evaluate_call, parameters..., QuoteNode(name), negated, name,
                        rest[(length(parameters) + 1):end]...))
    end
    return :(Returned($(esc(original)), nothing))
end

attempt(evaluating) = :(try $evaluating catch e; caught(e) end)

# Adds `key = value` options, as in `@test a ≈ b atol = 0.1`, to the call that is tested.
function with_keywords(ex, options, macro_name::String)
    isempty(options) && return ex
    Meta.isexpr(ex, :call) && all(option -> Meta.isexpr(option, :(=)), options) ||
        error("invalid test macro call: $macro_name $ex $(join(options, ' '))")
    ex.args[1] === :! && return Expr(:call, :!, with_keywords(ex.args[2], options, macro_name))
    return Expr(:call, ex.args..., (Expr(:kw, option.args...) for option in options)...)
end

is_option(option, name::Symbol) = Meta.isexpr(option, :(=)) && option.args[1] === name

test_expression(judge, ex, source::LineNumberNode) =
    :($judge($(attempt(evaluation(ex))), $(QuoteNode(ex)), $(QuoteNode(source))))
skip_expression(ex) = :(record(get_testset(), Broken(:skipped, $(QuoteNode(ex)))))

# `a ≈ b atol = 0.1` shows as `a ≈ b (atol=0.1)`.
function print_evaluated(io::IO, ex::Expr)
    Meta.isexpr(ex, :call, 4) && ex.args[1] === :≈ && Meta.isexpr(ex.args[2], :parameters) || return print(io, ex)
    print(io, Expr(:comparison, ex.args[3], :≈, ex.args[4]), " (")
    join(io, (join(option.args, '=') for option in ex.args[2].args), ", ")
    print(io, ')')
end

function judge_test(outcome::Union{Returned,Threw}, @nospecialize(ex), source::LineNumberNode)
    result = outcome isa Threw ? Error(:test_error, ex, outcome.exception, outcome.exceptions, source) :
             outcome.value === true ? Pass(:test, ex, outcome.evaluated, true, source) :
             outcome.value !== false ? Error(:test_nonbool, ex, outcome.value, nothing, source) :
             Fail(:test, ex, outcome.evaluated === nothing ? nothing : describe(print_evaluated, outcome.evaluated),
                  false, nothing, source)
    return record(get_testset(), result)
end

function judge_broken_test(outcome::Union{Returned,Threw}, @nospecialize(ex), source::LineNumberNode)
    result = outcome isa Threw || outcome.value === false ? Broken(:test, ex) :
             Error(outcome.value === true ? :test_unbroken : :test_nonbool, ex, outcome.value, nothing, source)
    return record(get_testset(), result)
end

"`@test ex [key = value...] [broken = condition] [skip = condition]`: check that `ex` is `true`."
macro test(ex, options...)
    marks = filter(option -> is_option(option, :broken) || is_option(option, :skip), options)
    length(marks) > 1 && error("invalid test macro call: cannot set more than one of skip and broken")
    ex = with_keywords(ex, filter(!in(marks), options), "@test")
    isempty(marks) && return test_expression(judge_test, ex, __source__)
    condition = esc(marks[1].args[2])
    is_option(marks[1], :skip) &&
        return :($condition ? $(skip_expression(ex)) : $(test_expression(judge_test, ex, __source__)))
    return test_expression(:($condition ? judge_broken_test : judge_test), ex, __source__)
end

"`@test_broken ex`: note a test that should hold but is known to be `false` or to throw."
macro test_broken(ex, options...)
    return test_expression(judge_broken_test, with_keywords(ex, options, "@test_broken"), __source__)
end

"`@test_skip ex`: count a test as broken without evaluating it."
macro test_skip(ex, options...)
    return skip_expression(with_keywords(ex, options, "@test_skip"))
end

text_matches(wanted::Union{AbstractString,Regex}, text::String) = occursin(wanted, text)
text_matches(wanted::Function, text::String) = wanted(text)::Bool
text_matches(wanted::Union{AbstractArray,Tuple}, text::String) = all(part -> text_matches(part, text), wanted)

function same_exception(expected, thrown)
    @nospecialize
    typeof(expected) === typeof(thrown) || return false
    expected isa UndefVarError && return expected.var === thrown.var
    return all(i -> isdefined(expected, i) == isdefined(thrown, i) &&
                    (!isdefined(expected, i) || isequal(getfield(expected, i), getfield(thrown, i))),
                        1:nfields(expected))
end

function judge_throws(outcome::Union{Returned,Threw}, expected, ex, source::LineNumberNode)
    @nospecialize
    outcome isa Returned &&
        return record(get_testset(), Fail(:test_throws_nothing, ex, repr(expected), nothing, nothing, source))
    thrown = outcome.exception
    # Earlier versions of the language wrapped the error of a macro, and had no `FieldError`; their tests still hold.
    expands = Meta.isexpr(ex, (:call, :macrocall)) &&
        ex.args[1] in (:macroexpand, Symbol("@macroexpand"), Symbol("@macroexpand1"))
    if (expected === LoadError && expands) || (expected === ErrorException && thrown isa FieldError)
        return record(get_testset(), Pass(:test_throws, ex, expected, thrown, source, false))
    end
    expands && expected isa LoadError && !(thrown isa LoadError) && (expected = expected.error)
    by_message = expected isa Union{AbstractString,Regex,Function,AbstractArray,Tuple}
    value = by_message ? describe(showerror, thrown) : thrown
    if by_message ? text_matches(expected, value) : expected isa Type ? thrown isa expected :
        same_exception(expected, thrown)
        return record(get_testset(), Pass(:test_throws, ex, expected, value, source, by_message))
    end
    trace = by_message ? nothing : describe(Base.show_exception_stack, outcome.exceptions)
    return record(get_testset(), Fail(:test_throws_wrong, string(ex), repr(expected),
                                      describe(show, expected isa Type ? typeof(value) : value), nothing, source,
                                          by_message, trace))
end

"`@test_throws expected ex`: check that `ex` throws: an exception of a type, an equal one, or one with a message."
macro test_throws(expected, ex)
    outcome = :(try
        Returned($(esc(ex)), nothing)
    catch e
        $(esc(expected)) === InterruptException ? Threw(e, current_exceptions()) : caught(e)
    end)
    return :(judge_throws($outcome, $(esc(expected)), $(QuoteNode(ex)), $(QuoteNode(__source__))))
end
