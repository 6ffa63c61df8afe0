# Symbols, modules, functions, and the names of globals as seen from a module.

const RESERVED_WORDS = (:baremodule, :begin, :break, :catch, :const, :continue, :do, :else, :elseif, :end, :export,
                        :finally, :for, :function, :global, :if, :import, :let, :local, :macro, :module, :quote,
                        :return, :struct, :try, :using, :while)

# Operators that are syntax and so cannot be names.
function is_syntactic_operator(name::Symbol)
    name in (:&&, :||, :.&&, :.||, :., :..., :->, :(::), :?, Symbol("'")) && return true
    return operator_precedence(name) == PRECEDENCE_ASSIGNMENT && !(name in (:~, :.~, :≔, :⩴, :≕))
end

is_plain_name(name::Symbol) =
    isidentifier(name) ? !(name in RESERVED_WORDS) : isoperator(name) && !is_syntactic_operator(name)

is_macro_name(name::Symbol) = startswith(String(name), '@') && is_plain_name(Symbol(SubString(String(name), 2)))

print_name(io::IO, name::Symbol) =
    is_plain_name(name) ? print(io, name) : print(io, "var\"", escape_raw_string(String(name)), '"')

needs_parentheses_when_quoted(name::Symbol) = name in (:(:), :(::), :(:=), :(=), :(==), :(===), :(=>))

function show(io::IO, name::Symbol)
    if needs_parentheses_when_quoted(name)
        print(io, ":(", name, ')')
    elseif isidentifier(name) || (isoperator(name) && name !== Symbol("'"))
        print(io, ':', name)
    else
        print(io, "Symbol(", repr(String(name)), ')')
    end
end

# Whether a module is named without a parent: `Main`, `Core`, `Base` or a package.
is_root_module(mod::Module) = mod === Base || parentmodule(mod) === mod || parentmodule(mod) === LIBRARY_PARENT

function show(io::IO, mod::Module)
    is_root_module(mod) || (show(io, parentmodule(mod)); print(io, '.'))
    print_name(io, nameof(mod))
end

binding_owner(mod::Module, name::Symbol) =
    ccall(:juliet_binding_owner, Any, (Any, Any), mod, name)::Union{Module,Nothing}

# The value of a global in the latest world, or `nothing`. Showing may run in an older world than the definition.
latest_global(mod::Module, name::Symbol) =
    invokelatest(isdefinedglobal, mod, name)::Bool ? invokelatest(getglobal, mod, name) : nothing

function isvisible(name::Symbol, owner::Module, from::Module)
    value = latest_global(from, name)
    return value !== nothing && value === latest_global(owner, name)
end

# Prints `name`, after its module unless it can be seen from the `:module` of `io`.
function print_global_name(io::IO, owner::Module, name::Symbol, from::Union{Module,Nothing})
    if !is_compact(io) && (from === nothing || !isvisible(name, owner, from))
        show(io, owner)
        print(io, '.')
        if isoperator(name)
            return needs_parentheses_when_quoted(name) ? print(io, ":(", name, ')') : print(io, ':', name)
        end
    end
    print_name(io, name)
end

active_module(io::IO) = get(io, :module, Main)::Union{Module,Nothing}

# Whether `T` is the type of a function that a global of the same name holds.
function is_global_function_type(T::DataType)
    name = T.name.singletonname
    return T <: Function && name !== T.name.name && typeof(latest_global(T.name.module, name)) === T
end

function is_standard_export(mod::Module, name::Symbol)
    root = mod
    while !is_root_module(root)
        root = parentmodule(root)
    end
    root === Main && return false
    exporter = root === Core && !isexported(Core, name) ? Base : root
    return isexported(exporter, name) && isvisible(name, mod, exporter)
end

function show(io::IO, f::Function)
    @nospecialize
    T = typeof(f)
    f isa Core.Builtin && !is_global_function_type(T) && return print(io, nameof(f))
    is_global_function_type(T) || return show_default(io, f)
    owner, name = T.name.module, T.name.singletonname
    is_standard_export(owner, name) && return print(io, name)
    print_global_name(io, owner, name, get(io, :module, nothing))
end

function print(io::IO, f::Function)
    @nospecialize
    name = typeof(f).name
    f isa Core.Builtin || name.singletonname !== name.name ? print(io, nameof(f)) : show(io, f)
    return nothing
end

function show(io::IO, ::PlainText, f::Function)
    @nospecialize
    is_compact(io) && return show(io, f)
    f isa Core.Builtin && return print(io, nameof(f), " (built-in function)")
    name, count = String(nameof(f)), length(methods_of(f))
    named = is_global_function_type(typeof(f)) || startswith(name, '#')
    print(io, named ? name : "(::$(typeof(f)))", startswith(name, '@') ? " (macro" : " (generic function", " with ",
          counted(count, "method", "methods"), ')')
end

counted(count::Integer, singular::String, plural::String) = string(count, ' ', count == 1 ? singular : plural)

function show_composed_part(io::IO, @nospecialize(f))
    enclosed = f isa Function && (f isa ComposedFunction{typeof(!)} || isoperator(nameof(f)))
    enclosed && print(io, '(')
    show(io, f)
    enclosed && print(io, ')')
end

function show(io::IO, f::ComposedFunction)
    if f.outer === !
        print(io, '!')
    else
        show_composed_part(io, f.outer)
        print(io, " ∘ ")
    end
    enclosed = f.inner isa ComposedFunction && f.inner.outer !== !
    enclosed ? print(io, '(', repr(f.inner; context = io), ')') : show_composed_part(io, f.inner)
end

show(io::IO, f::Splat) = (print(io, "splat("); show(io, f.f); print(io, ')'))
show(io::IO, ::Colon) = print(io, "Colon()")
print(io::IO, ::Colon) = print(io, "Colon()")
show(io::IO, ::PlainText, f::Union{ComposedFunction,Splat,Returns}) = show(io, f)
