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

deprecated='@deprecate old(x) abs(x); print(old(-1) + old(-2))'
[[ $("$juliet" -e "$deprecated" 2>&1) == 3 ]]
[[ $("$juliet" --depwarn=yes -e "$deprecated" 2>&1 | grep -c 'is deprecated, use `abs(x)` instead') == 1 ]]
fails_with 'is deprecated' --depwarn=error -e "$deprecated"

hot='f(n) = n < 2 ? n : f(n - 1) + f(n - 2); f(20)'
[[ $("$juliet" --compile=min --trace-compile=stderr -e "$hot" 2>&1) != *'typeof(f)'* ]]
"$juliet" -O0 --trace-compile=compiled -e "$hot"
grep -q baseline compiled

[[ $("$juliet" -O3 --inline=no --compiled-modules=no -E 'o = Base.JLOptions(); Int.((o.opt_level, o.can_inline, o.use_compiled_modules))') == "(3, 0, 0)" ]]
fails_with 'did you mean `--history-file`' --histroy-file=no
fails_with 'invalid argument to --banner' --banner=loud
for option in banner check-bounds compile compiled-modules depwarn history-file inline interactive optimize quiet startup-file; do
    grep -q -- "--$option" <<< "$("$juliet" --help)"
done
