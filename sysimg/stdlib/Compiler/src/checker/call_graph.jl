# The results that a program's calls lead to, each with the best chain of calls that reaches it.

# How likely it is that an error is meant: no `catch` gets it; one does; one does, around a call that can only throw; or
# the code around that `catch` names the error's type.
const UNGUARDED, CAUGHT, PROVOKED, EXPECTED = 0, 1, 2, 3

const FAULT_TYPES = (MethodError, UndefVarError, FieldError, UndefKeywordError)

mutable struct Node
    const result::InferenceResult
    const statements::Vector{Statement}  # empty in the library
    parent::Union{Node,Nothing}
    site::Int  # the parent's statement that leads here, or 0
    guard::Int
    is_certain::Bool  # some chain here does not rest on a guess among methods or among the members of a union
end

struct CallGraph
    interpreter::Interpreter
    program::Program
    nodes::IdDict{InferenceResult,Node}
    own::Vector{Node}  # those outside the library
    pending::Vector{Node}
    contexts::IdDict{Method,Node}  # for each method outside the library, its least guarded node
    closures::Vector{Pair{Node,Int}}  # the statements that make a closure
    blind_guards::Dict{Int,Int}  # by number of arguments, the strongest guard around a call of an unknown function
    declared::Vector{Node}  # methods that have other nodes, for their declared signatures
    library_modules::IdDict{Module,Bool}
end

CallGraph(interpreter::Interpreter, program::Program) =
    CallGraph(interpreter, program, IdDict{InferenceResult,Node}(), Node[], Node[], IdDict{Method,Node}(),
              Pair{Node,Int}[], Dict{Int,Int}(), Node[], IdDict{Module,Bool}())

is_own(graph::CallGraph, mod::Module) = !get!(() -> is_library(mod), graph.library_modules, mod)

callee_of(statement::Statement) =
    statement.kind === :call && !isempty(statement.arguments) ? constant_in(statement.arguments[1]) : nothing

function reach!(graph::CallGraph, result::InferenceResult, parent::Union{Node,Nothing}, site::Int, guard::Int, is_certain::Bool)
    node = get(graph.nodes, result, nothing)
    if node === nothing
        own = is_own(graph, result.method.module)
        node = graph.nodes[result] = Node(result, own ? statements(result) : Statement[], parent, site, guard, is_certain)
        own && push!(graph.own, node)
    elseif guard < node.guard || (is_certain && !node.is_certain)
        guard < node.guard && ((node.parent, node.site, node.guard) = (parent, site, guard))
        node.is_certain |= is_certain
    else
        return nothing
    end
    if !isempty(node.statements) && get!(graph.contexts, result.method, node).guard > node.guard
        graph.contexts[result.method] = node
    end
    push!(graph.pending, node)
    return nothing
end

names_fault_type(all::Vector{Statement}) =
    any(statement -> statement.kind === :global && any(type -> nameof(type) === statement.name.name, FAULT_TYPES), all)

# Whether the handler that starts at `first` is a `finally`, or a `catch` that passes on what it does not know.
function passes_errors_on(all::Vector{Statement}, first::Int)
    for i in first:length(all)
        statement = all[i]
        statement.kind === :catch_end && return false
        callee = callee_of(statement)
        (callee === rethrow || callee === Core._rethrow) && return true
    end
    return false
end

# The guard that a method's own handlers put around one of its statements.
function guard_at(all::Vector{Statement}, index::Int)
    handler = all[index].handler
    handler == 0 && return UNGUARDED
    names_fault_type(all) && return EXPECTED
    while handler != 0 && passes_errors_on(all, handler)
        handler = all[handler].handler
    end
    return handler == 0 ? UNGUARDED : all[index].type === Union{} ? PROVOKED : CAUGHT
end

function signature_of(arguments::Vector{Any})
    types = Any[known isa Core.TypeofVararg ? known : widenconst(known) for known in arguments]
    return any(type -> type === Union{}, types) ? Union{} : Tuple{types...}
end

# The function that a call is about, through keywords and splatting; `nothing` if it is not known.
function subject_of(statement::Statement)
    callee, arguments = callee_of(statement), statement.arguments
    callee === Core._apply_iterate && length(arguments) >= 3 && return constant_in(arguments[3])
    return callee === Core.kwcall && length(arguments) >= 3 ? constant_in(arguments[3]) : callee
end

function is_own_function(graph::CallGraph, @nospecialize(f))
    type = Base.unwrap_unionall(f isa Type ? f : typeof(f))
    return type isa DataType && is_own(graph, type.name.module)
end

# Inference gives up on a call that too many methods match. Those of the program are each worth a look.
function follow_dynamic_call!(graph::CallGraph, node::Node, index::Int, guard::Int)
    statement = node.statements[index]
    subject, is_splat = subject_of(statement), callee_of(statement) === Core._apply_iterate
    if subject === nothing
        count = is_splat ? 0 : length(statement.arguments) - 1
        graph.blind_guards[count] = max(guard, get(graph.blind_guards, count, UNGUARDED))
    elseif is_own_function(graph, subject)
        signature = is_splat ? Tuple{Core.Typeof(subject),Vararg{Any}} : signature_of(statement.arguments)
        signature === Union{} && return nothing
        for method in Base.methods_matching(signature)
            is_own(graph, method.module) || continue
            foreach(result -> reach!(graph, result, node, index, guard, false), infer(graph.interpreter, method, signature))
        end
    end
    return nothing
end

function follow_calls!(graph::CallGraph)
    while !isempty(graph.pending)
        node = popfirst!(graph.pending)
        if isempty(node.statements)
            foreach(callee -> reach!(graph, callee, node, 0, node.guard, false), callees(node.result))
        end
        for (index, statement) in enumerate(node.statements)
            statement.dispatch === nothing && continue
            guard = max(node.guard, guard_at(node.statements, index))
            is_certain = node.is_certain && statement.dispatch === :static && length(statement.callees) == 1 &&
                         !any(known -> known isa Union, statement.arguments)
            foreach(callee -> reach!(graph, callee, node, index, guard, is_certain), statement.callees)
            if statement.dispatch === :dynamic && isempty(statement.callees)
                follow_dynamic_call!(graph, node, index, guard)
            elseif callee_of(statement) === Core._new && widenconst(statement.type) <: Function
                push!(graph.closures, node => index)
            end
        end
    end
end

is_anonymous(method::Method) = startswith(String(method.name), '#') && !is_keyword_body(method) && !is_top_level(method)

# A method that no inferred call reaches may be the unknown function that some `try` calls.
function blind_guard(graph::CallGraph, method::Method)
    guard = get(graph.blind_guards, method.nargs - 1, UNGUARDED)
    return guard != UNGUARDED && is_anonymous(method) ? EXPECTED : guard
end

# Closures that go to tasks or into containers are called where inference cannot see.
function follow_closures!(graph::CallGraph)
    while !isempty(graph.closures)
        node, index = popfirst!(graph.closures)
        type = widenconst(node.statements[index].type)
        type === Union{} && continue
        for method in Base.methods_matching(Tuple{type,Vararg{Any}})
            is_own(graph, method.module) && !haskey(graph.contexts, method) || continue
            guard = max(node.guard, guard_at(node.statements, index), blind_guard(graph, method))
            for result in infer(graph.interpreter, method, Tuple{type,Vararg{Any}})
                reach!(graph, result, node, index, guard, false)
            end
            follow_calls!(graph)
        end
    end
end

# Takes each method of the program for its declared signature. One that has nodes already may also be called with other
# types, and so run other statements.
function reach_remaining_methods!(graph::CallGraph)
    follow_closures!(graph)
    methods = Method[method for method in Base.all_methods() if method.module in graph.program.modules]
    filter!(method -> !is_top_level(method) && !is_keyword_wrapper(method), methods)
    # Callers tend to follow their callees, and a closure is defined just before the method that makes it.
    for method in sort!(methods; by = method -> method.primary_world, rev = true)
        context = get(graph.contexts, method, nothing)
        context === nothing || context.guard > CAUGHT || any(statement -> statement.type === nothing, context.statements) ||
            continue
        for result in infer(graph.interpreter, method)
            if context === nothing
                reach!(graph, result, nothing, 0, blind_guard(graph, method), true)
                follow_calls!(graph)
                follow_closures!(graph)
            else
                guard = context.guard == PROVOKED && !is_anonymous(method) ? CAUGHT : context.guard
                push!(graph.declared, Node(result, statements(result), context.parent, context.site, guard, false))
            end
        end
    end
end

# Where a statement is, in the user's files if it has a place there.
function places_of(statement::Statement)
    places = own_lines(statement.lines)
    return isempty(places) ? statement.lines[end:end] : places
end

function add_links!(chain::Vector{Link}, result::InferenceResult, places::Vector{LineNumberNode})
    for (i, place) in enumerate(places)
        push!(chain, Link(i < length(places) ? "macro expansion" : result_text(result), place))
    end
    return chain
end

is_keyword_wrapper(method::Method) = is_keyword_sorter(method) || length(method.keyword_names) > 0

# Adds the calls that lead to `node`. Of a run of calls inside the library, only the outermost is shown.
function add_callers!(chain::Vector{Link}, node::Node)
    while (parent = node.parent) !== nothing
        method = parent.result.method
        if node.site != 0
            is_keyword_wrapper(method) && is_keyword_body(node.result.method) ||
                add_links!(chain, parent.result, places_of(parent.statements[node.site]))
        elseif parent.site != 0 || parent.parent === nothing
            push!(chain, Link(result_text(parent.result), method_place(method)))
        end
        node = parent
    end
    return chain
end
