# Running LLVM IR that a program supplies. Each piece is compiled on first use, apart from its caller, behind an entry
# that takes the addresses of the result and of the arguments.

function llvm_type(@nospecialize(T))
    T === Nothing && return "void"
    T isa DataType && isbitstype(T) || throw_argument_error("llvmcall supports only plain data, which $T is not")
    T <: Ptr && return "ptr"
    T <: IEEEFloat && return T === Float16 ? "half" : T === Float32 ? "float" : "double"
    isprimitivetype(T) && return "i$(8 * sizeof(T))"
    fields = fieldtypes(T)
    T <: VecElement && return llvm_type(fields[1])
    isempty(fields) || !allequal(fields) || return T <: Tuple && fields[1] <: VecElement ?
        "<$(length(fields)) x $(llvm_type(fields[1]))>" : "[$(length(fields)) x $(llvm_type(fields[1]))]"
    return "{" * join(map(llvm_type, fields), ", ") * "}"
end

const LLVM_ENTRY = "juliet.llvmcall"

# The entry, which calls `callee`. An argument whose place in `constants` holds an integer is spelled out instead of read.
function llvm_entry_text(callee::String, result::String, types::Vector{String}, constants::Tuple)
    io = IOBuffer()
    println(io, "define void @$LLVM_ENTRY(ptr %result", join(", ptr %p$i" for i in eachindex(types)), ") {")
    foreach(i -> println(io, "%a$i = load $(types[i]), ptr %p$i, align 1"), eachindex(types))
    operands = ("$(types[i]) $(something(get(constants, i, nothing), "%a$i"))" for i in eachindex(types))
    println(io, result == "void" ? "" : "%r = ", "call $result @\"$callee\"(", join(operands, ", "), ")")
    result == "void" || println(io, "store $result %r, ptr %result, align 1")
    println(io, "ret void\n}")
    return String(take!(io))
end

# `ir` is a function's body if there is no `name`, and else a module that defines it. With no `ir`, it is an intrinsic.
function llvm_module_text(ir::String, name::String, @nospecialize(R), @nospecialize(Arguments), constants::Tuple)
    result, types = llvm_type(R), String[llvm_type(T) for T in fieldtypes(Arguments)]
    callee = isempty(name) ? "juliet.body" : name
    header = "$result @\"$callee\"($(join(types, ", ")))"
    definition = isempty(name) ? "define internal $header {\n$ir\n}" : isempty(ir) ? "declare $header" : ir
    return definition * "\n" * llvm_entry_text(callee, result, types, constants)
end

struct LlvmEntries
    epoch::Int  # addresses are of no use to another process
    addresses::Dict{Tuple{String,String,UInt},Ptr{Cvoid}}
end

const LLVM_ENTRIES = Ref{Union{LlvmEntries,Nothing}}(nothing)
const LLVM_ENTRIES_LOCK = ReentrantLock()

function llvm_entry(ir::String, name::String, ::Type{R}, ::Type{Arguments}, ::Val{constants}) where {R,Arguments,constants}
    @lock LLVM_ENTRIES_LOCK begin
        is_current(LLVM_ENTRIES[]) || (LLVM_ENTRIES[] = LlvmEntries(PROCESS_EPOCH[], Dict()))
        return get!((LLVM_ENTRIES[]::LlvmEntries).addresses, (ir, name, objectid(Tuple{R,Arguments,Val{constants}}))) do
            text = llvm_module_text(ir, name, R, Arguments, constants)
            ccall(:juliet_compile_user_ir, Ptr{Cvoid}, (Cstring, Cstring), text, LLVM_ENTRY)
        end
    end
end

@generated function call_llvm_entry(entry::Ptr{Cvoid}, ::Type{R}, arguments...) where {R}
    values = Any[:(RefValue(arguments[$i])) for i in eachindex(arguments)]
    return quote
        result = RefValue{R}()
        ccall(entry, Cvoid, (Ptr{Cvoid}, $(fill(Ptr{Cvoid}, length(arguments))...)), result, $(values...))
        return result[]
    end
end

"`Base.llvmcall(ir, R, Tuple{types...}, arguments...)` runs a function body in LLVM IR, or `(module_ir, function_name)`."
function llvmcall(code::Union{String,Tuple{String,String}}, ::Type{R}, ::Type{Arguments},
                  arguments::Vararg{Any,N}) where {R,Arguments<:Tuple,N}
    ir, name = code isa String ? (code, "") : code
    return call_llvm_entry(llvm_entry(ir, name, R, Arguments, Val(())), R, (arguments::Arguments)...)
end

Core.eval(Core.Intrinsics, Expr(:const, Expr(:(=), :llvmcall, llvmcall)))

# What `ccall(name, llvmcall, R, types, values...)` lowers to. Some operands of intrinsics must be constants, so
# `literals` repeats those values that are integer literals.
function llvm_intrinsic(name::Union{String,Symbol}, ::Type{R}, literals::Val, types::Tuple, values::Tuple) where {R}
    roots = map(cconvert, types, values)
    GC.@preserve roots begin
        arguments = map(unsafe_convert, types, roots)
        return call_llvm_entry(llvm_entry("", String(name), R, typeof(arguments), literals), R, arguments...)
    end
end
