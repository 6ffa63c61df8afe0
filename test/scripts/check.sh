# `juliet --check`: its report, its exit status, and that it runs nothing.
set -euo pipefail
juliet=$1
here=$(cd "$(dirname "$0")" && pwd)

# expect STATUS ARGUMENT...: the output must be what is on standard input.
expect() {
    local status=0
    "$juliet" "${@:2}" > output 2>&1 < /dev/null || status=$?
    diff -u - output
    [ $status = "$1" ]
}

"$juliet" "$here/_check_idioms.jl" > /dev/null
expect 0 --check "$here/_check_idioms.jl" < /dev/null

cat > shapes.jl <<'END'
struct Box
    width::Int
end
area(box) = box.width * box.heigth
grow(box; by = 1) = Box(box.width + by)
END
cat > faulty.jl <<'END'
include("shapes.jl")
write("made", "by the top level")
const boxes = [Box(1)]
report(list) = for box in list; println(area(box)); end
unused() = lenght(boxes)
function (@main)(arguments)
    touch("made")
    isempty(arguments) && return grow(boxes[1]; bye = 2)
    arguments[1] == "text" && return grow(boxes[1], "2")
    report(boxes)
end
END
expect 1 --check faulty.jl <<'END'
faulty.jl:5: error: undefined name `lenght`
    in unused() at faulty.jl:5
faulty.jl:8: error: unsupported keyword `bye` in grow(::Box; bye::Int64)
    in main(::Vector{String}) at faulty.jl:8
    in top-level scope at faulty.jl:6
faulty.jl:9: error: no method matching grow(::Box, ::String)
    in main(::Vector{String}) at faulty.jl:9
    in top-level scope at faulty.jl:6
shapes.jl:4: error: type Box has no field `heigth`
    in area(::Box) at shapes.jl:4
    in report(::Vector{Box}) at faulty.jl:4
    in main(::Vector{String}) at faulty.jl:10
    in top-level scope at faulty.jl:6
4 errors
END
[ ! -e made ]

# A definition that needs a value gets it, unless computing that has an effect.
cat > needs.jl <<'END'
const N = 1 + 2
const T = (touch("made"); Int)
three(::NTuple{N,Int}) = 3
other(::T) = 0
three((1, 2))
other(1)
END
expect 1 --check needs.jl <<'END'
needs.jl:4: note: this is neither run nor checked, since it needs `T`, and computing that may use `touch`
needs.jl:5: error: no method matching three(::Tuple{Int64, Int64})
    in top-level scope at needs.jl:5
1 error
END
[ ! -e made ]

# Macros do run, so a fault in one comes with the calls that met it.
cat > macro.jl <<'END'
doubled(x) = 2 * xx
macro double(x)
    return doubled(x)
end
println(@double 2)
END
expect 1 --check macro.jl <<'END'
macro.jl:1: error: undefined name `xx`
    in doubled at macro.jl:1
    in @double at macro.jl:3
    in top-level scope at macro.jl:5
1 error
END

cat > slow.jl <<'END'
factor = 2
function pairs_of(n)
    all = Vector{Int}[]
    for i in 1:n
        push!(all, [i, i])
    end
    return length(all) * factor
end
println(pairs_of(3))
END
expect 0 --check slow.jl < /dev/null
expect 0 --check=performance slow.jl <<'END'
slow.jl:5: performance: allocation in a loop, of an array
    in pairs_of(::Int64) at slow.jl:5
    in top-level scope at slow.jl:9
slow.jl:7: performance: dynamic dispatch in *(::Int64, ::Any)
    in pairs_of(::Int64) at slow.jl:7
    in top-level scope at slow.jl:9
no errors, 2 performance notes
END

printf 'f(x) = (x +\n' > broken.jl
"$juliet" --check broken.jl > output && exit 1
grep -q 'broken.jl:1: error: ParseError' output
echo 'sqrt("a")' | "$juliet" --check - > output && exit 1
grep -q 'no method matching sqrt(::String)' output
for wrong in '--check absent.jl' '--check' '--check -e 1' '--check=all slow.jl'; do
    "$juliet" $wrong 2> output < /dev/null && exit 1
    grep -q 'check' output
done
