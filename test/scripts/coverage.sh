# --code-coverage and --track-allocation.
set -euo pipefail
juliet=$1
here=$(dirname "$0")
fails_with() { ! "$juliet" "${@:2}" > output 2> errors && grep -q -- "$1" errors && [[ ! -s output ]]; }
column() { cut -c1-9 "$1".*."$2" | xargs; rm "$1".*."$2"; }

cp "$here/_covered.jl" covered.jl
counts='1200999 1200999 1200999 - 1 1 1 2000000 1999999 999999 1000000 0 - 3999999 1 3 3 42 41 41 1 -'
counts+=' 1002 1000 1000 1000 - 1 1 1 0 - 1 - 1 - - - - - 1 1 200000 - - - - - - - -'
for options in '' --tier={interpret,baseline,llvm} --inline=no; do
    "$juliet" -t 4 $options --code-coverage covered.jl
    diff <(echo "$counts") <(column covered.jl cov)
done
JULIET_HURRY=3,10 "$juliet" -t 4 --code-coverage covered.jl
diff <(echo "$counts") <(column covered.jl cov)

# The source is kept as it is, and the files are written however the program ends.
printf 'f() = exit(3)\r\natexit(() -> 1)\nf()' > ending.jl
"$juliet" --code-coverage=user ending.jl || [[ $? == 3 ]]
cmp ending.jl.*.cov <(printf '        1 f() = exit(3)\r\n        1 atexit(() -> 1)\n        - f()\n')
rm ./*.cov
"$juliet" --code-coverage=none ending.jl || true
[[ -z $(find . -name '*.cov') ]]

mkdir chosen chosen_not
for folder in chosen chosen_not; do echo "$folder() = 1; $folder()" > $folder/a.jl; done
both='include("chosen/a.jl"); include("chosen_not/a.jl")'
"$juliet" --code-coverage=@chosen -e "$both"
[[ $(find . -name '*.cov') == ./chosen/a.jl.* ]]

# A tracefile is added to. Alone, the option counts the library too.
for run in 1 2; do "$juliet" --code-coverage=user --code-coverage=user.info -e "$both"; done
[[ $(grep -c '^SF:' user.info) == 4 ]]
lcov --summary user.info 2>&1 | grep -q '2 of 2 lines'
"$juliet" --code-coverage=all-%p.info -e "$both; sort([2, 1])"
grep -q '^SF:.*/base/.*sort' all-[0-9]*.info
grep -A1 "^SF:$PWD/chosen/a.jl" all-*.info | grep -q '^DA:1,1$'
lcov --summary all-*.info > /dev/null 2>&1

fails_with 'cannot write to .*missing/a.info' --code-coverage=user --code-coverage=missing/a.info -e 'print(1)'
fails_with 'invalid argument to --code-coverage (some)' --code-coverage=some -e 'print(1)'
fails_with 'invalid argument to --track-allocation (a.info)' --track-allocation=a.info -e 'print(1)'
fails_with 'cannot be given with' --code-coverage --output-sysimage a.so -e 'print(1)'

cat > allocating.jl <<'END'
const KEPT = Ref{Any}()
@inline keep(i) = KEPT[] = Ref(i)
function work(n)
    total = 0
    for i in 1:n
        total += sum((i, 2.5)) > 0
        keep(i)
    end
    KEPT[] = Memory{UInt8}(undef, 100_000)
    total
end
using Profile
work(1)
Profile.clear_malloc_data()
fetch.([Threads.@spawn work(1000) for _ in 1:4])
END
for options in '' --tier={interpret,llvm}; do
    "$juliet" -t 2 $options --track-allocation allocating.jl
    read -ra bytes <<< "$(column allocating.jl mem)"
    [[ ${bytes[*]:0:7} == "- $((4 * 1000 * 16)) 0 0 0 0 0" ]]
    ((bytes[8] >= 400000 && bytes[8] < 401000))
done

printf 'function f()\n@goto over\nerror()\n@label over\n1 + 1\nend\nf()' > jumping.jl
"$juliet" --code-coverage jumping.jl
[[ $(column jumping.jl cov) == '1 1 0 - 1 - -' ]]
