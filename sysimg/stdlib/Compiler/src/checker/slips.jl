# Misspelt fields and keywords, where the types are too vague for inference to see that they fail.

# Properties that the library's named tuples and `getproperty` methods have, though none of its types has such a field.
const LIBRARY_PROPERTIES = (:L, :U, :UL, :P, :p, :Q, :R, :V, :S, :D, :T, :Z, :H, :q, :time, :bytes, :gctime, :old, :success)

function each_struct(@nospecialize(visit), mod::Module)
    for name in Base.unsorted_names(mod; all = true)
        isconst(mod, name) && isdefinedglobal(mod, name) || continue
        value = getglobal(mod, name)
        value isa Module && value !== mod && parentmodule(value) === mod && nameof(value) === name && each_struct(visit, value)
        body = value isa Type ? Base.unwrap_unionall(value) : nothing
        body isa DataType && body.name.module === mod && isdefined(body.name, :names) && visit(body.name.names)
    end
end

resembles(a::String, b::String) = startswith(a, b) || Base.edit_distance(a, b) <= (length(b) > 3 ? 2 : 1)

# Whether the program may have objects whose properties its text does not name.
function makes_up_properties(program::Program)
    haskey(program.definitions, :getproperty) && return true
    source = Expr(:block, program.sources...)
    names, splats_fields = names_in(source), Ref(false)
    walk(source) do part
        splats_fields[] |= isexpr(part, :tuple, 1) && isexpr(part.args[1], :parameters) &&
                           any(field -> isexpr(field, :...), part.args[1].args)
        true
    end
    return :Symbol in names && (:NamedTuple in names || splats_fields[])
end

# Whether nothing can have a property of this name, which the program has only after a dot and which looks like a slip.
function is_stray_field(program::Program, name::Symbol)
    (program.is_open || name in LIBRARY_PROPERTIES) && return false
    text, is_known, is_slip = String(name), Ref(false), Ref(false)
    for mod in program.modules
        each_struct(mod) do fields
            is_known[] |= name in fields
            is_slip[] |= any(field -> resembles(text, String(field)), fields)
        end
    end
    is_slip[] && !is_known[] && !makes_up_properties(program) || return false
    function visit(@nospecialize(ex))
        is_known[] |= ex === name || (ex isa String && occursin(text, ex))
        isexpr(ex, :., 2) && ex.args[2] isa QuoteNode || return true
        walk(visit, ex.args[1])
        return false
    end
    foreach(ex -> walk(visit, ex), program.sources)
    is_known[] && return false
    for mod in union(Base.loaded_modules_array(), Base.standard_libraries())
        isdefinedglobal(mod, name) && mod !== Base && Base.binding_owner(mod, name) === mod && return false
        each_struct(fields -> is_known[] |= name in fields, mod)
    end
    return !is_known[]
end

# A method of `Core.kwcall` that was written out declares none.
takes_any_keyword(method::Method) =
    length(method.keyword_names) == 0 || any(name -> endswith(String(name), "..."), method.keyword_names)

# Whether no method at all declares this keyword, and some method declares one much like it.
function is_stray_keyword(name::Symbol)
    text, is_slip = String(name), false
    for method in Base.all_methods(), declared in method.keyword_names
        declared === name && return false
        is_slip = is_slip || (sizeof(String(declared)) > 2 && resembles(text, String(declared)))
    end
    return is_slip
end

# These pass their keywords to a function that is not known, or take them as data.
const KEYWORD_CARRIERS = (invokelatest, invoke, Base.invoke_in_world, Base.CoreLogging.handle_message)

# A keyword of a call of `Core.kwcall` that none of the matching methods takes, or `nothing`.
function refused_keyword(arguments::Vector{Any})
    f, given, signature = constant_in(arguments[3]), keywords_given(arguments[2]), signature_of(arguments)
    f isa Union{Function,Type} && !isempty(given) && signature !== Union{} || return nothing
    methods = Base.methods_matching(signature)
    isempty(methods) && return nothing
    # The library's other methods with `keywords...` only pass them on.
    is_closed = f isa Function && Base.issingletontype(typeof(f)) && !any(carrier -> carrier === f, KEYWORD_CARRIERS) &&
                all(method -> is_library(method.module), methods)
    for name in given
        any(method -> name in method.keyword_names, methods) && continue
        (!any(takes_any_keyword, methods) || (is_closed && is_stray_keyword(name))) && return name
    end
    return nothing
end
