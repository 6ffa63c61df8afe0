# Closures of `Main` and its modules, which another program cannot find by name.
#
# Where a closure's type is first met, only its declaration is written. Its methods refer to the type, so they follow
# the whole value. They hold lowered code as `ir/lowered.h` lays it out: a change there needs a new `FORMAT_VERSION`.

# A function with a hidden name, such as the body of a closure with keywords, counts as a closure.
function carries_code(name::TypeName)
    Base.moduleroot(name.module) === Main && name.wrapper <: Function && startswith(String(name.name), '#') ||
        return false
    return invokelatest(isdefinedglobal, name.module, name.name) || startswith(String(name.singletonname), '#')
end

function methods_of(name::TypeName)
    signatures = (Tuple{name.wrapper,Vararg{Any}}, Tuple{typeof(Core.kwcall),Any,name.wrapper,Vararg{Any}})
    found = Method[method for signature in signatures for method in ccall(:juliet_methods, Any, (Any,), signature)]
    is_own(@nospecialize(type)) = (body = Base.unwrap_unionall(type); body isa DataType && body.name === name)
    return filter(method -> any(is_own, Base.unwrap_unionall(method.sig).parameters), found)
end

# Equal in two programs only if the closure, and those that it makes, have the same code in both.
function fingerprint(name::TypeName, seen::Vector{TypeName} = TypeName[])
    name in seen && return UInt(0)
    push!(seen, name)
    digest = hash(string(name.module, name.name, field_names(name)))
    for method in methods_of(name)
        digest = hash((string(method.sig), method.source.statements, method.source.operands), digest)
        for constant in method.source.constants
            type = Base.unwrap_unionall(constant isa Type ? constant : typeof(constant))
            digest = type isa DataType && carries_code(type.name) ? hash(fingerprint(type.name, seen), digest) :
                hash(constant isa Core.Binding ? string(constant.module, '.', constant.name) : repr(constant), digest)
        end
    end
    return digest
end

serialize(s::AbstractSerializer, binding::Core.Binding) =
    (serialize_type(s, Core.Binding); serialize(s, (binding.module, binding.name)))
function deserialize(s::AbstractSerializer, ::Type{Core.Binding})
    mod, name = deserialize(s)::Tuple{Module,Symbol}
    return ccall(:juliet_binding, Any, (Any, Any), mod, name)
end

const CODE_FIELDS = (:statements, :operands, :locations, :constants, :slotnames, :module, :name, :file, :unspecialized,
                     :line, :nargs, :flags)

serialize(s::AbstractSerializer, code::Core.CodeInfo) =
    (serialize_type(s, Core.CodeInfo); foreach(field -> serialize(s, getfield(code, field)), CODE_FIELDS))

function deserialize(s::AbstractSerializer, ::Type{Core.CodeInfo})
    code = ccall(:juliet_unset_struct, Any, (Any,), Core.CodeInfo)
    for field in CODE_FIELDS
        ccall(:juliet_initialize_field, Cvoid, (Any, Int, Any), code, Base.fieldindex(Core.CodeInfo, field),
              deserialize(s)::fieldtype(Core.CodeInfo, field))
    end
    return code
end

function write_closure_name(s::AbstractSerializer, name::TypeName)
    boxed = map(type -> type === Core.Box, Tuple(Core._fieldtypes(Base.unwrap_unionall(name.wrapper))))
    # Code that counts lines refers to counters of this process.
    counts_lines = Base.JLOptions().code_coverage != 0 || Base.JLOptions().malloc_log != 0
    has_code = s isa Serializer && s.closures !== nothing && !counts_lines
    has_code && push!(s.closures, name)
    serialize_parts(s, CLOSURE, (name.module, name.name, name.singletonname, field_names(name), boxed,
                                 fingerprint(name), has_code))
end

# Writing one closure's code may add others to the list.
function write_closure_code(s::Serializer)
    for name in s.closures
        serialize(s, Tuple((method.module, method.sig, method.keyword_names, method.source)
                           for method in methods_of(name)))
    end
end

# The types that were made for closures of other programs, by fingerprint.
const RESTORED = Base.Lockable(Dict{UInt,TypeName}())

function known_closure(mod::Module, name::Symbol, function_name::Symbol, digest::UInt)
    for candidate in (name, function_name)
        invokelatest(isdefinedglobal, mod, candidate) || continue
        value = invokelatest(getglobal, mod, candidate)
        found = value isa Type ? Base.typename(value) : typeof(value).name
        carries_code(found) && fingerprint(found) == digest && return found
    end
    return @lock RESTORED get(RESTORED[], digest, nothing)
end

function read_closure_name(s::AbstractSerializer)
    mod, name, function_name, fields, boxed, digest, has_code = deserialize(s)
    known = known_closure(mod, name, function_name, digest)
    known !== nothing || has_code ||
        error("the closure `", function_name, "` was written without its code, and this program does not have it")
    found = @something known Base.typename(
        Core._closure_type(mod, gensym(name), function_name, Core.svec(fields...), Core.svec(boxed...)))
    has_code && push!(s.closures, known === nothing ? (digest => found) : nothing)
    return found
end

function define_method(mod::Module, @nospecialize(signature), keywords::SimpleVector, code::Core.CodeInfo)
    variables = TypeVar[]
    while signature isa UnionAll
        push!(variables, signature.var)
        signature = signature.body
    end
    Core._define_method(mod, signature.parameters, Core.svec(variables...), code, nothing, keywords)
end

function read_closure_code(s::Serializer)
    for entry in s.closures
        definitions = deserialize(s)::Tuple
        entry === nothing || foreach(definition -> define_method(definition...), definitions)
    end
    isempty(s.closures) || @lock RESTORED foreach(entry -> entry === nothing || push!(RESTORED[], entry), s.closures)
end
