# Questions about the names in a module.

export names, fullname, isconst, @world
public isexported, ispublic, moduleroot

binding_flags(mod::Module, name::Symbol) = ccall(:juliet_binding_flags, Int, (Any, Any), mod, name)

"`isconst(mod, name)` says whether a global is constant; `isconst(T, field)` says whether a field cannot change."
isconst(mod::Module, name::Symbol) = binding_flags(mod, name) & 1 != 0
isconst(global_name::GlobalRef) = isconst(global_name.mod, global_name.name)
isconst(type::Type, field::Union{Symbol,Int}) = !ismutabletype(type) || field_flags(type, field) & 0x01 != 0
isfieldatomic(type::Type, field::Union{Symbol,Int}) = field_flags(type, field) & 0x02 != 0

@assume_effects :foldable function field_flags(type::Type, field::Union{Symbol,Int})
    index, name = field isa Symbol ? fieldindex(type, field, false) : field, typename(type)
    return isdefined(name, :field_flags) && 1 <= index <= sizeof(name.field_flags) ? codeunit(name.field_flags, index) :
        0x00
end

"`isexported(mod, name)` says whether `using` the module brings in `name`."
isexported(mod::Module, name::Symbol) = binding_flags(mod, name) & 2 != 0
"`ispublic(mod, name)` says whether `name` is exported or declared `public`."
ispublic(mod::Module, name::Symbol) = binding_flags(mod, name) & 6 != 0

"`names(mod; all = false, imported = false, usings = false)` lists the public names of a module, or more, sorted."
names(mod::Module; options...) = sort!(unsorted_names(mod; options...))
unsorted_names(mod::Module; all::Bool = false, imported::Bool = false, usings::Bool = false) =
    Symbol[ccall(:juliet_module_names, Any, (Any, Bool, Bool, Bool), mod, all, imported, usings)::SimpleVector...]

isbindingresolved(mod::Module, name::Symbol) = true
isdeprecated(mod::Module, name::Symbol) = false
isgensym(name::Symbol) = '#' in String(name)

function binding_module(mod::Module, name::Symbol)
    owner = ccall(:juliet_binding_owner, Any, (Any, Any), mod, name)
    return owner === nothing ? error("\"", name, "\" is not defined in module ", mod) : owner::Module
end
which(mod::Module, name::Symbol) = binding_module(mod, name)

"`moduleroot(mod)` is the outermost module around `mod`."
moduleroot(mod::Module) = is_root_module(mod) ? mod : moduleroot(parentmodule(mod))

"`fullname(mod)` is a tuple of the names of a module and those around it, outermost first."
fullname(mod::Module) = is_root_module(mod) ? (nameof(mod),) : (fullname(parentmodule(mod))..., nameof(mod))

"`@world(name, world)` is the value that a global had in an earlier world, or in the latest for `∞`."
macro world(name, world)
    mod, symbol = name isa Symbol ? (__module__, QuoteNode(name)) : (esc(name.args[1]), name.args[2])
    age = world === :∞ ? :(get_world_counter()) : :(UInt(first($(esc(world)))))
    return :(invoke_in_world($age, getglobal, $mod, $symbol))
end
