# The Julia half of `Core`: constructors for the runtime's types, the exceptions that it throws, and the few
# functions that lowered code calls before `Base` exists. Only builtins are available here, and order matters.

export Any, Type, DataType, Union, UnionAll, TypeVar, Vararg, Tuple, NTuple, NamedTuple, Symbol, Module, Nothing,
    nothing, Function, Number, Real, AbstractFloat, Integer, Signed, Unsigned, Bool, Int, Int8, Int16, Int32, Int64,
    Int128, UInt, UInt8, UInt16, UInt32, UInt64, UInt128, Float16, Float32, Float64, AbstractChar, Char,
    AbstractString, String, Ref, Ptr, Cvoid, AbstractArray, DenseArray, Array, GenericMemory, GenericMemoryRef, Memory,
    MemoryRef, AtomicMemory, AtomicMemoryRef, Expr, QuoteNode, LineNumberNode, GlobalRef, WeakRef, Task, Method, Pair,
    IO, UndefInitializer, undef, VecElement, Core, Main
export Exception, ErrorException, ArgumentError, AssertionError, BoundsError, ConcurrencyViolationError, DivideError,
    DomainError, FieldError, InexactError, InitError, InterruptException, LoadError, MethodError, OutOfMemoryError,
    OverflowError, ReadOnlyMemoryError, SegmentationFault, StackOverflowError, TypeError, UndefKeywordError,
    UndefRefError, UndefVarError
export <:, ===, applicable, fieldtype, getfield, getglobal, invoke, isa, isdefined, isdefinedglobal, modifyfield!,
    modifyglobal!, nfields, replacefield!, replaceglobal!, setfield!, setfieldonce!, setglobal!, setglobalonce!,
    swapfield!, swapglobal!, throw, tuple, typeassert, typeof

const getproperty = getfield
const setproperty! = setfield!

# Every method signature calls `Typeof`, so its own method has to name its type directly.
function Typeof end
(::typeof(Typeof))(x) = isa(x, Type) ? Type{x} : typeof(x)

function iterate end
function kwcall end

Expr(parts...) = _expr(parts...)
TypeVar(name::Symbol) = _typevar(name, Union{}, Any)
TypeVar(name::Symbol, upper) = _typevar(name, Union{}, upper)
TypeVar(name::Symbol, lower, upper) = _typevar(name, lower, upper)
UnionAll(variable::TypeVar, body) = _unionall(variable, body)

macro _new(parts...)
    return Expr(:escape, Expr(:new, parts...))
end

macro _splatnew(type, fields)
    return Expr(:escape, Expr(:splatnew, type, fields))
end

macro latestworld()
    return Expr(:latestworld)
end

macro _meta(parts...)
    return Expr(:escape, Expr(:meta, parts...))
end

convert(::Type{T}, x) where {T} = x::T
cconvert(::Type{T}, x) where {T} = x::T
unsafe_convert(::Type{T}, x) where {T} = x::T

has_free_typevars(type) = (@_meta nospecialize; _type_property(type, :free_typevars))
# How a closure holds a static parameter of the method around it.
struct StaticCapture{value} end

_typeof_captured_variable(x) = isa(x, Type) ? (has_free_typevars(x) ? typeof(x) : Type{x}) : typeof(x)

eval(mod::Module, expression) = (@_meta nospecialize; _eval(mod, expression))

# The `eval` and the `include` of a module. `Base` makes the second callable.
struct EvalInto <: Function
    m::Module
    EvalInto(m::Module) = new(m)
end
(into::EvalInto)(expression) = (@_meta nospecialize; _eval(into.m, expression))

struct IncludeInto <: Function
    m::Module
    IncludeInto(m::Module) = new(m)
end

# The finalizer of a `Memory` that owns bytes from `malloc`.
_free_memory(memory::GenericMemory) = ccall(:free, Nothing, (Ptr{Nothing},), memory.ptr)

const Cvoid = Nothing
const NTuple{N,T} = Tuple{Vararg{T,N}}
const AtomicMemory{T} = GenericMemory{:atomic,T,CPU}
const AtomicMemoryRef{T} = GenericMemoryRef{:atomic,T,CPU}

Nothing() = nothing
Tuple{}() = ()
Box() = @_new(Box)
Box(contents) = (@_meta nospecialize; @_new(Box, contents))
QuoteNode(value) = (@_meta nospecialize; @_new(QuoteNode, value))
LineNumberNode(line::Int) = @_new(LineNumberNode, line, nothing)
LineNumberNode(line::Int, file::Union{Symbol,Nothing}) = @_new(LineNumberNode, line, file)
GlobalRef(mod::Module, name::Symbol) = @_new(GlobalRef, mod, name)

NamedTuple() = @_new(NamedTuple{(),Tuple{}})
NamedTuple{names}(values::Tuple) where {names} = NamedTuple{names,typeof(values)}(values)
NamedTuple{names,T}(values::T) where {names,T<:Tuple} = @_splatnew(NamedTuple{names,T}, values)

abstract type IO end

struct Pair{A,B}
    first::A
    second::B
    Pair(first, second) = new{typeof(first),typeof(second)}(first, second)
end

struct UndefInitializer end
const undef = UndefInitializer()

struct VecElement{T}
    value::T
    VecElement{T}(value::T) where {T} = new{T}(value)
end
VecElement(value::T) where {T} = VecElement{T}(value)

GenericMemory{kind,T,space}(::UndefInitializer, count::Int) where {kind,T,space} =
    memorynew(GenericMemory{kind,T,space}, count)

# Exceptions. The runtime fills in these fields by position.

abstract type Exception end
abstract type WrappedException <: Exception end

struct DivideError <: Exception end
struct InterruptException <: Exception end
struct OutOfMemoryError <: Exception end
struct ReadOnlyMemoryError <: Exception end
struct SegmentationFault <: Exception end
struct StackOverflowError <: Exception end
struct UndefRefError <: Exception end

struct ErrorException <: Exception
    msg::AbstractString
end

struct ArgumentError <: Exception
    msg::AbstractString
end

struct AssertionError <: Exception
    msg::AbstractString
end
AssertionError() = AssertionError("")

struct ConcurrencyViolationError <: Exception
    msg::AbstractString
end

struct OverflowError <: Exception
    msg::AbstractString
end

struct BoundsError <: Exception
    a::Any
    i::Any
    BoundsError() = new()
    BoundsError(a) = (@_meta nospecialize; @_meta noinline; new(a))
    BoundsError(a, i) = (@_meta nospecialize; @_meta noinline; new(a, i))
end

struct DomainError <: Exception
    val::Any
    msg::AbstractString
    DomainError(val) = (@_meta nospecialize; @_meta noinline; new(val, ""))
    DomainError(val, msg) = (@_meta nospecialize; @_meta noinline; new(val, msg))
end

struct FieldError <: Exception
    type::DataType
    field::Symbol
end

struct InexactError <: Exception
    func::Symbol
    args::Any
    InexactError(func::Symbol, args...) = (@_meta nospecialize; @_meta noinline; new(func, args))
end

struct MethodError <: Exception
    f::Any
    args::Any
    world::UInt
    MethodError(f, args, world::UInt) = (@_meta nospecialize; new(f, args, world))
end
MethodError(f, args) = (@_meta nospecialize; MethodError(f, args, 0xffffffffffffffff))

struct TypeError <: Exception
    func::Symbol
    context::Union{AbstractString,GlobalRef,Symbol}
    expected::Type
    got::Any
    TypeError(func, context, expected::Type, got) = (@_meta nospecialize; new(func, context, expected, got))
end
TypeError(func, expected::Type, got) = (@_meta nospecialize; TypeError(func, "", expected, got))

struct UndefKeywordError <: Exception
    var::Symbol
end

struct UndefVarError <: Exception
    var::Symbol
    world::UInt
    scope::Any
    UndefVarError(var::Symbol) = new(var, ccall(:juliet_task_world, UInt, ()))
    UndefVarError(var::Symbol, scope) = (@_meta nospecialize; new(var, ccall(:juliet_task_world, UInt, ()), scope))
end

struct LoadError <: WrappedException
    file::AbstractString
    line::Int
    error::Any
end

struct InitError <: WrappedException
    mod::Symbol
    error::Any
end

# Macros need to take expressions apart before `Vector` has methods.
_argument_count(ex::Expr) = getfield(ex.args.size, 1)
_argument(ex::Expr, i::Int) = memoryrefget(memoryrefnew(ex.args.ref, i, true), :not_atomic, true)
_has_head(ex, head::Symbol) = (@_meta nospecialize; isa(ex, Expr) ? ex.head === head : false)

# Docstrings. Until `Base` installs a richer expander in `_doc_expander`, a docstring is only noted in a list,
# newest first, which costs next to nothing while the library loads.

mutable struct DocRecord
    const mod::Module
    const name::Symbol
    const text::Any
    const next::Union{DocRecord,Nothing}
end

const _doc_records = Box(nothing)

# The name that a definition introduces, or `nothing`.
function _documented_name(ex)
    @_meta nospecialize
    isa(ex, Symbol) && return ex
    isa(ex, QuoteNode) && return _documented_name(ex.value)
    isa(ex, GlobalRef) && return ex.name
    isa(ex, Expr) || return nothing
    head = ex.head
    count = _argument_count(ex)
    count === 0 && return nothing
    if head === :macro
        return _macro_name(_documented_name(_argument(ex, 1)))
    elseif head === :macrocall
        return _documented_name(_argument(ex, count === 2 ? 1 : count))
    elseif head === :struct || head === :module || head === :.
        return _documented_name(_argument(ex, 2))
    end
    return _documented_name(_argument(ex, 1))
end

function _macro_name(name)
    isa(name, Symbol) || return nothing
    text = ccall(:juliet_symbol_text, Ptr{UInt8}, (Any,), name)
    count = ccall(:strlen, Int, (Ptr{UInt8},), text)
    buffer = _string_new(Intrinsics.add_int(count, 1))
    start = _string_pointer(buffer)
    Intrinsics.pointerset(start, 0x40, 1, 1)
    ccall(:memcpy, Ptr{UInt8}, (Int, Ptr{UInt8}, Int), Intrinsics.add_int(Intrinsics.bitcast(Int, start), 1), text,
          count)
    return ccall(:juliet_symbol, Any, (Ptr{UInt8}, Int), _string_pointer(buffer), Intrinsics.add_int(count, 1))
end

# A docstring may stand before a bare name or signature, which is then not evaluated.
function _only_names(ex)
    @_meta nospecialize
    isa(ex, Expr) || return true
    ex.head === :macrocall && return _argument_count(ex) === 2
    return ex.head === :call || ex.head === :where || ex.head === :. || ex.head === :quote || ex.head === :tuple
end

function _note_docstring(source, mod, text, definition)
    @_meta nospecialize
    name = _documented_name(definition)
    if isa(name, Symbol)
        setfield!(_doc_records, :contents, DocRecord(mod, name, text, _doc_records.contents))
    end
    return _only_names(definition) ? nothing : Expr(:escape, definition)
end

const _doc_expander = Box(_note_docstring)

macro doc(arguments...)
    return _doc_expander.contents(__source__, __module__, arguments...)
end

# Marks the part of a macro's result that a docstring before the call belongs to.
macro __doc__(definition)
    return Expr(:escape, Expr(:block, Expr(:meta, :doc), definition))
end

# The parser names these macros in `Core`; `Base` gives them their methods.
macro cmd end
macro int128_str end
macro uint128_str end
macro big_str end
