# Questions about types, their fields and their layout, and about the names of modules and functions.

export supertype, typeintersect, isabstracttype, isconcretetype, isprimitivetype, isstructtype, ismutabletype,
    ismutable, isimmutable, isbits, isbitstype, isdispatchtuple, fieldcount, fieldname, fieldnames, fieldtypes,
    fieldoffset, hasfield, hasproperty, propertynames, nameof, parentmodule, objectid, instances, >:
public issingletontype, datatype_alignment, datatype_haspadding, datatype_pointerfree, isbitsunion

using Core: _type_property, has_free_typevars

"`A >: B` says whether `B` is a subtype of `A`."
(>:)(@nospecialize(a), @nospecialize(b)) = b <: a

@assume_effects :foldable function unwrap_unionall(@nospecialize(type))
    while type isa UnionAll
        type = type.body
    end
    return type
end

# Wraps `body` in the `where` clauses of `model`.
@assume_effects :foldable function rewrap_unionall(@nospecialize(body), @nospecialize(model))
    model isa UnionAll || return body
    if body isa TypeofVararg
        isdefined(body, :T) || return body
        element = rewrap_unionall(body.T, model)
        return isdefined(body, :N) && !(body.N isa TypeVar) ? Vararg{element,body.N} : Vararg{element}
    end
    return UnionAll(model.var, rewrap_unionall(body, model.body))
end

isvarargtype(@nospecialize(type)) = type isa TypeofVararg
unwrapva(@nospecialize(type)) = type isa TypeofVararg ? (isdefined(type, :T) ? type.T : Any) : type

@assume_effects :foldable function isvatuple(@nospecialize(type))
    body = unwrap_unionall(type)
    return body isa DataType && !isempty(body.parameters) && isvarargtype(body.parameters[end])
end

isType(@nospecialize(type)) = type isa DataType && type.name === Type.body.name

uniontypes(@nospecialize(type)) = push_union_members!(Any[], type)
function push_union_members!(members::Vector{Any}, @nospecialize(type))
    type isa Union && return push_union_members!(push_union_members!(members, type.a), type.b)
    return type === Union{} ? members : push!(members, type)
end

unionlen(@nospecialize(type)) = type isa Union ? unionlen(type.a) + unionlen(type.b) : 1

@assume_effects :foldable function typename(@nospecialize(type))
    body = unwrap_unionall(type)
    body isa DataType && return body.name
    body isa Union || error("typename does not apply to this type")
    name = typename(body.a)
    name === typename(body.b) || error("typename does not apply to unions whose components have different typenames")
    return name
end

# The members of the union `a` that are not subtypes of `b`.
@assume_effects :foldable function typesplit(@nospecialize(a), @nospecialize(b))
    a <: b && return Union{}
    return a isa Union ? Union{typesplit(a.a, b),typesplit(a.b, b)} : a
end

"`supertype(T)` is the type that `T` was declared a subtype of."
supertype(T::DataType) = (@_meta foldable; getfield(T, :super))
supertype(T::UnionAll) = (@_meta foldable; UnionAll(T.var, supertype(T.body)))

"`typeintersect(A, B)` is a type that holds every value that is in both `A` and `B`."
typeintersect(@nospecialize(a), @nospecialize(b)) = Core._typeintersect(a, b)

"Whether a method with the signature `a` is preferred to one with `b` where both apply."
morespecific(@nospecialize(a::Type), @nospecialize(b::Type)) = ccall(:juliet_more_specific, Bool, (Any, Any), a, b)

"`isabstracttype(T)` says whether `T` was declared with `abstract type`."
@assume_effects :foldable function isabstracttype(@nospecialize(type))
    body = unwrap_unionall(type)
    return body isa DataType && body.name.is_abstract
end

"`isprimitivetype(T)` says whether `T` was declared with `primitive type`."
@assume_effects :foldable function isprimitivetype(@nospecialize(type))
    body = unwrap_unionall(type)
    return body isa DataType && body.name.is_primitive
end

"`ismutabletype(T)` says whether `T` was declared with `mutable struct`."
@assume_effects :foldable function ismutabletype(@nospecialize(type))
    body = unwrap_unionall(type)
    return body isa DataType && body.name.is_mutable
end

"`isstructtype(T)` says whether `T` was declared with `struct` or `mutable struct`."
@assume_effects :foldable function isstructtype(@nospecialize(type))
    body = unwrap_unionall(type)
    return body isa DataType && !body.name.is_abstract && !body.name.is_primitive
end

has_type_property(@nospecialize(type), property::Symbol) =
    (@inline; type isa Type && _type_property(type, property)::Bool)

"`isconcretetype(T)` says whether `T` can be the `typeof` a value."
isconcretetype(@nospecialize(type)) = has_type_property(type, :concrete)
"`isbitstype(T)` says whether `T` is immutable and holds no references."
isbitstype(@nospecialize(type)) = has_type_property(type, :isbits)
"`isdispatchtuple(T)` says whether the tuple type `T` can be the exact signature of a call."
isdispatchtuple(@nospecialize(type)) = has_type_property(type, :dispatch_tuple)
"`issingletontype(T)` says whether `T` has exactly one value."
issingletontype(@nospecialize(type)) = has_type_property(type, :singleton)
isbitsunion(@nospecialize(type)) = has_type_property(type, :isbits_union)
allocatedinline(@nospecialize(type)) = has_type_property(type, :stored_inline)
datatype_pointerfree(type::DataType) = _type_property(type, :pointer_free)::Bool
datatype_haspadding(type::DataType) = _type_property(type, :padding)::Bool
datatype_alignment(type::DataType) = _type_property(type, :alignment)::Int
aligned_sizeof(@nospecialize(type::Type)) = _type_property(type, :element_size)::Int
datatype_fieldtypes(type::DataType) = Core._fieldtypes(type)

"`isbits(x)` is `isbitstype(typeof(x))`."
isbits(@nospecialize(x)) = isbitstype(typeof(x))
"`ismutable(x)` says whether the type of `x` is mutable."
ismutable(@nospecialize(x)) = (@inline; ismutabletype(typeof(x)))
"`isimmutable(x)` is `!ismutable(x)`."
isimmutable(@nospecialize(x)) = !ismutable(x)

"`objectid(x)` is a hash of `x` that agrees with `===`."
objectid(@nospecialize(x)) = Core._objectid(x)

# The number of fields that all values of `type` have, or -1.
@assume_effects :foldable function definite_fieldcount(@nospecialize(type))
    body = unwrap_unionall(type)
    if body isa Union
        count = definite_fieldcount(body.a)
        return count === definite_fieldcount(body.b) ? count : -1
    end
    body isa DataType && !body.name.is_abstract || return -1
    if body.name === typename(NamedTuple)
        names, types = body.parameters[1], body.parameters[2]
        return names isa Tuple ? length(names) : definite_fieldcount(types)
    end
    return _type_property(body, :field_count)::Int
end

_counttuple(type::Type) = (count = definite_fieldcount(type); count < 0 ? nothing : count)
datatype_fieldcount(type::DataType) = _counttuple(type)

"`fieldcount(T)` is the number of fields of a value of type `T`."
@assume_effects :foldable function fieldcount(@nospecialize(type))
    type isa Type || throw(TypeError(:fieldcount, DataType, type))
    type === Union{} &&
        throw(ArgumentError("The empty type does not have a well-defined number of fields since it does not have instances."))
    count = definite_fieldcount(type)
    count < 0 && throw(ArgumentError("type does not have a definite number of fields"))
    return count
end

"`fieldname(T, i)` is the name of the `i`th field of `T`."
@assume_effects :foldable function fieldname(@nospecialize(type::Union{DataType,UnionAll}), i::Integer)
    body = unwrap_unionall(type)::DataType
    body.name.is_abstract && throw(ArgumentError("type does not have definite field names"))
    if body <: Tuple
        1 <= i <= fieldcount(body) || throw(BoundsError(body, i))
        return Int(i)
    end
    names = body.name === typename(NamedTuple) ? body.parameters[1] : body.name.names
    names isa TypeVar && throw(ArgumentError("type does not have definite field names"))
    i < 1 && throw_argument_error("Field numbers must be positive integers. ", i, " is invalid.")
    count = length(names)
    i > count && throw_argument_error("Cannot access field ", i, " since type ", body, " only has ", count,
                                      count == 1 ? " field." : " fields.")
    return names[Int(i)]::Symbol
end

"`fieldnames(T)` is a tuple of the names of the fields of `T`."
@assume_effects :foldable function fieldnames(@nospecialize(type::Union{DataType,UnionAll}))
    names = Any[]
    for i in 1:fieldcount(type)
        push!(names, fieldname(type, i))
    end
    return (names...,)
end
fieldnames(::Core.TypeofBottom) =
    throw(ArgumentError("The empty type does not have field names since it does not have instances."))

"`fieldtypes(T)` is a tuple of the declared types of the fields of `T`."
@assume_effects :foldable function fieldtypes(@nospecialize(type::Type))
    types = Any[]
    for i in 1:fieldcount(type)
        push!(types, fieldtype(type, i))
    end
    return (types...,)
end

"`fieldoffset(T, i)` is the offset in bytes of the `i`th field of `T`."
fieldoffset(type::DataType, i::Integer) = bitcast(UInt, Core._fieldoffset(type, Int(i)))

@assume_effects :foldable function fieldindex(@nospecialize(type::Type), name::Symbol, must_exist::Bool = true)
    body = unwrap_unionall(type)
    index = body isa DataType ? Core._fieldindex(body, name)::Int : 0
    index === 0 && must_exist && throw(FieldError(body, name))
    return index
end

"`hasfield(T, name)` says whether `T` has a field of that name."
hasfield(@nospecialize(type::Type), name::Symbol) = fieldindex(type, name, false) > 0

"`propertynames(x[, private])` lists the names that `x.name` accepts."
propertynames(x) = fieldnames(typeof(x))
propertynames(mod::Module) = names(mod)
propertynames(x, private::Bool) = propertynames(x)

"`hasproperty(x, name)` says whether `name` is among `propertynames(x)`."
hasproperty(x, name::Symbol) = name in propertynames(x)

"`nameof(x)` is the name of a type, function or module, as a symbol."
nameof(type::DataType) = type.name.name
nameof(type::UnionAll) = nameof(unwrap_unionall(type))::Symbol
nameof(f::Function) = typeof(f).name.singletonname
nameof(mod::Module) = (@_meta foldable; ccall(:juliet_module_name, Any, (Any,), mod)::Symbol)

"`parentmodule(x)` is the module in which a type, function, method or module was defined."
parentmodule(type::DataType) = type.name.module
parentmodule(type::UnionAll) = parentmodule(unwrap_unionall(type))
parentmodule(f::Function) = parentmodule(typeof(f))
parentmodule(method::Method) = method.module
parentmodule(mod::Module) =
    (@_meta foldable; mod === Base ? Main : ccall(:juliet_module_parent, Any, (Any,), mod)::Module)

"`instances(T)` lists all values of an enumerated type."
function instances end

==(a::Type, b::Type) = (@nospecialize; @_meta foldable; a <: b && b <: a)

Module(name::Symbol = :anonymous, use_base::Bool = true, default_names::Bool = true) =
    ccall(:juliet_module_new, Any, (Any, Bool), name, use_base)::Module

@assume_effects :foldable tuple_type_head(@nospecialize(type::Type)) = fieldtype(type, 1)

@assume_effects :foldable function tuple_type_tail(@nospecialize(type::Type))
    type isa UnionAll && return UnionAll(type.var, tuple_type_tail(type.body))
    type isa Union && return Union{tuple_type_tail(type.a),tuple_type_tail(type.b)}
    length(type.parameters) === 1 && isvatuple(type) && return Tuple{Vararg{unwrapva(type.parameters[1])}}
    return Tuple{argtail(type.parameters...)...}
end

@assume_effects :foldable tuple_type_cons(@nospecialize(head::Type), @nospecialize(rest::Type)) =
    rest === Union{} ? Union{} : Tuple{head,rest.parameters...}

function to_tuple_type(@nospecialize(types))
    type = types isa Union{Tuple,AbstractArray,SimpleVector} ? Tuple{types...} : types
    type isa Type && type <: Tuple || error("expected tuple type")
    return type
end

function signature_type(@nospecialize(f), @nospecialize(types))
    arguments = to_tuple_type(types)
    return rewrap_unionall(Tuple{Typeof(f),unwrap_unionall(arguments).parameters...}, arguments)
end
