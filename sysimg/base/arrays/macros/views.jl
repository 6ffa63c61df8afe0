# `@view` and `@views`. Both keep the indexing syntax and only wrap what is indexed, so `begin` and `end` work as usual.

export @view, @views

# Indexing this makes a view of `source`: always if `Always`, and otherwise only of a slice of an array.
struct Viewing{Always,A}
    source::A
end

@inline viewing(source, ::Val{Always}) where {Always} = Viewing{Always,_stable_typeof(source)}(source)
@inline viewing(wrapped::Viewing, always::Val) = viewing(wrapped.source, always)

@propagate_inbounds getindex(v::Viewing{true}, I...) = view(v.source, I...)
@propagate_inbounds getindex(v::Viewing{false}, I...; kw...) =
    isempty(kw) ? maybeview(v.source, I...) : getindex(v.source, I...; kw...)
@propagate_inbounds setindex!(v::Viewing, value, I...; kw...) = setindex!(v.source, value, I...; kw...)

for f in (:firstindex, :lastindex, :axes)
    @eval $f(v::Viewing) = $f(v.source)
    @eval $f(v::Viewing, d) = $f(v.source, d)
end

@propagate_inbounds function maybeview(source, I...)
    is_slice = source isa AbstractArray && !(I isa Tuple{Vararg{Union{Number,AbstractCartesianIndex}}})
    return is_slice ? view(source, I...) : source[I...]
end

@propagate_inbounds maybeview(v::Viewing, I...) = maybeview(v.source, I...)

# A macro rather than a call, so that an inner `@.` leaves it alone.
macro viewing(source, always)
    return :(viewing($(esc(source)), Val{$always}()))
end

function wrap_indexed(ref::Expr, always::Bool, line::LineNumberNode)
    wrapped = Expr(:macrocall, GlobalRef(Base, Symbol("@viewing")), line, ref.args[1], always)
    return Expr(:ref, wrapped, ref.args[2:end]...)
end

"`@view A[indices...]` is `view(A, indices...)`, in which `begin` and `end` may be used."
macro view(ex)
    isexpr(ex, :ref) ||
        throw(ArgumentError("Invalid use of @view macro: argument must be a reference expression A[...]."))
    return esc(Expr(:block, wrap_indexed(ex, true, __source__)))
end

function with_views(@nospecialize(ex), line::LineNumberNode)
    (ex isa Expr && ex.head !== :quote) || return ex
    rewritten = Expr(ex.head)
    for argument in ex.args
        push!(rewritten.args, with_views(argument, line))
    end
    return ex.head === :ref ? wrap_indexed(rewritten, false, line) : rewritten
end

"`@views ex` makes every slice of an array in `ex` a view instead of a copy."
macro views(ex)
    return esc(with_views(ex, __source__))
end
