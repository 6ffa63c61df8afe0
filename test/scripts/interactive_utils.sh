# The tools of InteractiveUtils, with small scripts in place of the user's editor, pager and clipboard.
set -euo pipefail
juliet=$1
mkdir bin
printf '#!/bin/sh\necho "$@" > arguments\n' | tee bin/vim > bin/pager
printf '#!/bin/sh\nif [ "$2" = -in ]; then cat > clip; else cat clip; fi\n' > bin/xclip
chmod +x bin/*
echo 'module Inner end' > Inner.jl
echo 'module Outer using Inner end' > Outer.jl
export PATH=$PWD/bin:$PATH JULIA_EDITOR=vim PAGER=pager JULIA_LOAD_PATH=$PWD
unset WAYLAND_DISPLAY

cat > tools.jl <<'END'
using InteractiveUtils, Test
"Doubles, and adds a zebra."
twice(x; more = 1) = 2x + more
output(f, redirect = redirect_stdout) = (open(file -> redirect(f, file), "output", "w"); read("output", String))

@test occursin(r"\tlea\trax, \[", sprint(code_native, twice, (Int,)))
@test occursin("%rax", output(() -> @code_native syntax = :att twice(1)))
@test occursin(r"; ┌ @ .*tools.jl:3 within `twice`", output(() -> @code_llvm twice(1)))
@test !occursin(r"within|!dbg", output(() -> @code_llvm debuginfo = :none twice(1)))
@test occursin("fadd double", output(() -> @code_llvm twice(1; more = 0.5)))
@test occursin("fmul", output(() -> @code_llvm (1.0, 2.0) .* abs.((3.0, 4.0))))
picks(n) = (total = 0; for i in 1:n; total += [i, 3i, 7i][i%3+1]; end; total)
@test !occursin(r"alloca|store", sprint(code_llvm, picks, (Int,)))
∂!(x) = x + 1
var"a(\"b"(x) = x + 1
for f in (-, ∂!, var"a(\"b", x -> x)
    @test occursin("ret", sprint(code_native, f, (Int,))) && count("define ", sprint(code_llvm, f, (Int,))) == 1
end
@test occursin("div", output(() -> @code_native 1 \ 2)) && count("define ", output(() -> @code_llvm 1 \ 2)) == 1
@test startswith(sprint(code_llvm, twice, (Real,)), "define")
@test_throws "no unique matching method" code_native(twice, (Int, Int))
@test_throws ArgumentError code_native(twice, (Int,); syntax = :other)

@test (@which @show 1).name === Symbol("@show") && (@which map([1]) do x; x end).name === :map

@edit twice(1)
@test readchomp("arguments") == "+3 $(@__FILE__)"
@less sum([1])
@test isfile(split(readchomp("arguments"), ' '; limit = 2)[2])
clipboard([1, 2])
@test clipboard() == "[1, 2]"

module Small
export number, list
number, list, hidden = 1, zeros(100), 2
end
@test occursin("| number |   8 bytes | Int64 ", string(varinfo(Small)))
@test occursin(r"list(.*\n)+.*hidden", repr("text/plain", varinfo(Small; all = true, sortby = :size)))
@test sprint(apropos, "ZEBRA") == "twice\n" && occursin("Base.hypot", sprint(apropos, r"hypot"))
@test peakflops(50) > 0
@test occursin(r"^ +[\d.]+ ms  Inner\n +[\d.]+ ms  Outer\n$", output(() -> @eval @time_imports using Outer))
@test occursin("typeof(twice), Float32", output(() -> @trace_compile(invokelatest(twice, 1f0)), redirect_stderr))
@test occursin("typeof(twice), Int8", output(() -> @trace_dispatch(invokelatest(twice, Int8(1))), redirect_stderr))
@test_throws "not recognized" @macroexpand @activate Linker
END
"$juliet" tools.jl
