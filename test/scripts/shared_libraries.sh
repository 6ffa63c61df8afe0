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

struct Point; x::Float64; y::Float64; end
struct Pixel; id::Int32; light::Float32; weight::Float64; end
struct Path; corners::NTuple{2,Point}; next::Ptr{Path}; default::Bool; end
Base.@ccallable middle(a::Point, b::Point)::Point = Point((a.x + b.x) / 2, (a.y + b.y) / 2)
Base.@ccallable dimmed(pixel::Pixel, by::Float32)::Pixel = Pixel(pixel.id + 1, pixel.light * by, pixel.weight)
Base.@ccallable reversed(path::Path)::Path = Path(reverse(path.corners), path.next, !path.default)
Base.@ccallable move(point::Ptr{Point}, by::Cint)::Cvoid = (unsafe_store!(point, Point(by, unsafe_load(point).y)); nothing)
const NAME = "juliet"
Base.@ccallable name_from(skip::Ptr{Cchar})::Cstring = pointer(NAME, length(unsafe_string(skip)) + 1)
atexit(() -> println("bye"))
END
cat > host.c <<'END'
#include <stdio.h>
#include "libapp.h"
int main(int count, char** words) {
    double values[] = {1, 2, 3.5};
    greet("C");
    printf("%g %d\n", total(values, 3), inverse(-4));
    Path path = reversed((Path){{{0, 2}, {4, 8}}, &path, false});
    move(&path.corners[0], 6);
    Point point = middle(path.corners[0], path.corners[1]);
    Pixel pixel = dimmed((Pixel){7, 3, 2.5}, 0.5f);
    printf("%g %g %d %d %g %g %s\n", point.x, point.y, path.default_, pixel.id, pixel.light, pixel.weight, name_from("ju"));
    fflush(stdout);
    return count > 1 ? inverse(0) : 0;
}
END
"$juliet" --output-lib libapp.so app.jl
grep -qF 'double total(double*, uint64_t);' libapp.h
clang-22 -Wall -Werror host.c -L. -lapp -Wl,-rpath,'$ORIGIN' -o host
clang++-22 -Wall -Werror -fsyntax-only -include libapp.h -x c++ /dev/null
printed='hello, C
6.5 -25
3 5 1 8 1.5 2.5 liet
bye'
expect "$(./host)" "$printed"
expect "$(./host fail 2> errors || echo "status $?")" "$printed
status 1"
grep -q DivideError errors

"$juliet" --output-lib none.so -e 'f(x) = x' 2> errors && exit 1
grep -q 'has no entry point' errors
"$juliet" -e 'Base.@ccallable f(x::String)::Cint = 1' 2> errors && exit 1
grep -q 'only numbers, pointers and structs of them can cross to C' errors
