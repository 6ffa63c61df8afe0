# What a session holds, loads and compiles.

export varinfo, apropos, peakflops, @time_imports, @trace_compile, @trace_dispatch, @activate

"""
`varinfo(mod = Main, pattern = r""; all, imported, recursive, sortby = :name, minsize = 0)` is a table of the public
globals of a module, with their sizes. It can also be sorted by `:size` or `:summary`.
"""
function varinfo(root::Module = Main, pattern::Regex = r""; all::Bool = false, imported::Bool = false,
                 recursive::Bool = false, sortby::Symbol = :name, minsize::Int = 0)
    sortby in (:name, :size, :summary) ||
        throw(ArgumentError("Unrecognized `sortby` value `:$sortby`. Possible options are `:name`, `:size`, and `:summary`"))
    entries = @NamedTuple{name::String, size::Int, summary::String, shown_size::String}[]
    modules = [root => ""]
    for (mod, prefix) in modules, name in names(mod; all, imported)  # `modules` grows meanwhile
        isdefined(mod, name) && !startswith(String(name), '#') || continue
        value = getglobal(mod, name)
        is_inner = value isa Module && value !== mod && parentmodule(value) === mod && nameof(value) === name
        recursive && is_inner && push!(modules, value => "$prefix$name.")
        occursin(pattern, String(name)) || continue
        is_standard = value === Base || value === Core || value === Main
        size = is_standard ? 0 : Base.summarysize(value)
        size >= minsize && push!(entries, (name = "$prefix$name", size, summary = summary(value),
                                           shown_size = is_standard ? "" : Base.format_bytes(size)))
    end
    sort!(entries; by = entry -> entry[sortby], rev = sortby === :size)
    rows = Vector{Any}[Any[each.name, each.shown_size, each.summary] for each in entries]
    return Markdown.MD(Markdown.Table(pushfirst!(rows, Any["name", "size", "summary"]), [:l, :r, :l]))
end

varinfo(pattern::Regex; options...) = varinfo(Main, pattern; options...)

"`apropos([io,] pattern)` lists the names whose documentation has a string, in either case, or a regular expression."
apropos(pattern::Union{AbstractString,Regex}) = apropos(stdout, pattern)
apropos(io::IO, text::AbstractString) = apropos(io, Regex("\\Q" * replace(text, "\\E" => "\\E\\\\E\\Q") * "\\E", "i"))

function apropos(io::IO, pattern::Regex)
    modules = unique!(Module[Base, Base.standard_libraries()..., root_modules()...])
    for mod in modules, name in names(mod; all = mod === Main)
        mod === Core || (mod === Main && name in (:Base, :Core)) ||
            !any(contains(pattern) ∘ Docs.formatdoc, Docs.docstrings(Docs.Binding(mod, name))) ||
            println(io, mod === Main ? "" : "$mod.", name)
    end
end

"`peakflops(n = 4096; eltype = Float64, ntrials = 3)` is the best rate of operations in multiplying `n`×`n` matrices."
function peakflops(n::Integer = 4096; eltype::Type = Float64, ntrials::Integer = 3, parallel::Bool = false)
    n > 0 && ntrials > 0 || throw(ArgumentError("the size and the number of trials must be positive"))
    parallel && throw(ArgumentError("`parallel = true` needs worker processes, which Juliet does not have"))
    factor = ones(eltype, n, n)
    return 2 * Float64(n)^3 / minimum(_ -> @elapsed(factor * factor), 1:ntrials)
end

# Not a closure, so that the expression may be any top-level one.
between(start::Expr, @nospecialize(ex), finish::Expr) = Expr(:block, start, Expr(:tryfinally, esc(ex), finish))

"`@time_imports using Package` prints the time that each package takes to load, without that of its dependencies."
macro time_imports(ex)
    return between(:(push!(Base.IMPORT_TIMES, 0)), ex, :(pop!(Base.IMPORT_TIMES)))
end

# Cold code would be interpreted, and so give no trace.
set_compiling_first(begins::Bool) = ccall(:juliet_set_measuring, Cvoid, (Bool,), begins)
trace_compile(begins::Bool) = (set_compiling_first(begins); ccall(:juliet_trace_compile, Cvoid, (Bool,), begins))
trace_dispatch(begins::Bool) = (set_compiling_first(begins); ccall(:juliet_trace_dispatch, Cvoid, (Bool,), begins))

"`@trace_compile ex` compiles all that `ex` calls and has no native code yet, and lists it on standard error."
macro trace_compile(ex)
    return between(:(trace_compile(true)), ex, :(trace_compile(false)))
end

"`@trace_dispatch ex` lists on standard error the dynamic calls in `ex` whose targets have no native code yet."
macro trace_dispatch(ex)
    return between(:(trace_dispatch(true)), ex, :(trace_dispatch(false)))
end

"""
`@activate Compiler` imports the `Compiler` library. That is the compiler which reflection and code generation use
already, so `Compiler[:reflection, :codegen]` means the same.
"""
macro activate(what)
    component, uses = isexpr(what, :ref) ? (what.args[1], what.args[2:end]) : (what, Any[])
    component === :Compiler || error("Usage Error: Component $component is not recognized. Expected one of (:Compiler,)")
    for use in uses
        use in (QuoteNode(:reflection), QuoteNode(:codegen)) || error("Usage Error: Option $use is not recognized")
    end
    return esc(:(import Compiler))
end
