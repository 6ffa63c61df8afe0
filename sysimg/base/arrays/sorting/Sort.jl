# Sorting, and searching in sorted vectors.

export sort, sort!, issorted, sortperm, sortperm!, partialsort, partialsort!, partialsortperm, partialsortperm!,
    sortslices, searchsorted, searchsortedfirst, searchsortedlast, insorted, InsertionSort, QuickSort, MergeSort,
    PartialQuickSort
public Sort

for name in (:sortperm!, :partialsort, :partialsort!, :partialsortperm, :partialsortperm!, :sortslices, :searchsorted,
             :searchsortedfirst, :searchsortedlast, :insorted)
    @eval function $name end
end

"The sorting algorithms, and the functions that use them."
baremodule Sort

using ..Base
using ..Base: @propagate_inbounds, Fix1, BitInteger, IEEEFloat, Contiguous, copymutable, snapshot, promote_op, tail
using ..Order
import ..Base: sort, sort!, issorted, sortperm, sortperm!, partialsort, partialsort!, partialsortperm, partialsortperm!,
    sortslices, searchsorted, searchsortedfirst, searchsortedlast, insorted

export sort, sort!, issorted, sortperm, sortperm!, partialsort, partialsort!, partialsortperm, partialsortperm!,
    searchsorted, searchsortedfirst, searchsortedlast, insorted, Algorithm, InsertionSort, QuickSort, MergeSort,
    PartialQuickSort, DEFAULT_STABLE, DEFAULT_UNSTABLE, SMALL_ALGORITHM, SMALL_THRESHOLD

Base.include_library_file(Sort, "comparison_sorts.jl")
Base.include_library_file(Sort, "radix_sort.jl")
Base.include_library_file(Sort, "interface.jl")
Base.include_library_file(Sort, "searching.jl")

end

using .Sort: InsertionSort, QuickSort, MergeSort, PartialQuickSort, Algorithm, DEFAULT_STABLE, DEFAULT_UNSTABLE
