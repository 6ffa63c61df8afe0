# `@testset`, in its forms for a block, a call, a loop and a `let`.

# A test set while its block runs. Every set starts from the random state of the one around it, and restores that.
struct OpenSet
    set::AbstractTestSet
    outer_rng::Random.Xoshiro
end

function open_set(type, description; rng = nothing, options...)
    @nospecialize
    if type === nothing
        outer = findlast(set -> !(set isa ContextTestSet), open_sets())
        type = outer === nothing ? DefaultTestSet : typeof(open_sets()[outer])
    end
    type isa Type && type <: AbstractTestSet ||
        error("Expected `$type` to be an AbstractTestSet, it is a $(typeof(type))")
    opened = OpenSet(type(description; options...), copy(Random.default_rng()))
    isempty(open_sets()) && (task_local_storage()[:__TESTSET_RNG__] = rng isa Random.Xoshiro ? copy(rng) : opened.outer_rng)
    start = rng === nothing ? get(task_local_storage(), :__TESTSET_RNG__, opened.outer_rng) : rng
    copy!(Random.default_rng(), start)
    push_testset(opened.set)
    return opened
end

# Called while the exception that ended the block is being handled.
function record_exception(opened::OpenSet, @nospecialize(e), source::LineNumberNode)
    e isa InterruptException && rethrow()
    try
        e isa FailFastError ? rethrow() : record(opened.set, Error(:nontest_error, "", e, current_exceptions(), source))
    catch stop
        stop isa FailFastError || rethrow()
        outer = get(open_sets(), get_testset_depth() - 1, nothing)
        outer isa DefaultTestSet && outer.failfast && rethrow()
    end
    return nothing
end

function close_set(opened::OpenSet)
    copy!(Random.default_rng(), opened.outer_rng)
    pop_testset()
    return finish(opened.set)
end

# In a set at top level, each statement sees what the earlier ones defined with `eval` or `include`.
function seeing_definitions(body)
    Meta.isexpr(body, :block) || return body
    statements = Any[]
    for statement in body.args
        statement isa LineNumberNode || push!(statements, Expr(Symbol("latestworld-if-toplevel")))
        push!(statements, statement)
    end
    return Expr(:block, statements...)
end

# Runs `body` in a new set, and gives what `finish` returns to `keep`, even if the body leaves by `break` or `return`.
function set_expression(keep, opening::Expr, body, source::LineNumberNode)
    return quote
        local opened = $opening
        try
            let
                $(esc(seeing_definitions(body)))
            end
        catch e
            record_exception(opened, e, $(QuoteNode(source)))
        finally
            $(keep(:(close_set(opened))))
        end
    end
end

# The call that opens a set, from the macro's optional type, description and options.
function opening_expression(arguments, default_description)
    type, description, options = nothing, default_description, Any[]
    for argument in arguments
        if argument isa AbstractString || Meta.isexpr(argument, :string)
            description = argument
        elseif argument isa Symbol || Meta.isexpr(argument, :.)
            type = argument
        elseif Meta.isexpr(argument, :(=))
            push!(options, Expr(:kw, argument.args...))
        else
            error("Unexpected argument $argument to @testset")
        end
    end
    return esc(Expr(:call, open_set, Expr(:parameters, options...), type, description))
end

bindings(header) = Meta.isexpr(header, :block) ? filter(part -> !(part isa LineNumberNode), header.args) : Any[header]

# Names that are all underscores can only be assigned to.
is_readable(variable) = variable isa Symbol ? !all(==('_'), String(variable)) :
                        Meta.isexpr(variable, :tuple) && all(is_readable, variable.args)

function loop_expression(arguments, loop::Expr, source::LineNumberNode)
    description = Expr(:string)
    for (i, binding) in enumerate(bindings(loop.args[1]))
        variable = binding.args[1]
        is_readable(variable) || continue
        push!(description.args, "$(i > 1 ? ", " : "")$variable = ", variable)
    end
    body = set_expression(finished -> :(push!(sets, $finished)), opening_expression(arguments, description),
                          loop.args[2], source)
    header = Expr(:block,
                  (Expr(:(=), esc(binding.args[1]), esc(binding.args[2])) for binding in bindings(loop.args[1]))...)
    return :(let sets = Any[]
        $(Expr(:for, header, body))
        sets
    end)
end

function context_expression(ex::Expr)
    body = ex.args[2]
    for binding in reverse(bindings(ex.args[1]))
        Meta.isexpr(binding, :(=)) || error("Malformed `let` expression is given")
        variable = binding.args[1]
        body = quote
            $push_testset($ContextTestSet($get_testset(), $(QuoteNode(variable)), $variable))
            try
                $body
            finally
                $pop_testset()
            end
        end
    end
    return esc(Expr(:let, ex.args[1], body))
end

"`@testset [Type] [option = value...] [\"description\"] body`: group tests. The body is a block, call, `for` or `let`."
macro testset(arguments...)
    isempty(arguments) && error("No arguments to @testset")
    body, leading = last(arguments), Base.front(arguments)
    Meta.isexpr(body, :for) && return loop_expression(leading, body, __source__)
    Meta.isexpr(body, :let) && return context_expression(body)
    Meta.isexpr(body, (:block, :call)) ||
        error("Expected function call, begin/end block or for loop as argument to @testset")
    opening = opening_expression(leading, body.head === :call ? string(body.args[1]) : "test set")
    return :(let finished = Ref{Any}(nothing)
        $(set_expression(closed -> :(finished[] = $closed), opening, body, __source__))
        finished[]
    end)
end
