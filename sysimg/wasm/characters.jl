# What native code knows of characters and names, as tables that are made when a use of them is compiled.

# A property of all code points: `values[i]` holds from `starts[i]` up to the next start.
struct CodePointRuns
    starts::Vector{UInt32}
    values::Vector{Int32}
end

function CodePointRuns(function_name::String, is_mapping::Bool)
    pairs = ccall(:juliet_code_point_runs, Any, (Ptr{UInt8}, Bool), function_name, is_mapping)::String
    runs = CodePointRuns(UInt32[], Int32[])
    GC.@preserve pairs for i in 1:2:(sizeof(pairs) >> 2)
        push!(runs.starts, unsafe_load(Ptr{UInt32}(pointer(pairs)), i))
        push!(runs.values, unsafe_load(Ptr{Int32}(pointer(pairs)), i + 1))
    end
    return runs
end

getindex(runs::CodePointRuns, code::Integer) = runs.values[searchsortedlast(runs.starts, code)]

@generated category_runs() = CodePointRuns("utf8proc_category", false)
@generated width_runs() = CodePointRuns("utf8proc_charwidth", false)
@generated is_upper_runs() = CodePointRuns("utf8proc_isupper", false)
@generated is_lower_runs() = CodePointRuns("utf8proc_islower", false)
@generated lower_runs() = CodePointRuns("utf8proc_tolower", true)
@generated upper_runs() = CodePointRuns("utf8proc_toupper", true)
@generated title_runs() = CodePointRuns("utf8proc_totitle", true)

category_code(code::Integer) = code > 0x10ffff ? CATEGORY_TOO_HIGH : Int(category_runs()[code])
textwidth(c::AbstractChar) = isascii(c) ? Int(' ' <= c <= '~') : has_code_point(c) ? Int(width_runs()[codepoint(c)]) : 1
isuppercase(c::AbstractChar) = isascii(c) ? is_ascii_upper(c) : has_code_point(c) && is_upper_runs()[codepoint(c)] != 0
islowercase(c::AbstractChar) = isascii(c) ? is_ascii_lower(c) : has_code_point(c) && is_lower_runs()[codepoint(c)] != 0
shifted(c::T, runs::CodePointRuns) where {T<:AbstractChar} = T(codepoint(c) + runs[codepoint(c)] % UInt32)
lowercase(c::T) where {T<:AbstractChar} = shifted(c, lower_runs())
uppercase(c::T) where {T<:AbstractChar} = shifted(c, upper_runs())
titlecase(c::T) where {T<:AbstractChar} = shifted(c, title_runs())

const CATEGORY_MN, CATEGORY_ME = 6, 8

# Marks and joiners continue a character. The rules for Hangul syllables and emoji sequences are left out, which
# `titlecase` cannot notice.
function starts_character!(::Ref{Int32}, before::AbstractChar, after::AbstractChar)
    return iscntrl(before) || !(CATEGORY_MN <= category_code(after) <= CATEGORY_ME || after == '\u200d')
end

@generated name_start_runs() = CodePointRuns("juliet_is_identifier_start", false)
@generated name_part_runs() = CodePointRuns("juliet_is_identifier_part", false)

is_id_start_char(c::AbstractChar) = isvalid(c) && name_start_runs()[codepoint(c)] != 0
is_id_char(c::AbstractChar) = isvalid(c) && name_part_runs()[codepoint(c)] != 0

# The operators, each on a line that ends in a space and a letter for its precedence. Dots before and suffixes behind
# are left out.
@generated function operator_table()
    signs = collect("!\$%&'*+-./:<=>?\\^|~")
    names = String[string(c) for c in '\u00a1':'\u2bff']
    for a in signs, b in ("", signs...), c in ("", "=", ">", ".", "-", ">=", "->")
        push!(names, string(a, b, c))
    end
    table = IOBuffer()
    for name in unique(names)
        invoke_in_world(HOST_WORLD, isoperator, name) || continue
        print(table, '\n', name, ' ', '@' + invoke_in_world(HOST_WORLD, operator_precedence, Symbol(name)))
    end
    return takestring!(table)
end

function find_operator(name::String)
    found = findfirst(string('\n', name, ' '), operator_table())
    return found === nothing && startswith(name, '.') ? findfirst(string('\n', name[2:end], ' '), operator_table()) : found
end

isoperator(name::Symbol) = find_operator(String(name)) !== nothing

function operator_precedence(name::Symbol)
    found = find_operator(name in (:in, :isa) ? "<" : String(name))
    return found === nothing ? 0 : operator_table()[last(found)+1] - '@'
end
