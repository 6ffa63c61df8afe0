# The options that come from Julia have their effects.
set -euo pipefail
juliet=$1
export JULIA_DEPOT_PATH=$PWD/depot
fails_with() { ! "$juliet" "${@:2}" 2> errors && grep -q -- "$1" errors; }

mkdir -p depot/config
echo 'started = true' > depot/config/startup.jl
[[ $("$juliet" -E '@isdefined started') == true ]]
[[ $("$juliet" --startup-file no --tier interpret -E '@isdefined started') == false ]]

fails_with BoundsError --check-bounds=yes -e 'f(v) = @inbounds v[2]; f([1])'
[[ $("$juliet" --check-bounds=no -E 'f() = (@boundscheck error(); 1); f()') == 1 ]]

# Base's own @inbounds gives way too, in code that the image has compiled and in code that it has not.
fails_with BoundsError --check-bounds=yes --tier=baseline -e 'v = ones(99); part = view(v, 1:99); empty!(v); sum(part)'
fails_with checked --check-bounds=yes --tier=baseline -e '
    struct Guarded <: AbstractVector{Int} end
    Base.size(::Guarded) = (99,)
    @inline Base.getindex(::Guarded, i::Int) = (@boundscheck i > 50 && error("checked"); i)
    sum(Guarded())'
fails_with BoundsError --check-bounds=yes --tier=baseline -e 'f(v) = @inbounds v[2]; f([1])'

inlined='@inline g(x) = 2x; f(x) = g(x); print(occursin("mul", string(code_typed(f, (Int,)))))'
[[ $("$juliet" -e "$inlined") == true && $("$juliet" --inline=no -e "$inlined") == false ]]
[[ $("$juliet" --math-mode=ieee -E '@macroexpand @fastmath a + b') == ':(a + b)' ]]
"$juliet" --sysimage-native-code=no --tier=baseline --trace-compile=compiled -e 'string(1.5)'
grep -q 'string.*Float64' compiled

deprecated='@deprecate old(x) abs(x); print(old(-1) + old(-2))'
[[ $("$juliet" -e "$deprecated" 2>&1) == 3 ]]
[[ $("$juliet" --depwarn=yes -e "$deprecated" 2>&1 | grep -c 'is deprecated, use `abs(x)` instead') == 1 ]]
fails_with 'is deprecated' --depwarn=error -e "$deprecated"

hot='f(n) = n < 2 ? n : f(n - 1) + f(n - 2); f(20)'
[[ $("$juliet" --compile=min --trace-compile=stderr -e "$hot" 2>&1) != *'typeof(f)'* ]]
[[ $(JULIET_HURRY=3,10 "$juliet" -O0 --trace-compile=compiled -e "$hot"'; print(occursin("LLVM", read("/proc/self/maps", String)))') == false ]]
grep -q baseline compiled

[[ $("$juliet" -O3 --inline=no --compiled-modules=no -E 'o = Base.JLOptions(); Int.((o.opt_level, o.can_inline, o.use_compiled_modules))') == "(3, 0, 0)" ]]
fails_with 'did you mean `--history-file`' --histroy-file=no
fails_with 'invalid argument to --banner' --banner=loud
for option in banner check-bounds compile compiled-modules depwarn history-file inline interactive optimize quiet startup-file; do
    grep -q -- "--$option" <<< "$("$juliet" --help)"
done
