# The algorithms that sort `v[low:high]` by comparing. Those indices are in bounds. No loop relies on the ordering to
# stop
# it, so an inconsistent one gives some permutation of the input and nothing worse.

const SMALL_THRESHOLD = 20

function insertion_sort!(given::AbstractVector, low::Int, high::Int, order::Ordering)
    v = snapshot(given)
    for next in low+1:high
        x, hole = @inbounds(v[next]), next
        while hole > low
            before = @inbounds v[hole-1]
            lt(order, x, before) || break
            @inbounds v[hole] = before
            hole -= 1
        end
        @inbounds v[hole] = x
    end
    return given
end

function is_ordered(v::AbstractVector, low::Int, high::Int, order::Ordering)
    for i in low+1:high
        lt(order, @inbounds(v[i]), @inbounds(v[i-1])) && return false
    end
    return true
end

function is_strictly_descending(v::AbstractVector, low::Int, high::Int, order::Ordering)
    for i in low+1:high
        lt(order, @inbounds(v[i]), @inbounds(v[i-1])) || return false
    end
    return true
end

# `scratch` holds at least half of the elements.
function merge_sort!(v::AbstractVector, low::Int, high::Int, order::Ordering, scratch::Vector)
    high - low < SMALL_THRESHOLD && return insertion_sort!(v, low, high, order)
    middle = low + (high - low) >> 1
    merge_sort!(v, low, middle, order, scratch)
    merge_sort!(v, middle + 1, high, order, scratch)
    lt(order, v[middle+1], v[middle]) || return v
    count = middle - low + 1
    copyto!(scratch, 1, v, low, count)
    left, right, to = 1, middle + 1, low
    while left <= count && right <= high
        a, b = @inbounds(scratch[left]), @inbounds(v[right])
        takes_right = lt(order, b, a)::Bool
        @inbounds v[to] = ifelse(takes_right, b, a)
        left += !takes_right
        right += takes_right
        to += 1
    end
    return copyto!(v, to, scratch, left, count - left + 1)
end

function median_of_three(v::AbstractVector, i::Int, j::Int, k::Int, order::Ordering)
    a, b, c = v[i], v[j], v[k]
    a_before_b = lt(order, a, b)::Bool
    a_before_b != lt(order, a, c)::Bool && return i
    return a_before_b == lt(order, b, c)::Bool ? j : k
end

# The index of a median of medians, whose sample grows with the length.
function choose_pivot(v::AbstractVector, low::Int, high::Int, order::Ordering)
    eighth = (high - low + 1) >> 3
    a, b, c = low, low + 4 * eighth, low + 7 * eighth
    if eighth >= 8
        a = choose_pivot(v, a, a + eighth - 1, order)::Int
        b = choose_pivot(v, b, b + eighth - 1, order)::Int
        c = choose_pivot(v, c, c + eighth - 1, order)::Int
    end
    return median_of_three(v, a, b, c, order)
end

# Moves the elements that come before `pivot`, or with `or_equal` not after it, to the front, keeping the order on each
# side. Returns the index of the first of the others. Each element is stored on both sides, so that nothing branches.
@inline function stable_partition!(v::AbstractVector, low::Int, high::Int, order::Ordering, scratch::Vector, pivot,
                                   or_equal::Bool)
    front, back = low, 0
    for i in low:high
        x = @inbounds v[i]
        goes_first = or_equal ? !lt(order, pivot, x)::Bool : lt(order, x, pivot)::Bool
        @inbounds v[front] = x
        @inbounds scratch[back+1] = x
        front += goes_first
        back += !goes_first
    end
    copyto!(v, front, scratch, 1, back)
    return front
end

depth_limit(count::Int) = 2 * (64 - leading_zeros(count))

# A stable quicksort, in the manner of Bergdoll and Peters's driftsort. Only the indices in `wanted` are sure to get
# their
# final elements. After `depth` levels it changes to merge sort, which bounds the time by n log n.
function stable_quicksort!(v::AbstractVector, low::Int, high::Int, order::Ordering, scratch::Vector,
                           wanted::UnitRange{Int}, depth::Int)
    while low <= last(wanted) && first(wanted) <= high
        high - low < SMALL_THRESHOLD && return insertion_sort!(v, low, high, order)
        depth == 0 && return merge_sort!(v, low, high, order, scratch)
        depth -= 1
        pivot = v[choose_pivot(v, low, high, order)]
        boundary = stable_partition!(v, low, high, order, scratch, pivot, false)
        if boundary == low
            # The pivot is the least element, so those equal to it are finished once they are at the front.
            low = stable_partition!(v, low, high, order, scratch, pivot, true)
        else
            stable_quicksort!(v, low, boundary - 1, order, scratch, wanted, depth)
            low = boundary
        end
    end
    return v
end

@inline swap!(v::AbstractVector, i::Int, j::Int) = @inbounds (v[i], v[j]) = (v[j], v[i])

# Hoare's partition. Returns the final index of the pivot.
function partition_in_place!(v::AbstractVector, low::Int, high::Int, order::Ordering)
    swap!(v, low, choose_pivot(v, low, high, order))
    pivot, i, j = v[low], low + 1, high
    while true
        while i <= j && lt(order, @inbounds(v[i]), pivot)
            i += 1
        end
        while i <= j && lt(order, pivot, @inbounds(v[j]))
            j -= 1
        end
        i >= j && break
        swap!(v, i, j)
        i, j = i + 1, j - 1
    end
    swap!(v, low, j)
    return j
end

function quicksort!(v::AbstractVector, low::Int, high::Int, order::Ordering, wanted::UnitRange{Int}, depth::Int)
    while low <= last(wanted) && first(wanted) <= high
        high - low < SMALL_THRESHOLD && return insertion_sort!(v, low, high, order)
        depth == 0 && return merge_sort!(v, low, high, order, Vector{eltype(v)}(undef, high - low + 1))
        depth -= 1
        boundary = partition_in_place!(v, low, high, order)
        quicksort!(v, low, boundary - 1, order, wanted, depth)
        low = boundary + 1
    end
    return v
end
