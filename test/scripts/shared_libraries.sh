# --output-lib: a C program calls Base.@ccallable functions through the header that comes with the library.
set -euo pipefail
juliet=$1
expect() { [[ $1 == "$2" ]] || { printf 'expected: %s\nprinted:  %s\n' "$2" "$1"; exit 1; }; }

cat > app.jl <<'END'
Base.@ccallable function total(values::Ptr{Float64}, count::Csize_t)::Float64
    return sum(unsafe_wrap(Array, values, count))
end
Base.@ccallable "greet" hello(name::Cstring)::Cvoid = println("hello, ", unsafe_string(name))
Base.@ccallable inverse(x::Cint)::Cint = 100 ÷ x
END
cat > host.c <<'END'
#include <stdio.h>
#include "libapp.h"
int main(void) {
    double values[] = {1, 2, 3.5};
    greet("C");
    printf("%g %d\n", total(values, 3), inverse(-4));
    fflush(stdout);
    return inverse(0);
}
END
"$juliet" --output-lib libapp.so app.jl
grep -qF 'double total(double*, uint64_t);' libapp.h
clang-22 -Wall -Werror host.c -L. -lapp -Wl,-rpath,'$ORIGIN' -o host
expect "$(./host 2> errors || echo "status $?")" 'hello, C
6.5 -25
status 1'
grep -q DivideError errors

"$juliet" --output-lib none.so -e 'f(x) = x' 2> errors && exit 1
grep -q 'has no entry point' errors
"$juliet" -e 'Base.@ccallable f(x::String)::Cint = 1' 2> errors && exit 1
grep -q 'only numbers and pointers can cross to C' errors
