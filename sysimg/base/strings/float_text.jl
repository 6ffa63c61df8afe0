# Floating-point numbers as text. The digits come from `src/runtime/natives/float_text.cpp`.

const MachineFloat = Union{Float16,Float32,Float64}

# Room for the text of any machine number. It never escapes, so compiled code keeps it on the stack.
mutable struct NumberText
    words::NTuple{6,UInt64}
    NumberText() = new()
end
pointer(text::NumberText) = Ptr{UInt8}(Core._address(text))

# Writes the shortest text that reads back as `x`, or six digits if `compact`, and returns its size.
store_float(p::Ptr{UInt8}, x::MachineFloat, compact::Bool) =
    ccall(:juliet_format_float, Int, (Ptr{UInt8}, Float64, Int, Bool), p, Float64(x), 8 * sizeof(x), compact)

function float_string(x::MachineFloat, compact::Bool)
    text = NumberText()
    return GC.@preserve text copy_bytes_to_string(pointer(text), store_float(pointer(text), x, compact))
end

string(x::MachineFloat) = float_string(x, false)

# The text of `x` as C's `printf` writes it for the conversion `e`, `f`, `g` or `a`. A negative `precision` asks for
# the fewest digits that read back as `x`.
function format_float(x::MachineFloat, conversion::Char, precision::Int)
    bytes = Vector{UInt8}(undef, max(precision, 0) + 330)
    size = ccall(:juliet_format_float_precision, Int, (Ptr{UInt8}, Int, Float64, UInt8, Int),
                 bytes, length(bytes), x, first_byte(conversion), precision)
    return String(resize!(bytes, size))
end

function tryparse_float(::Type{T}, s::DenseString) where {T<:MachineFloat}
    result = RefValue{Float64}(0.0)
    parsed = GC.@preserve s ccall(:juliet_parse_float, Bool, (Ptr{UInt8}, Int, Bool, Ref{Float64}),
                                  pointer(s), ncodeunits(s), T !== Float64, result)
    return parsed ? T(result[]) : nothing
end
