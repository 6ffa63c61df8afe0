# `@simd`: turns a loop into a counted one, and allows its floating-point reductions to be reordered.

export @simd

baremodule SimdLoop

using ..Base
using ..Base: isexpr, safe_tail, tail

export @simd, simd_outer_range, simd_inner_length, simd_index

struct SimdError <: Exception
    msg::String
end

# The loop runs over `simd_index(r, outer, i)`, for each `outer` and for `i` from zero to below the inner length.
simd_outer_range(r) = 0
simd_inner_length(r, outer) = length(r)
@inline simd_index(r, outer, i) = @inbounds r[firstindex(r)+i]

simd_outer_range(region::CartesianIndices) = CartesianIndices(safe_tail(region.indices))
simd_inner_length(region::CartesianIndices, outer) = size(region, 1)
simd_index(::CartesianIndices{0}, outer, i) = CartesianIndex()
@inline simd_index(region::CartesianIndices, outer, i) =
    CartesianIndex((simd_index(region.indices[1], 0, i), outer.I...))

function check_no_jumps(@nospecialize(ex))
    ex isa Expr || return nothing
    if ex.head === :break || ex.head === :continue
        throw(SimdError("$(ex.head) is not allowed inside a @simd loop body"))
    elseif ex.head === :macrocall && ex.args[1] === Symbol("@goto")
        throw(SimdError("@goto is not allowed inside a @simd loop body"))
    end
    return foreach(check_no_jumps, ex.args)
end

function counted_loop(@nospecialize(loop), hints::Symbol...)
    isexpr(loop, :for) || throw(SimdError("for loop expected"))
    header, body = loop.args
    (isexpr(header, :(=)) && length(header.args) == 2) || throw(SimdError("range must use = or in"))
    header.args[1] isa Symbol || throw(SimdError("simd loop index must be a symbol"))
    check_no_jumps(body)
    return quote
        let r = $(esc(header.args[2]))
            for outer in simd_outer_range(r)
                local n = simd_inner_length(r, outer)
                local i = zero(n)
                while i < n
                    local $(esc(header.args[1])) = simd_index(r, outer, i)
                    $(esc(body))
                    i += oneunit(i)
                    $(Expr(:loopinfo, Symbol("julia.simdloop"), hints...))
                end
            end
        end
        nothing
    end
end

"""
`@simd [ivdep] for ... end` promises that the iterations may be reordered and, with `ivdep`, that none reads what
another writes.
"""
macro simd(loop)
    return counted_loop(loop)
end

macro simd(option, loop)
    option === :ivdep || throw(SimdError("Only ivdep is valid as the first argument to @simd"))
    return counted_loop(loop, Symbol("julia.ivdep"))
end

end

using .SimdLoop: @simd
