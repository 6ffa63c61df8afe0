# exit: 1
# stderr: ERROR: KeyError: key :absent not found
# Catching and showing the program's exceptions and Base's.
struct ParseFault <: Exception; line::Int; msg::String; end
Base.showerror(io::IO, e::ParseFault) = print(io, "line ", e.line, ": ", e.msg)
struct Bare <: Exception; code::Int; end
half(x::Int) = x ÷ 2

function attempt(f)
    try
        println(f())
    catch e
        println(nameof(typeof(e)), " | ", first(split(sprint(showerror, e), '\n')))
    end
end

function shown(n)
    attempt(() -> throw(ParseFault(n, "bad")))
    attempt(() -> throw(Bare(n)))
    attempt(() -> [1, 2][n])
    attempt(() -> (1, 2)[n])
    attempt(() -> zeros(2, 2)[n, 1])
    attempt(() -> "é"[n - 1])
    attempt(() -> Dict("a" => 1)["b"])
    attempt(() -> sqrt(-n))
    attempt(() -> Int(n / 2))
    attempt(() -> UInt8(100n))
    attempt(() -> n ÷ (n - 3))
    attempt(() -> parse(Int, "x$n"))
    attempt(() -> parse(Float64, "x$n"))
    attempt(() -> pop!(Int[]))
    attempt(() -> [1, 2] .+ ones(n))
    attempt(() -> [1, 2] + ones(n))
    attempt(() -> Base.checked_add(typemax(Int), n))
    attempt(() -> factorial(10n))
    attempt(() -> @assert n < 0 "n is $n")
    attempt(() -> maximum(Int[]))
    attempt(() -> Any["text"][1]::Int)
    attempt(() -> half(Any["text", 1][n - 2]))
    attempt(() -> something(nothing))
    attempt(() -> only([n, n]))
    attempt(() -> n // 0 - n // 0)
end

function messages(n)
    for f in (() -> error("plain ", n), () -> throw(ArgumentError("odd")), () -> throw(ParseFault(1, "own")))
        try
            f()
        catch e
            println(e.msg, " ", length(e.msg), " ", e, " $(typeof(e))")
        end
    end
end

function nested()
    try
        try
            throw(DomainError(-1, "negative"))
        catch e
            showerror(stdout, e)
            println()
            throw("a string")
        finally
            println("inner")
        end
    catch e
        println("caught ", e)
    else
        println("not reached")
    end
end

function (@main)(args)
    shown(length(args) + 3)
    messages(2)
    nested()
    Dict(:a => 1)[:absent]
end
