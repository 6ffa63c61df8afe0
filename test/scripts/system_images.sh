# Users' system images: what they keep, that they are reproducible, and how bad ones are refused.
set -euo pipefail
juliet=$1
expect() { [[ $1 == "$2" ]] || { printf 'expected: %s\nprinted:  %s\n' "$2" "$1"; exit 1; }; }

cat > setup.jl <<'END'
module App
scale(x) = 2x
total(v) = sum(scale, v)
fails(v) = v[10]
const STARTS = Ref(0)
const KEY = Ref(1)
const BY_IDENTITY = IdDict{Any,String}(KEY => "found")
const PATTERN = r"b+"
const VIEW = view([1, 2, 3], 2:3)
__init__() = (STARTS[] += 1)
end
App.total([1, 2, 3])
match(App.PATTERN, "abbc")
try App.fails([1]) catch end
END
"$juliet" --output-sysimage app.so setup.jl
"$juliet" --output-sysimage again.so setup.jl
cmp app.so again.so

from_image() { "$juliet" -J app.so "$@" 2>&1; }
expect "$(from_image -E 'App.STARTS[], App.BY_IDENTITY[App.KEY], match(App.PATTERN, "abbc").match, App.VIEW')" \
    '(2, "found", "bb", [2, 3])'
expect "$(from_image --tier=baseline --trace-compile=stderr -e 'App.total([4, 5])' | grep -c 'total\|scale' || true)" 0
expect "$(from_image -e '@eval App scale(x) = 3x' -E 'App.total([1, 2, 3])')" 18
expect "$(from_image -e 'App.fails([1])' | grep -c 'setup.jl:4' || true)" 1
expect "$(from_image --gc-stress=100 -E 'push!(App.BY_IDENTITY, [1] => string(1)); GC.gc(); length(App.BY_IDENTITY)')" 2

"$juliet" -J app.so -C x86-64 --output-sysimage more.so -e 'twice(v) = 2App.total(v); twice([1.5])'
expect "$("$juliet" -J more.so -E 'twice([1.5]), App.total([1])')" '(6.0, 2)'

refused() {
    local status=0 text
    text=$("$juliet" "${@:2}" -e 1 2>&1) || status=$?
    expect "$status $(wc -l <<< "$text")" '1 1'
    [[ $text == *"$1"* ]] || expect "$text" "$1"
}
patched() {  # a copy of app.so with the word at this distance from its end set to all ones
    cp app.so bad.so
    printf '\377%.0s' {1..8} | dd of=bad.so bs=1 seek=$(($(stat -c %s app.so) - $1)) conv=notrunc status=none
}
head -c 100000 app.so > short.so
refused 'is truncated' -J short.so
refused 'rebuild it' -J setup.jl
refused 'cannot be opened' -J absent.so
patched 32 && refused 'another build' -J bad.so
patched 40 && refused 'this processor lacks' -J bad.so
refused 'cannot write the system image' --output-sysimage no/such/folder.so
refused 'unknown processor' -C no-such-processor --output-sysimage other.so -e 'head(v) = v[1]; head([1])'
mv app.so moved.so
refused 'app.so' -J more.so
