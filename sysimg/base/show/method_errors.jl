# The message of a `MethodError`: what was called, why nothing applied, and the methods that came closest.

const MAX_CANDIDATES = 3

# The call that failed, with any keyword arguments taken apart from the others.
struct FailedCall
    f::Any
    types::Vector{Any}
    keywords::Vector{Pair{Symbol,Any}}  # names and types
end

function FailedCall(e::MethodError)
    # `invoke` gives the types of the arguments in place of their values.
    e.args isa Type && return FailedCall(e.f, Any[unwrap_unionall(e.args).parameters...], Pair{Symbol,Any}[])
    f, arguments, keywords = e.f, Any[e.args...], Pair{Symbol,Any}[]
    if f === Core.kwcall && length(arguments) >= 2
        for (name, value) in pairs(popfirst!(arguments))
            push!(keywords, Pair{Symbol,Any}(name, typeof(value)))
        end
        f = popfirst!(arguments)
    end
    return FailedCall(f, Any[Typeof(argument) for argument in arguments], keywords)
end

call_signature(call::FailedCall) = Tuple{Typeof(call.f),call.types...}

function show_failed_call(io::IO, call::FailedCall)
    show_callee(io, Typeof(call.f))
    print(io, '(', join(("::$type" for type in call.types), ", "))
    isempty(call.keywords) || print(io, "; ", join(("$name::$type" for (name, type) in call.keywords), ", "))
    print(io, ')')
end

function showerror(io::IO, e::MethodError)
    @nospecialize
    call = FailedCall(e)
    f, signature = call.f, call_signature(call)
    covering = Method[method for method in methods_matching(signature) if signature <: method.sig]
    chosen = ccall(:juliet_which, Any, (Any,), signature)
    print(io, "MethodError: ")
    chosen === nothing && length(covering) > 1 && return show_ambiguity(io, call, covering)
    candidates = f isa Type ? related_constructors(f) : methods_of(f)
    if f === convert && length(call.types) == 2 && isType(call.types[1])
        show_failed_conversion(io, call.types[2], call.types[1].parameters[1])
    elseif !(f isa Callable) && isempty(candidates)
        print(io, "objects of type ", typeof(f), " are not callable")
    elseif f isa Type && isempty(candidates)
        print(io, "no constructors have been defined for ", f)
    else
        print(io, e.args isa Type ? "no method matching invoke " : "no method matching ")
        show_failed_call(io, call)
    end
    explain_failure(io, e, call, chosen)
    show_error_hints(io, e, call.types, call.keywords)
    (f === getindex || f === setindex!) && !any(method -> fits_first_argument(method, call), candidates) ||
        show_candidates(io, call, candidates)
    return nothing
end

# Types that differ only in their parameters go on lines of their own, where they are easy to compare.
function show_failed_conversion(io::IO, from, to)
    @nospecialize
    gap = from isa DataType && to isa DataType && from.name === to.name ? "\n  " : ""
    print(io, "Cannot `convert` an object of type ", gap, from, " to an object of type ", gap, to)
end

# The constructors of `type`, and those of the same type with other parameters.
function related_constructors(@nospecialize(type))
    body = unwrap_unionall(type)
    body isa DataType || return methods_of(type)
    own = methods_of(type)
    return filter(methods_matching(Tuple{Type{<:body.name.wrapper},Vararg{Any}})) do method
        callee = unwrap_unionall(unwrap_unionall(method.sig).parameters[1])
        made = isType(callee) ? unwrap_unionall(callee.parameters[1]) : nothing
        made isa DataType ? made.name === body.name : method in own
    end
end

function explain_failure(io::IO, e::MethodError, call::FailedCall, chosen::Union{Method,Nothing})
    @nospecialize
    f, types = call.f, call.types
    f isa AbstractArray && print(io, "\nUse square brackets [] for indexing an Array.")
    if (f === (+) || f === (-)) && length(types) == 2 && any(T -> T <: Number, types) &&
        any(T -> T <: AbstractArray{<:Number}, types)
        print(io, "\nFor element-wise ", f === (+) ? "addition" : "subtraction", ", use broadcasting with dot syntax: ",
              types[1] <: Number ? "scalar .$f array" : "array .$f scalar")
    end
    if chosen !== nothing && !isempty(call.keywords)
        print(io, "\nThis method does not support all of the given keyword arguments (and may not support any).")
    elseif chosen !== nothing && e.world < get_world_counter()
        print(io, "\nThe applicable method may be too new: running in world age ", e.world, ", while current world is ",
              get_world_counter(), '.')
    elseif e.world == typemax(UInt)
        print(io, "\nThis error has been manually thrown, explicitly, so the method may exist but be intentionally ",
              "marked as unimplemented.")
    else
        subject, purpose = f isa Function ? ("function `$f`", "") :
            f isa Type ? ("type `$f`", " when trying to construct it") :
                           ("object of type `$(typeof(f))`", " when trying to treat it as a callable object")
        print(io, "\nThe ", subject, " exists, but no method is defined for this combination of argument types",
              purpose, '.')
    end
    f isa Number && print(io, "\nMaybe you forgot to use an operator such as *, ^, %, / etc. ?")
    f === (+) && !isempty(types) && all(T -> T <: AbstractString, types) &&
        print(io, "\nString concatenation is performed with *.")
    (f === min || f === max) && length(types) == 1 && types[1] <: AbstractArray &&
        print(io, "\nFinding the ", f, "imum of an iterable is performed with `", f, "imum`.")
    if (f === length || f === size) && length(types) == 1 && covering_method(Tuple{typeof(iterate),types[1]}) !== nothing
        IteratorSize(types[1]) isa HasLength && f === length &&
            print(io, "\nYou may need to implement the `length` method or define `IteratorSize` for this type to be ",
                  "`SizeUnknown`.")
        IteratorSize(types[1]) isa HasShape &&
            print(io, "\nYou may need to implement the `length` and `size` methods for `IteratorSize` `HasShape`.")
    end
    if f === setindex! && !isempty(types) && isType(types[1])
        T = types[1].parameters[1]
        print(io,
              "\nYou attempted to index the type $T, rather than an instance of the type. Make sure you create the ",
              "type using its constructor: d = $T([...]) rather than d = $T")
    end
    f === setindex! && !isempty(types) && types[1] <: Number &&
        print(io, "\nAre you trying to index into an array? For multi-dimensional arrays, separate the indices with ",
              "commas: a[1, 2] rather than a[1][2]")
    return
end

function show_ambiguity(io::IO, call::FailedCall, candidates::Vector{Method})
    @nospecialize
    show_failed_call(io, call)
    print(io, " is ambiguous.\n\nCandidates:")
    common = Any
    for method in candidates
        # A method that another one narrows has no part in the tie.
        any(other -> other.sig <: method.sig && !(method.sig <: other.sig), candidates) && continue
        print(io, "\n  ")
        show_signature(io, method, true)
        print(io, "\n    ")
        print_location(io, method.module, method.file, method.line)
        common = typeintersect(common, method.sig)
    end
    wheres, signature = open_unionall(io, common)
    signature isa DataType || return println(io)
    print(io, "\n\nPossible fix, define\n  ")
    show_failed_call(bind_variables(io, wheres),
                     FailedCall(call.f, Any[signature.parameters...][2:end], Pair{Symbol,Any}[]))
    show_wheres(io, wheres)
    println(io)
end

# For each parameter of `method`, whether the call has an argument that fits it, given those that fit before it.
function fitting_parameters(method::Method, call::FailedCall)
    parameters = unwrap_unionall(method.sig).parameters
    fits, declared, given = Bool[], Any[], Any[]
    for i in 1:(length(parameters) - 1)
        parameter = parameters[i + 1]
        arguments = parameter isa TypeofVararg ? call.types[i:end] : call.types[i:min(i, end)]
        expected = rewrap_unionall(Tuple{declared...,parameter}, method.sig)
        push!(fits, i <= length(call.types) + 1 && typeintersect(Tuple{given...,arguments...}, expected) !== Union{})
        fits[end] && (push!(declared, parameter); append!(given, arguments))
    end
    return fits
end

fits_first_argument(method::Method, call::FailedCall) = get(fitting_parameters(method, call), 1, false)

function unsupported_keywords(method::Method, call::FailedCall)
    any(name -> endswith(String(name), "..."), method.keyword_names) && return Symbol[]
    return Symbol[name for (name, _) in call.keywords if !(name in method.keyword_names)]
end

function show_candidate(io::IO, method::Method, call::FailedCall, fits::Vector{Bool})
    @nospecialize
    wheres, signature = open_unionall(io, method.sig)
    inner = bind_variables(io, wheres)
    show_callee(inner, signature.parameters[1])
    print(io, '(')
    for (i, fit) in enumerate(fits)
        i > 1 && print(io, ", ")
        text = sprint(show_parameter, "", signature.parameters[i + 1]; context = inner)
        fit ? print(io, text) : get(io, :color, false)::Bool ? printstyled(io, text; color = error_color()) :
                                                               print(io, "!Matched", text)
    end
    show_keyword_names(io, method)
    print(io, ')')
    show_wheres(io, wheres)
    unknown = unsupported_keywords(method, call)
    isempty(unknown) ||
        print(io, " got unsupported keyword argument", length(unknown) > 1 ? "s " :
              " ", join(("\"$name\"" for name in unknown), ", "))
    print(io, "\n   ")
    print_location(io, method.module, method.file, method.line)
end

function show_candidates(io::IO, call::FailedCall, candidates::Vector{Method})
    @nospecialize
    scored = Tuple{Int,Method,Vector{Bool}}[]
    for method in candidates
        unwrap_unionall(method.sig) isa DataType || continue
        fits = fitting_parameters(method, call)
        right = count(view(fits, 1:min(length(fits), length(call.types))))
        right > 0 || length(call.types) < 2 || length(candidates) <= MAX_CANDIDATES || continue
        # Methods of the program come before the library's when they are equally close.
        push!(scored, (4 * right + 2 * (length(fits) == length(call.types)) + (method.module !== Base), method, fits))
    end
    isempty(scored) && return
    print(io, "\n\nClosest candidates are:")
    for _ in 1:min(MAX_CANDIDATES, length(scored))
        _, method, fits = popat!(scored, argmax(Int[entry[1] for entry in scored]))
        print(io, "\n  ")
        show_candidate(io, method, call, fits)
    end
    println(io, isempty(scored) ? "" : "\n  ...")
end
