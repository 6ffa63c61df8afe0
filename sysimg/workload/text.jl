# Strings, regular expressions, formatting and files.

using Printf

for s in Any["The 3 words,\nand more ", SubString("The 3 words,\nand more ", 2)]
    for f in Any[length, ncodeunits, uppercase, lowercase, titlecase, uppercasefirst, strip, lstrip, rstrip, chomp, split,
                 reverse, collect, first, last, isempty, hash, Symbol, String, codeunits, textwidth, eachindex]
        f(s)
    end
    for pattern in Any["or", ',', r"\w+"]
        split(s, pattern), occursin(pattern, s), contains(s, pattern), findfirst(pattern, s), count(pattern, s)
        replace(s, pattern => "x"), startswith(s, pattern), endswith(s, pattern)
    end
    for c in s
        isletter(c), isdigit(c), isspace(c), isuppercase(c), islowercase(c), ispunct(c), uppercase(c), lowercase(c)
        c == 'a', c < 'z', c - 'a', c + 1, Int(c), c in s
    end
    s[1], s[2:4], s[2:end], s * s, s * "x" * s, s * 'c', s^2, repeat(s, 2), 'c'^2, s == "x", s < "x", cmp(s, s)
    lpad(s, 40), rpad(s, 40), lpad(s, 40, '0'), first(s, 2), last(s, 2), nextind(s, 1), prevind(s, 2), map(uppercase, s)
    filter(isletter, s), String(collect(s)), split(s, ','; limit = 2), Vector{UInt8}(s), strip(s, ' ')
    m = match(r"(?<n>\d+) (\w+)", s)
    m[1], m[:n], m.match, m.captures, parse(Int, m[1]), parse(Float64, m[1]), tryparse(Int, s), tryparse(Float64, s)
    [found.match for found in eachmatch(r"\w+", s)]
end
parse(Int, "12"), parse(Float64, "1.5"), parse(Int, "ff"; base = 16), parse(Int, '7'), lpad(1, 3), rpad(1.5, 6), lpad(1, 2, '0')

@printf("%d %s %.2f\n", 1, "a", 1.5)
@printf("%5d %-8s %10.3e %g %x %c\n", 1, "a", 1.5, 2.5, 255, 'c')
@sprintf("%d", 1), @sprintf("%.3f", 1.5), @sprintf("%s", "a")

buffer = IOBuffer()
write(buffer, "line\n"), write(buffer, 'c'), write(buffer, 0x01), seekstart(buffer), readline(buffer), eof(buffer)
read(buffer, String), String(take!(buffer)), readlines(IOBuffer("a\nb")), collect(eachline(IOBuffer("a\nb")))
sprint(print, 1), sprint(show, "a"), printstyled("x\n"; color = :red), @show(1 + 1)

open(io -> println(io, "line ", 1), "/dev/null", "w")
write("/dev/null", "text"), read("/dev/null", String), readlines("/dev/null"), collect(eachline("/dev/null"))
readline(IOBuffer("a")), joinpath("a", "b"), basename("a/b"), dirname("a/b"), splitext("a.b"), isfile("/dev/null")
