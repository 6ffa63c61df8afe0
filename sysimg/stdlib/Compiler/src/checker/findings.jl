# What the checker reports.

# A place in a call chain, with the call that is running there.
struct Link
    call::String
    place::LineNumberNode
end

struct Finding
    kind::Symbol  # :no_method, :undefined_name, :missing_field, :keyword, :load_error, :dynamic_dispatch or :allocation
    message::String
    file::String
    line::Int
    chain::Vector{Link}  # innermost first
end

Finding(kind::Symbol, message::String, place::LineNumberNode, chain::Vector{Link}) =
    Finding(kind, message, String(something(place.file, :none)), place.line, chain)

is_error(finding::Finding) = finding.kind !== :dynamic_dispatch && finding.kind !== :allocation

function Base.show(io::IO, finding::Finding)
    printstyled(io, place_text(LineNumberNode(finding.line, Symbol(finding.file))), ": "; bold = true)
    printstyled(io, is_error(finding) ? "error: " : "performance: "; color = is_error(finding) ? :red : :yellow)
    print(io, finding.message)
    for link in finding.chain
        print(io, "\n    in ", link.call, " at ", place_text(link.place))
    end
end

struct Report <: AbstractVector{Finding}
    _findings::Vector{Finding}
end

Base.size(report::Report) = size(report._findings)
Base.getindex(report::Report, i::Int) = report._findings[i]

counted(number::Int, noun::String) = string(number, ' ', noun, number == 1 ? "" : "s")

function Base.summary(io::IO, report::Report)
    errors = count(is_error, report._findings)
    print(io, errors == 0 ? "no errors" : counted(errors, "error"))
    errors < length(report) && print(io, ", ", counted(length(report) - errors, "performance note"))
    return nothing
end

# Its findings were printed when it was made.
Base.show(io::IO, ::MIME"text/plain", report::Report) = summary(io, report)

function precedes(a::Finding, b::Finding)
    is_error(a) == is_error(b) || return is_error(a)
    return a.file != b.file ? a.file < b.file : a.line != b.line ? a.line < b.line : a.message < b.message
end

function print_findings(io::IO, findings::Vector{Finding})
    distinct = Finding[]
    for finding in sort!(findings; lt = precedes)
        isempty(distinct) || precedes(distinct[end], finding) || continue
        push!(distinct, finding)
        println(io, finding)
    end
    return Report(distinct)
end
