# The messages of exceptions.

export showerror

"`showerror(io, e[, backtrace])`: print the message of an exception; new exception types extend it."
showerror(io::IO, @nospecialize(e)) = show(io, e)

function showerror(io::IO, e, trace; backtrace::Bool = true)
    @nospecialize
    try
        showerror(io, e)
    finally
        backtrace && trace !== nothing && show_backtrace(io, trace)
    end
end

function showerror(io::IO, e::LoadError, trace; backtrace::Bool = true)
    e.error isa LoadError || print(io, "LoadError: ")
    showerror(io, e.error, trace; backtrace)
    print(io, "\nin expression starting at ", e.file, ':', e.line)
end

function showerror(io::IO, e::InitError, trace; backtrace::Bool = true)
    print(io, "InitError: ")
    showerror(io, e.error, trace; backtrace)
    print(io, "\nduring initialization of module ", e.mod)
end

showerror(io::IO, e::Union{LoadError,InitError}) = showerror(io, e, nothing)

showerror(io::IO, e::ErrorException) = print(io, e.msg)
showerror(io::IO, e::Union{ArgumentError,AssertionError,OverflowError,DimensionMismatch,MissingException,IOError,
                           InvalidStateException}) = print(io, nameof(typeof(e)), ": ", e.msg)
showerror(io::IO, ::DivideError) = print(io, "DivideError: integer division error")
showerror(io::IO, ::StackOverflowError) = print(io, "StackOverflowError:")
showerror(io::IO, ::InterruptException) = print(io, "InterruptException:")
showerror(io::IO, ::UndefRefError) = print(io, "UndefRefError: access to undefined reference")
showerror(io::IO, ::EOFError) = print(io, "EOFError: read end of file")
showerror(io::IO, e::KeyError) = print(io, "KeyError: key ", repr(e.key; context = io), " not found")
showerror(io::IO, e::UndefKeywordError) = print(io, "UndefKeywordError: keyword argument `", e.var, "` not assigned")
showerror(io::IO, e::CanonicalIndexError) = print(io, "CanonicalIndexError: ", e.func, " not defined for ", e.type)

function showerror(io::IO, e::SystemError)
    print(io, "SystemError", e.extrainfo === nothing ? "" : " (with $(e.extrainfo))", ": ", e.prefix, ": ",
          Libc.strerror(e.errnum))
end

function showerror(io::IO, e::DomainError)
    print(IOContext(io, :compact => e.val isa AbstractArray || is_compact(io), :limit => true), "DomainError with ",
          e.val)
    print(io, ":\n", e.msg)
    show_error_hints(io, e)
end

function showerror(io::IO, e::InexactError)
    repeats_type = e.args[1] isa Union{DataType,UnionAll} && nameof(e.args[1]) === e.func
    print(io, "InexactError: ")
    show_call(io, e.func, (repeats_type ? tail(e.args) : e.args)...)
    show_error_hints(io, e)
end

function show_index(io::IO, @nospecialize(index))
    index isa Slice ? show_index(io, index.indices) : index isa OneTo ? print(io, "1:", index.stop) :
    index isa Colon ? print(io, ':') : index isa LogicalIndex ? summary(io, index.mask) : show(io, index)
end

function showerror(io::IO, e::BoundsError)
    print(io, "BoundsError")
    if isdefined(e, :a)
        print(io, ": attempt to access ")
        summary(io, e.a)
    end
    if isdefined(e, :i)
        print(io, " at index [")
        for (k, index) in enumerate(e.i isa Union{Tuple,Array} ? e.i : (e.i,))
            k > 1 && print(io, ", ")
            show_index(io, index)
        end
        print(io, ']')
    end
    show_error_hints(io, e)
end

function showerror(io::IO, e::StringIndexError)
    s = e.string
    print(io, "StringIndexError: invalid index [", e.index, ']')
    1 <= e.index <= ncodeunits(s) || return
    before = thisind(s, e.index)
    nearby = filter(<=(ncodeunits(s)), [before, nextind(s, before)])
    print(io, ", valid nearby ", length(nearby) == 1 ? "index " :
          "indices ", join(("[$i]=>$(repr(s[i]))" for i in nearby), ", "))
end

function showerror(io::IO, e::TypeError)
    print(io, "TypeError: ")
    if e.expected === Bool
        print(io, "non-boolean (", typeof(e.got), ") used in boolean context")
    else
        if e.func === Symbol("keyword argument")
            print(io, "in keyword argument ", e.context)
        elseif e.context isa GlobalRef
            print(io, "in ", e.func, " of global binding `", e.context.mod, '.', e.context.name, '`')
        else
            print(io, "in ", e.func, e.context == "" ? "" : ", in $(e.context)")
        end
        # The runtime gives the bound of a type parameter as a `TypeVar`.
        print(io, ", expected ", e.expected, ", got ")
        e.got isa TypeofVararg ? print(io, e.got) : e.got isa Type ? print(io, "Type{", e.got, '}') :
                                                                     print(io, "a value of type ", typeof(e.got))
    end
    show_error_hints(io, e)
end

function showerror(io::IO, e::FieldError)
    type = e.type
    print(io, "FieldError: type ", type.name.wrapper, " has no field `", e.field, '`')
    if definite_fieldcount(type) > 0
        print(io, ", available fields: ", join(("`$name`" for name in fieldnames(type)), ", "))
    else
        print(io, "; ", type.name.wrapper, " has no fields at all.")
    end
    show_error_hints(io, e)
end

function showerror(io::IO, e::UndefVarError)
    print(io, "UndefVarError: `", e.var, "` not defined")
    scope = isdefined(e, :scope) ? e.scope : nothing
    if scope isa Module
        print(io, " in `", scope, '`')
        explain_undefined_global(io, scope, e.var)
    elseif scope === :static_parameter
        print(io, " in static parameter matching\nSuggestion: run Test.detect_unbound_args to detect method ",
              "arguments that do not fully constrain a type parameter.")
    elseif scope === :local
        print(io, " in local scope\nSuggestion: check for an assignment to a local variable that ",
              "shadows a global of the same name.")
    elseif scope !== nothing
        print(io, " in ", scope, " scope")
    end
    show_error_hints(io, e)
end

function explain_undefined_global(io::IO, scope::Module, name::Symbol)
    is_uncaught = get(io, :uncaught, false)::Bool
    exporters = Module[used for used in ccall(:juliet_module_usings, Any, (Any,), scope)::SimpleVector
                       if isexported(used, name) && invokelatest(isdefinedglobal, used, name)::Bool]
    if binding_owner(scope, name) === scope
        print(io, "\nSuggestion: add an appropriate import or assignment. This global was declared but not assigned.")
    elseif length(exporters) > 1
        print(io, "\nHint: It looks like two or more modules export different bindings with this name, resulting in ",
              "ambiguity. Try explicitly importing it from a particular module, or qualifying the name with the ",
              "module it should come from.")
        is_uncaught && print(io, "\nHint: it is exported by ", join(exporters, ", ", " and "), '.')
        return
    else
        print(io, "\nSuggestion: check for spelling errors or missing imports.")
    end
    is_uncaught && suggest_names(io, scope, name)
    return
end

# The fewest insertions, deletions, replacements and swaps of neighbours that turn `a` into `b` (Damerau, Levenshtein).
function edit_distance(a::AbstractString, b::AbstractString)
    x, y = collect(a), collect(b)
    older, previous = Int[], collect(0:length(y))
    for i in 1:length(x)
        current = fill(i, length(y) + 1)
        for j in 1:length(y)
            best = min(previous[j + 1] + 1, current[j] + 1, previous[j] + (x[i] != y[j]))
            i > 1 && j > 1 && x[i] == y[j - 1] && x[i - 1] == y[j] && (best = min(best, older[j - 1] + 1))
            current[j + 1] = best
        end
        older, previous = previous, current
    end
    return previous[end]
end

# The candidate that `word` is most likely a misspelling of, or `nothing`.
function nearest_spelling(word::String, candidates::Vector{String})
    best, best_distance = nothing, div(length(word) + 2, 4) + 1
    for candidate in candidates
        abs(ncodeunits(candidate) - ncodeunits(word)) < best_distance && candidate != word || continue
        distance = edit_distance(lowercase(word), lowercase(candidate))
        distance < best_distance && ((best, best_distance) = (candidate, distance))
    end
    return best
end

function suggest_names(io::IO, scope::Module, name::Symbol)
    for library in standard_libraries()
        isexported(library, name) &&
            return print(io, "\nHint: `", name, "` is in the standard library; try `using ", library, "`.")
    end
    visible = ccall(:juliet_module_names, Any, (Any, Bool, Bool, Bool), scope, true, true, true)::SimpleVector
    nearest = nearest_spelling(String(name),
                               String[String(other) for other in visible if isdefinedglobal(scope, other)])
    nearest === nothing || print(io, "\nHint: did you mean `", nearest, "`?")
    return
end

# The handlers that `Base.Experimental.register_error_hint` has added, as `exception type => handler`.
const ERROR_HINTS = Pair{Type,Any}[]

function show_error_hints(io::IO, e, details...)
    @nospecialize
    for (type, handler) in ERROR_HINTS
        e isa type && invokelatest(handler, io, e, details...)
    end
end

function show_exception_stack(io::IO, exceptions::ExceptionStack)
    @nospecialize
    for i in length(exceptions):-1:1
        i < length(exceptions) && printstyled(io, "\n\ncaused by: "; color = error_color())
        showerror(io, exceptions[i].exception, exceptions[i].backtrace)
    end
end

function show(io::IO, exceptions::ExceptionStack)
    print(io, length(exceptions), "-element ExceptionStack", isempty(exceptions) ? "" : ":\n")
    show_exception_stack(io, exceptions)
end
show(io::IO, ::PlainText, exceptions::ExceptionStack) = show(io, exceptions)

function display_error(io::IO, exceptions::ExceptionStack)
    printstyled(io, "ERROR: "; bold = true, color = error_color())
    show_exception_stack(IOContext(io, :limit => true, :uncaught => true), exceptions)
    println(io)
end
display_error(exceptions::ExceptionStack) = display_error(stderr, exceptions)
display_error(io::IO, @nospecialize(e), trace) =
    display_error(io, ExceptionStack(Any[(exception = e, backtrace = trace)]))
display_error(@nospecialize(e), trace = nothing) = display_error(stderr, e, trace)
