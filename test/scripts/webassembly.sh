# --output-wasm: a module prints what Juliet prints, and what it cannot hold is refused with the chain of calls.
set -euo pipefail
juliet=$1
expect() { [[ $1 == "$2" ]] || { printf 'expected: %s\nprinted:  %s\n' "$2" "$1"; exit 1; }; }

cat > app.jl <<'END'
abstract type Shape end
struct Square <: Shape; side::Int; end
struct Disc <: Shape; radius::Float64; end
area(s::Square) = s.side^2
area(d::Disc) = pi * d.radius^2
const SHAPES = Shape[Square(3), Disc(0.5)]
const CODES = Dict(:a => 1, :b => 2)
mutable struct Link; value::Vector{Int}; next::Union{Link,Nothing}; end

function (@main)(args)
    foreach(shape -> println(area(shape)), SHAPES)
    println(uppercase(readline()), " ", CODES[Symbol(args[1])], " ", widemul(typemax(Int), length(args) + 2))
    println(count(x -> x isa Real, Any[1, args[1], 2.5]))
    chain = nothing
    for i in 1:300_000
        garbage = fill(i, 20)
        i % 100 == 0 && (chain = Link(garbage, chain))
    end
    total = 0
    while chain !== nothing
        total += sum(chain.value)
        chain = chain.next
    end
    println(total)
    try
        args[2]
    catch e
        println(e isa BoundsError)
    finally
        println("finally")
    end
    error("stopped at $(args[1])")
end
END
"$juliet" --output-wasm app.wasm app.jl
expect "$(echo é | node app.mjs b 2> errors || echo "status $?")" "$(echo é | "$juliet" app.jl b 2> /dev/null || echo "status $?")"
expect "$(cat errors)" "ERROR: stopped at b"

echo '(@main)(args) = println("hello")' > hello.jl
"$juliet" --output-wasm hello.wasm hello.jl
"$juliet" --output-wasm again.wasm hello.jl
cmp hello.wasm again.wasm
(( $(stat -c %s hello.wasm) < 200000 ))

printf 'compute(x) = eval(:(1 + 1))\n(@main)(args) = compute(args)\n' > refused.jl
"$juliet" --output-wasm again.wasm refused.jl 2> errors && exit 1
grep -q 'in compute at .*refused.jl:1' errors
grep -q 'in main at .*refused.jl:2' errors
cmp hello.wasm again.wasm

refuses() {
    printf 'function (@main)(args)\n    %s\n    exit(0)\nend\n' "$1" > refused.jl
    "$juliet" --output-wasm again.wasm refused.jl 2> errors && exit 1
    grep -q "$2" errors && grep -q ' at .*refused.jl:2' errors || { cat errors; exit 1; }
}
refuses 'foreach(word -> (eval(word); exit(1)), args)' 'uses `eval`'
refuses 'atexit(() -> eval(1))' 'uses `eval`'
refuses 'fetch(Threads.@spawn 1)' 'tasks or threads'
refuses 'println(occursin(r"a+", args[1]))' 'native library libpcre2'
refuses 'println(big(length(args))^100)' 'native library libgmp'
refuses 'getglobal(Main, Symbol(args[1]))()' 'cannot be resolved'
refuses 'println(read(args[1], String))' 'native function'

# Output survives a stack overflow.
cat > faults.jl <<'END'
deeper(n) = n == 0 ? 0 : deeper(n + 1) % 7 + 1
nested(list) = list[1] == 0 ? list : push!(nested([list[1] + 1]), list[1])
function (@main)(args)
    print("before ")
    args[1] == "host" ? deeper(1) : length(nested([1]))
end
END
"$juliet" --output-wasm faults.wasm faults.jl
for stack in host frames; do
    expect "$(node faults.mjs $stack 2>&1 || echo "status $?")" 'before ERROR: StackOverflowError
status 1'
done
