# args: --width=12 3 4.5
# Strings, formatting and reading.
using Printf

function formatted(x)
    @printf("%5d|%-8s|%8.3f|%e|%g|%x|%c|%%|%+05d\n", 42, "ab", x, x * 1e10, x, 255, 'é', 7)
    println(@sprintf("%.2f %s %s", x, [1, 2], :name), " ", round(x; digits = 2), " ", round(x; sigdigits = 2))
    println(string(255; base = 2), " ", bitstring(Int8(5)), " ", lpad(7, 3, '0'), " ", repr(0x1f), " ", digits(120), " ", 1f-7)
end

function strings(s)
    println(titlecase(s), "|", reverse(s), "|", replace(s, "l" => "L", 'o' => '0'), "|", strip("  a "), "|", s^2)
    println(split(s), findfirst("wö", s), findall(==('l'), s), occursin("ll", s), startswith(s, "he"), count(isletter, s))
    println(join(sort(collect(s)), ""), filter(!isspace, s), map(uppercase, s), chop(s), first(s, 3), textwidth(s))
    println(join(["a", "b", "c"], ", ", " and "), escape_string("a\n"), codeunits("ab")[1], Char(65), 'a' + 1, cmp("a", "b"))
    println(replace(s, isspace => "_"), rsplit(s, 'l'; limit = 2), uppercasefirst(s), String(UInt8[104, 105]), Symbol(s, 1))
    println(parse(Bool, "true"), tryparse(Int, "z"), parse(Int, "ff"; base = 16), parse(Int128, "1"^30), bytes2hex(b"ab"))
end

function buffers()
    io = IOBuffer()
    write(io, "one\n", 'x', 0x0a)
    println(io, 3, " ", 4.5)
    seekstart(io)
    println(readline(io), read(io, Char), readlines(io), eof(io))
    println(sprint(out -> print(IOContext(out, :compact => true), 1 / 3)))
    printstyled("styled\n"; color = :red)
    println(stderr, "to the other stream")
    flush(stdout)
end

function reading()
    count = parse(Int, readline())
    rows = [parse.(Float64, split(readline())) for _ in 1:count]
    println(rows, " ", reduce(hcat, rows), " ", repr(read(stdin, String)), " ", eof(stdin))
end

function options(args)
    settings = Dict{String,Any}("verbose" => false)
    for word in args
        if startswith(word, "--")
            key, value = split(word[3:end], '=')
            settings[key] = parse(Int, value)
        else
            settings[word] = something(tryparse(Int, word), tryparse(Float64, word))
        end
    end
    for key in sort(collect(keys(settings)))
        println(rpad(key, settings["width"]), settings[key], " $(settings[key] * 2)")
    end
end

function (@main)(args)
    formatted(3.14159)
    strings("hello wörld")
    buffers()
    reading()
    options(args)
end
