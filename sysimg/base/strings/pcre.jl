# The calls into PCRE2. The library is loaded by the first of them that runs.

baremodule PCRE

using ..Base

const ANCHORED, NO_UTF_CHECK, ENDANCHORED = 0x80000000, 0x40000000, 0x20000000
const ALT_BSUX, CASELESS, DOLLAR_ENDONLY, DOTALL = 0x00000002, 0x00000008, 0x00000010, 0x00000020
const DUPNAMES, EXTENDED, FIRSTLINE, MULTILINE = 0x00000040, 0x00000080, 0x00000100, 0x00000400
const NO_AUTO_CAPTURE, UCP, UNGREEDY, UTF = 0x00002000, 0x00020000, 0x00040000, 0x00080000
const LITERAL, MATCH_INVALID_UTF = 0x02000000, 0x04000000
const NOTBOL, NOTEOL, NOTEMPTY, NOTEMPTY_ATSTART = 0x00000001, 0x00000002, 0x00000004, 0x00000008
const PARTIAL_SOFT, PARTIAL_HARD = 0x00000010, 0x00000020

const JIT_COMPLETE = 0x00000001
const INFO_CAPTURECOUNT, INFO_NAMECOUNT, INFO_NAMEENTRYSIZE, INFO_NAMETABLE = 4, 17, 18, 19
const ERROR_NOMATCH, ERROR_PARTIAL, ERROR_JIT_BADOPTION, ERROR_JIT_STACKLIMIT = map(Cint, (-1, -2, -45, -46))
const LARGE_STACK_BYTES = 1 << 28

function err_message(code::Integer)
    bytes = Vector{UInt8}(undef, 256)
    size = ccall((:pcre2_get_error_message_8, "libpcre2-8.so.0"), Cint, (Cint, Ptr{UInt8}, Csize_t), code, bytes, 256)
    return String(resize!(bytes, max(size, 0)))
end

function compile(pattern::String, options::UInt32)
    status, offset = Ref{Cint}(0), Ref{Csize_t}(0)
    code = ccall((:pcre2_compile_8, "libpcre2-8.so.0"), Ptr{Cvoid},
                 (Ptr{UInt8}, Csize_t, UInt32, Ref{Cint}, Ref{Csize_t}, Ptr{Cvoid}),
                 pattern, ncodeunits(pattern), options, status, offset, C_NULL)
    code == C_NULL && error("PCRE compilation error: $(err_message(status[])) at offset $(offset[])")
    # Where the JIT is not available, matching falls back to PCRE2's interpreter.
    ccall((:pcre2_jit_compile_8, "libpcre2-8.so.0"), Cint, (Ptr{Cvoid}, UInt32), code, JIT_COMPLETE)
    return code
end

free_code(code::Ptr{Cvoid}) = ccall((:pcre2_code_free_8, "libpcre2-8.so.0"), Cvoid, (Ptr{Cvoid},), code)

function info(code::Ptr{Cvoid}, what::Int, ::Type{T}) where {T}
    result = Ref{T}()
    ccall((:pcre2_pattern_info_8, "libpcre2-8.so.0"), Cint, (Ptr{Cvoid}, UInt32, Ptr{Cvoid}), code, what, result)
    return result[]
end

# The named groups, as `number => name`. An entry of the table is a big-endian 16-bit number, then the name.
function group_names(code::Ptr{Cvoid})
    entry, entry_size = info(code, INFO_NAMETABLE, Ptr{UInt8}), info(code, INFO_NAMEENTRYSIZE, UInt32)
    names = Pair{Int,String}[]
    for _ in 1:info(code, INFO_NAMECOUNT, UInt32)
        push!(names, 256 * unsafe_load(entry) + unsafe_load(entry, 2) => unsafe_string(entry + 2))
        entry += entry_size
    end
    return names
end

function create_match_data(code::Ptr{Cvoid})
    data = ccall((:pcre2_match_data_create_from_pattern_8, "libpcre2-8.so.0"), Ptr{Cvoid}, (Ptr{Cvoid}, Ptr{Cvoid}),
                 code, C_NULL)
    return data == C_NULL ? throw(OutOfMemoryError()) : data
end

free_match_data(data::Ptr{Cvoid}) = ccall((:pcre2_match_data_free_8, "libpcre2-8.so.0"), Cvoid, (Ptr{Cvoid},), data)

# Each group's start and end as byte offsets, the whole match first; -1 for a group that took no part.
offsets(data::Ptr{Cvoid}) = ccall((:pcre2_get_ovector_pointer_8, "libpcre2-8.so.0"), Ptr{Int}, (Ptr{Cvoid},), data)

# For packages that call PCRE2 themselves. A null context means the default limits.
const PCRE_LIB = "libpcre2-8.so.0"
get_local_match_context() = C_NULL
substring_length_bynumber(data::Ptr{Cvoid}, group::Integer) =
    unsafe_load(offsets(data), 2group + 2) - unsafe_load(offsets(data), 2group + 1)

match_once(code::Ptr{Cvoid}, subject::Base.DenseString, offset::Int, options::UInt32, data::Ptr{Cvoid},
           context::Ptr{Cvoid}) =
    ccall((:pcre2_match_8, "libpcre2-8.so.0"), Cint, (Ptr{Cvoid}, Ptr{UInt8}, Int, Int, UInt32, Ptr{Cvoid}, Ptr{Cvoid}),
          code, subject, ncodeunits(subject), offset, options, data, context)

@noinline function match_on_large_stack(code::Ptr{Cvoid}, subject::Base.DenseString, offset::Int, options::UInt32,
                                        data::Ptr{Cvoid})
    context = ccall((:pcre2_match_context_create_8, "libpcre2-8.so.0"), Ptr{Cvoid}, (Ptr{Cvoid},), C_NULL)
    stack = ccall((:pcre2_jit_stack_create_8, "libpcre2-8.so.0"), Ptr{Cvoid}, (Csize_t, Csize_t, Ptr{Cvoid}),
                  1 << 16, LARGE_STACK_BYTES, C_NULL)
    ccall((:pcre2_jit_stack_assign_8, "libpcre2-8.so.0"), Cvoid, (Ptr{Cvoid}, Ptr{Cvoid}, Ptr{Cvoid}),
          context, C_NULL, stack)
    status = match_once(code, subject, offset, options, data, context)
    ccall((:pcre2_jit_stack_free_8, "libpcre2-8.so.0"), Cvoid, (Ptr{Cvoid},), stack)
    ccall((:pcre2_match_context_free_8, "libpcre2-8.so.0"), Cvoid, (Ptr{Cvoid},), context)
    return status
end

# Whether `subject` matches at or after byte `offset`. If so, `data` holds where.
function exec(code::Ptr{Cvoid}, subject::Base.DenseString, offset::Int, options::UInt32, data::Ptr{Cvoid})
    # Calling the machine code directly skips checks that cost as much as a short match.
    status = options & ~NOTEMPTY_ATSTART != NO_UTF_CHECK ? ERROR_JIT_BADOPTION :
             ccall((:pcre2_jit_match_8, "libpcre2-8.so.0"), Cint,
                   (Ptr{Cvoid}, Ptr{UInt8}, Int, Int, UInt32, Ptr{Cvoid}, Ptr{Cvoid}),
                   code, subject, ncodeunits(subject), offset, options, data, C_NULL)
    status == ERROR_JIT_BADOPTION && (status = match_once(code, subject, offset, options, data, C_NULL))
    status == ERROR_JIT_STACKLIMIT && (status = match_on_large_stack(code, subject, offset, options, data))
    status < ERROR_PARTIAL && error("PCRE.exec error: $(err_message(status))")
    return status >= 0
end

end
