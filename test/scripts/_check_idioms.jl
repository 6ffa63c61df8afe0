# A correct program whose idioms look like faults. `check.sh` runs it, and checks it.
using Printf

abstract type Shape end
function perimeter end
area(shape::Shape) = error("area is not defined for $(typeof(shape))")
Base.@kwdef mutable struct Circle <: Shape
    radius::Float64 = 1.0
    label::Union{String,Nothing} = nothing
end
struct Square <: Shape
    side::Int
end
area(c::Circle) = π * c.radius^2
area(s::Square) = s.side^2
describe(s::Shape) = hasproperty(s, :label) && s.label !== nothing ? uppercase(s.label) : "plain"
outline(s) = hasmethod(perimeter, Tuple{typeof(s)}) ? perimeter(s) : 0
extent(s) = s isa Circle ? s.radius : s.side

struct Record
    fields::Dict{Symbol,Any}
end
Base.getproperty(r::Record, name::Symbol) = name === :fields ? getfield(r, name) : getfield(r, :fields)[name]
Base.setproperty!(r::Record, name::Symbol, value) = r.fields[name] = value

mutable struct Link{T}
    value::T
    next::Union{Link{T},Nothing}
end
function last_value(link)
    while link.next !== nothing
        link = link.next
    end
    return link.value
end
second_value(link) = link.next.value

@enum Suit hearts spades
for (name, op) in ((:plus, :+), (:times, :*))
    @eval $name(a::Square, b::Square) = Square($op(a.side, b.side))
end

let count = 0
    global next_id() = count += 1
end

function configure()
    global settings = Dict("depth" => 2)
end
depth() = settings["depth"]
optional() = @isdefined(override) ? override : 0
platform() = Sys.iswindows() ? windows_only() : "other"
newer() = VERSION >= v"2" ? Base.from_the_future() : 0
@static if Sys.iswindows()
    windows_only() = 1
end

year_of(text) = parse(Int, match(r"(\d+)", text).captures[1])
position(list, x) = findfirst(==(x), list) + 1
styled(text; options...) = string(text, length(options), get(options, :widht, ""))
fit(x; kw...) = round(x; kw...)
forward(f, x; kw...) = invokelatest(f, x; digitz = 1, kw...)

function explain(f)
    try
        f()
    catch e
        e isa MethodError ? "no method $(e.f)" : e isa KeyError ? "no key $(e.key)" : e.msg
    end
end

function evaluate(node)
    node isa Number && return node
    node isa Symbol && return length(String(node))
    return getfield(Base, node.args[1])(map(evaluate, node.args[2:end])...)
end

function first_even(list)
    local found
    for x in list
        iseven(x) && (found = x; break)
    end
    return found
end

function running(list)
    best = nothing
    for x in list
        best = best === nothing || x > best[1] ? (x, string(x)) : best
    end
    return best[2]
end

function walk(n)
    is_even(k) = k == 0 || is_odd(k - 1)
    is_odd(k) = k != 0 && is_even(k - 1)
    return is_even(n)
end

struct Tally
    count::Int
    label::String
    Tally(count, label) = (count < 0 && println("negative"); new(count, label))
end
const Counted = Union{Tally,Square}
tally_of(c::Counted) = c isa Tally ? c.count : c.side
Base.getproperty(s::Square, name::Symbol) = name === :sidelength ? getfield(s, :side) : getfield(s, name)
function tallied(list)
    index::Int = findfirst(iseven, list)
    parts = (index, "label")
    return tally_of(Tally(parts[index - 1], parts[index])) + Any[Square(1)][1].sidelength
end

convert_as(kind, x) = kind === :text ? uppercase(x) : x + 1
const ACTIONS = Dict("up" => x -> x + 1, "loud" => x -> uppercase(x))

shapes = Shape[Circle(label = "c"), Square(2)]
for s in shapes
    @printf("%.2f %s %d %s\n", area(s), describe(s), outline(s), extent(s))
end
record = Record(Dict(:radious => 1))
record.sides = 4
state = nothing
for i in 1:2
    global state = state === nothing ? [i] : push!(state, i)
end
configure()
chain = Link(1, Link(2, nothing))
println(record.radious + record.sides, length(state), last_value(chain), second_value(chain), Int(spades), next_id())
println(plus(Square(1), times(Square(2), Square(3))).side, depth(), optional(), platform(), newer(), year_of("in 1999"))
println(position([1, 2], 2), styled("a"; widht = 2), fit(1.26; digits = 1), forward(styled, "b"), evaluate(:(1 + ab)))
println(explain(() -> 1 + "a"), explain(() -> Dict()[1]), explain(() -> error("plain")), first_even(1:3), running([1, 2]))
println(walk(4), convert_as(:text, "a"), convert_as(:number, 1), ACTIONS["up"](1), ACTIONS["loud"]("a"))
state = "now text"
println(uppercase(state), eval(quote made = 5 end))
println(made, tallied([1, 2]))
