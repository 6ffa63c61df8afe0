# Showing types. The variables of the enclosing `where` clauses travel in the stream, as `:unionall_env`.

# The aliases under which the standard types are shown. Those of any other module are the constants that it exports.
const STANDARD_ALIASES = (:Vector, :Matrix, :AbstractVector, :AbstractMatrix, :DenseVector, :DenseMatrix, :BitVector,
                          :BitMatrix, :ComplexF16, :ComplexF32, :ComplexF64, :Memory, :MemoryRef, :AtomicMemory,
                          :AtomicMemoryRef, :Fix1, :Fix2, :VecOrMat, :AbstractVecOrMat, :DenseVecOrMat, :ColumnSlices,
                          :RowSlices, :StridedVector, :StridedMatrix, :Condition)

is_bound(io::IO, variable::TypeVar) = Pair{Symbol,Any}(:unionall_env, variable) in io

function bind_variables(io::IO, variables::Vector{TypeVar})
    @nospecialize
    for variable in variables
        io = with_property(io, :unionall_env, variable)
    end
    return io
end

function has_typevar(@nospecialize(x), variable::TypeVar)
    x isa TypeVar && return x === variable
    x isa Union && return has_typevar(x.a, variable) || has_typevar(x.b, variable)
    x isa UnionAll && return x.var !== variable && (bounds_mention(x.var, variable) || has_typevar(x.body, variable))
    x isa TypeofVararg &&
        return (isdefined(x, :T) && has_typevar(x.T, variable)) || (isdefined(x, :N) && has_typevar(x.N, variable))
    x isa DataType && has_free_typevars(x) || return false
    for parameter in x.parameters
        has_typevar(parameter, variable) && return true
    end
    return false
end

bounds_mention(bounded::TypeVar, variable::TypeVar) =
    has_typevar(bounded.lb, variable) || has_typevar(bounded.ub, variable)

function where_variables(@nospecialize(type))
    variables = TypeVar[]
    while type isa UnionAll
        push!(variables, type.var)
        type = type.body
    end
    return variables
end

is_generated_name(name::Symbol) = startswith(String(name), '#')

# The variables and the body of `type`. A variable that has the name of an enclosing one gets a number.
function open_unionall(io::IO, type)
    @nospecialize
    taken, variables = Symbol[], TypeVar[]
    for (key, value) in ioproperties(io)
        key === :unionall_env && push!(taken, (value::TypeVar).name)
    end
    while type isa UnionAll
        variable, number = type.var, 0
        name = variable.name
        while name === :_ || name in taken
            name = Symbol(variable.name, number += 1)
        end
        number > 0 && (variable = TypeVar(name, variable.lb, variable.ub))
        type = number > 0 ? type{variable} : type.body
        push!(taken, name)
        push!(variables, variable)
    end
    return variables, type
end

# Whether `x` has the shape of `pattern`. If so, `values` holds what stands in the place of each of `variables`.
function match_alias!(values::Vector{Any}, variables::Vector{TypeVar}, pattern, x)
    @nospecialize
    if pattern isa TypeVar && (i = findfirst(variable -> variable === pattern, variables)) !== nothing
        isassigned(values, i) && return values[i] === x
        values[i] = x
        return pattern.ub === Any || x isa TypeVar ||
            (x isa Type && (has_free_typevars(x) || has_free_typevars(pattern.ub) || x <: pattern.ub))
    end
    pattern isa Union && x isa Union &&
        return match_alias!(values, variables, pattern.a, x.a) && match_alias!(values, variables, pattern.b, x.b)
    pattern isa DataType && x isa DataType || return pattern === x
    pattern.name === x.name && length(pattern.parameters) == length(x.parameters) || return false
    for i in 1:length(x.parameters)
        match_alias!(values, variables, pattern.parameters[i], x.parameters[i]) || return false
    end
    return true
end

struct TypeAlias
    owner::Module
    name::Symbol
    variables::Vector{TypeVar}
    values::Vector{Any}
end

# The one alias that names `body`, if there is one and it can express how `body` uses the variables `wheres`.
function find_alias(io::IO, body, wheres::Vector{TypeVar})
    @nospecialize
    get(io, :compact, true)::Bool || return nothing
    member = body
    while member isa Union
        member = unwrap_unionall(member.b)
    end
    member isa DataType && !(member.name === Tuple.name) && (body isa Union || !isempty(member.parameters)) ||
        return nothing
    home = member.name.module
    standard = home === Core || home === Base
    owner, found = standard ? Base : home, nothing
    for name in (standard ? STANDARD_ALIASES :
                 ccall(:juliet_module_names, Any, (Any, Bool, Bool, Bool), home, false, false, false))
        alias = latest_global(owner, name)
        alias isa Type && alias !== member.name.wrapper && (standard || isconst(owner, name)) || continue
        variables = where_variables(alias)
        values = Vector{Any}(undef, length(variables))
        match_alias!(values, variables, unwrap_unionall(alias), body) &&
            all(i -> isassigned(values, i), 1:length(values)) || continue
        found === nothing || return nothing
        found = TypeAlias(owner, name, variables, values)
    end
    found === nothing && return nothing
    for value in found.values
        value isa TypeVar && !(value in wheres) && !is_bound(io, value) && return nothing
        value isa TypeVar || !any(variable -> has_typevar(value, variable), wheres) || return nothing
    end
    return found
end

# Whether parameter `i` is the innermost of the variables `wheres`, and is the only use of it.
function is_sole_use(parameters::Vector{Any}, i::Int, wheres::Vector{TypeVar})
    !isempty(wheres) && parameters[i] === wheres[end] || return false
    return !any(j -> j != i && has_typevar(parameters[j], wheres[end]), 1:length(parameters))
end

# Prints `{...}`, leaving out trailing variables that say nothing and writing nameless ones as `<:Bound`. Both kinds
# are removed from `wheres`.
function show_parameters!(io::IO, parameters::Vector{Any}, declared::Vector{TypeVar}, wheres::Vector{TypeVar})
    @nospecialize
    io = with_property(bind_variables(io, wheres), :typeinfo, Any)
    count = length(parameters)
    while count > 0 && is_sole_use(parameters, count, wheres) && has_declared_bounds(parameters, declared, count)
        pop!(wheres)
        count -= 1
    end
    count == 0 && return
    inline = fill(false, count)
    for i in count:-1:1
        variable = parameters[i]
        inline[i] = is_sole_use(parameters, i, wheres) && is_generated_name(variable.name) &&
                    (variable.lb === Union{} || variable.ub === Any)
        inline[i] && pop!(wheres)
    end
    print(io, '{')
    for i in 1:count
        i > 1 && print(io, ", ")
        parameter = parameters[i]
        inline[i] && print(io, parameter.lb === Union{} ? "<:" : ">:")
        show(io, !inline[i] ? parameter : parameter.lb === Union{} ? parameter.ub : parameter.lb)
    end
    print(io, '}')
end

function has_declared_bounds(parameters::Vector{Any}, declared::Vector{TypeVar}, i::Int)
    variable, model = parameters[i]::TypeVar, declared[i]
    variable.lb === model.lb && variable.ub === model.ub && return true
    # The declared bound may mention earlier parameters, which have been filled in since.
    values = Vector{Any}(undef, length(declared))
    return variable.lb === model.lb && model.ub isa DataType && match_alias!(values, declared, model.ub, variable.ub) &&
           all(j -> !isassigned(values, j) || values[j] === parameters[j], 1:length(values))
end

function show_separated(io::IO, items, separator::String)
    @nospecialize
    for i in 1:length(items)
        i > 1 && print(io, separator)
        show(io, items[i])
    end
end

function show_tuple_type(io::IO, type::DataType)
    @nospecialize
    parameters = Any[type.parameters...]
    isempty(parameters) && return print(io, "Tuple{}")
    final, repeats = parameters[end], 1
    if final isa TypeofVararg && length(parameters) == 1 && isdefined(final, :N)
        print(io, "NTuple{")
        show_separated(io, Any[final.N, final.T], ", ")
        return print(io, '}')
    end
    while repeats < length(parameters) && parameters[end - repeats] === final
        repeats += 1
    end
    repeats <= 3 && (repeats = 0)
    print(io, repeats == length(parameters) ? "NTuple{$repeats, " : "Tuple{")
    show_separated(io, parameters[1:(repeats == length(parameters) ? 1 : end - repeats)], ", ")
    0 < repeats < length(parameters) && (print(io, ", Vararg{"); show(io, final); print(io, ", ", repeats, '}'))
    print(io, '}')
end

function show_named_tuple_type(io::IO, names::Tuple, types::DataType)
    @nospecialize
    print(io, "@NamedTuple{")
    for i in 1:length(names)
        i > 1 && print(io, ", ")
        print_name(io, names[i])
        types.parameters[i] === Any || (print(io, "::"); show(io, types.parameters[i]))
    end
    print(io, '}')
end

show_type_name(io::IO, name::TypeName) = print_global_name(io, name.module, name.name, active_module(io))

function show_datatype!(io::IO, type::DataType, wheres::Vector{TypeVar})
    @nospecialize
    parameters = type.parameters
    if type === Tuple
        print(io, "Tuple")
    elseif type.name === Tuple.name
        show_tuple_type(bind_variables(io, wheres), type)
    elseif type.name === typename(NamedTuple) && parameters[1] isa Tuple && parameters[2] isa DataType &&
           !isvatuple(parameters[2])
        show_named_tuple_type(bind_variables(io, wheres), parameters[1], parameters[2])
    elseif is_global_function_type(type)
        print(io, "typeof(")
        print_global_name(io, type.name.module, type.name.singletonname, active_module(io))
        print(io, ')')
    else
        show_type_name(io, type.name)
        isempty(parameters) || show_parameters!(io, Any[parameters...], where_variables(type.name.wrapper), wheres)
    end
end

function show(io::IO, type::Type)
    @nospecialize
    type === Union{} && return print(io, "Union{}")
    type isa UnionAll && is_wrapper_type(type) && return show_type_name(io, typename(type))
    wheres, body = type isa UnionAll ? open_unionall(io, type) : (TypeVar[], type)
    alias = find_alias(io, body, wheres)
    if alias !== nothing
        print_global_name(io, alias.owner, alias.name, active_module(io))
        show_parameters!(io, alias.values, alias.variables, wheres)
    elseif body isa DataType
        show_datatype!(io, body, wheres)
    elseif body isa Union
        print(io, "Union{")
        show_separated(bind_variables(io, wheres), uniontypes(body), ", ")
        print(io, '}')
    else
        show(bind_variables(io, wheres), body)
    end
    show_wheres(io, wheres)
end

function is_wrapper_type(@nospecialize(type))
    body = unwrap_unionall(type)
    return body isa DataType && body.name.wrapper === type
end

function show_wheres(io::IO, wheres::Vector{TypeVar})
    @nospecialize
    isempty(wheres) && return
    print(io, length(wheres) == 1 ? " where " : " where {")
    for (i, variable) in enumerate(wheres)
        i > 1 && print(io, ", ")
        show_with_bounds(io, variable)
        io = with_property(io, :unionall_env, variable)
    end
    length(wheres) == 1 || print(io, '}')
    return
end

function show_bound(io::IO, bound)
    @nospecialize
    text = repr(bound; context = io)
    print(io, bound isa UnionAll && !is_wrapper_type(bound) ? "($text)" : text)
end

function show_with_bounds(io::IO, variable::TypeVar)
    @nospecialize
    has_lower, has_upper = variable.lb !== Union{}, variable.ub !== Any
    has_lower && has_upper && (show_bound(io, variable.lb); print(io, "<:"))
    print_name(io, variable.name)
    has_upper ? (print(io, "<:"); show_bound(io, variable.ub)) : has_lower &&
        (print(io, ">:"); show_bound(io, variable.lb))
    return
end

show(io::IO, variable::TypeVar) =
    is_bound(io, variable) ? print_name(io, variable.name) : show_with_bounds(io, variable)
show(io::IO, name::TypeName) = (print(io, "typename("); show_type_name(io, name); print(io, ')'))

function show(io::IO, vararg::TypeofVararg)
    print(io, "Vararg")
    isdefined(vararg, :T) || return
    print(io, '{')
    show_separated(io, isdefined(vararg, :N) ? Any[vararg.T, vararg.N] : Any[vararg.T], ", ")
    print(io, '}')
end

function show(io::IO, ::PlainText, type::Type)
    @nospecialize
    show(io, type)
    !is_compact(io) && type isa DataType && is_global_function_type(type) &&
        return print(io, " (singleton type of function ", type.name.singletonname, ", subtype of ", supertype(type), ')')
    (is_compact(io) || is_wrapper_type(type) ||
     find_alias(io, unwrap_unionall(type), where_variables(type)) === nothing) && return
    print(io, " (alias for ")
    show(with_property(io, :compact, false), type)
    print(io, ')')
end
