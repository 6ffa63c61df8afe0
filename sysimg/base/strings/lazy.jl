# Strings that are put together only when someone reads them.

export LazyString, @lazy_str

"`LazyString(parts...)`: the text of `string(parts...)`, computed on first use."
mutable struct LazyString <: AbstractString
    const parts::Tuple
    str::Union{String,Nothing}  # two threads may both fill it in, with equal strings
    LazyString(@nospecialize(parts...)) = new(parts, nothing)
end

"`lazy\"...\"`: a `LazyString`, written with the usual interpolation."
macro lazy_str(text)
    call, from = Expr(:call, LazyString), 1
    while (dollar = findnext('$', text, from)) !== nothing
        dollar > from && push!(call.args, String(unit_slice(text, from, dollar)))
        expression, from = Meta.parseatom(text, dollar + 1; filename = string(__source__.file))
        push!(call.args, esc(expression))
    end
    from <= ncodeunits(text) && push!(call.args, text[from:end])
    return call
end

function String(lazy::LazyString)
    known = lazy.str
    known === nothing || return known
    return lazy.str = print_to_string(lazy.parts...)::String
end

ncodeunits(lazy::LazyString) = ncodeunits(String(lazy))
codeunit(::LazyString) = UInt8
codeunit(lazy::LazyString, i::Int) = codeunit(String(lazy), i)
isvalid(lazy::LazyString, i::Int) = isvalid(String(lazy), i)
iterate(lazy::LazyString, i::Int = 1) = iterate(String(lazy), i)
