# --output-exe: the result runs every kind of code by itself, and a failed build loses nothing.
set -euo pipefail
juliet=$1
expect() { [[ $1 == "$2" ]] || { printf 'expected: %s\nprinted:  %s\n' "$2" "$1"; exit 1; }; }

cat > app.jl <<'END'
println("building")
const STARTS, DRAWN = Ref(0), rand()
module Setup
__init__() = (Main.STARTS[] += 1)
end
atexit(() -> println("bye"))
scale(x) = 2x
doubled(v) = sum(scale, v)
fails(v) = v[10]
function (@main)(args)
    args == ["fail"] && fails([1])
    println(args, " ", STARTS[], " ", doubled([1, 2]), " ", uppercase("é"))
    @eval scale(x) = 3x
    println(invokelatest(doubled, [1, 2]), " ", Dict{Int8,Vector{Float32}}(1 => [2]))
    println(fetch(Threads.@spawn Threads.nthreads()))
    return 7
end
END
expect "$("$juliet" --output-exe app app.jl)" building
"$juliet" --output-exe again app.jl > /dev/null
cmp app again

mkdir elsewhere && mv app elsewhere/ && mv app.jl source.jl
expect "$(env -i JULIA_NUM_THREADS=2 elsewhere/app -e --help || echo "status $?")" '["-e", "--help"] 2 6 É
9 Dict{Int8, Vector{Float32}}(1 => [2.0])
2
bye
status 7'
elsewhere/app fail 2> errors > /dev/null && exit 1
grep -q 'ERROR: BoundsError' errors
grep -q 'app.jl:9' errors
expect "$(ldd elsewhere/app | grep -Ev 'vdso|ld-linux|lib(c|m|stdc\+\+|gcc_s)\.so' || true)" ""

# Compressed libraries open when they are needed, and a seed lasts.
cat > packed.jl <<'END'
using Random
Random.seed!(3)
function (@main)(args)
    println(rand(1:1000))
    @eval using Dates, InteractiveUtils, Markdown
    @eval println(Date(2024, 2, 28) + Day(2), md"*a*", subtypes(Signed), length(methodswith(Date)), length(names(Dates)))
end
END
"$juliet" --output-exe packed packed.jl
expect "$(./packed)" "$("$juliet" packed.jl)"
(( $(stat -c %s packed) < 12000000 ))

echo 'x = 1' > plain.jl
expect "$("$juliet" --output-exe again plain.jl 2>&1 || echo "status $?")" \
    'ERROR: plain.jl has no entry point: define `function (@main)(args)`
status 1'
"$juliet" --output-exe again -e 'error("early")' 2> /dev/null && exit 1
cmp elsewhere/app again

truncate -s -100 again
expect "$(./again 2>&1 || true)" "ERROR: this program's file is truncated, or is not a system image"
