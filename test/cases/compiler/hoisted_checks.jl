# A loop whose bounds checks are tested before it starts still fails in the right iteration.

function copy_positive!(y, x, range)
    for i in range
        x[i] > 0 && (y[i] = x[i])
    end
end

function copy_backwards!(y, x, from, to)
    for i in from:-1:to
        y[i] = x[i]
    end
end

function stride!(y, start, step, count)
    for k in 0:count-1
        y[start+k*step] = k + 1
    end
end

function shrink!(y, alias)
    for i in 1:length(y)
        y[i] = i
        i == 20 && resize!(alias, 25)
    end
end

function attempt(f, arguments...)
    y = zeros(Int, 40)
    outcome = try
        f(y, map(a -> a === :same ? y : a, arguments)...)
    catch error
        error.i
    end
    println(f, " ", outcome, " ", count(!iszero, y), " ", sum(y))
end

x = [isodd(i) || i > 40 ? -i : i for i in 1:50]
for range in (1:40, 1:50, 0:10, 1:51, 30:29)
    attempt(copy_positive!, x, range)
end
attempt(copy_positive!, abs.(x), 1:50)
for (from, to) in ((40, 1), (41, 1), (40, 0), (40, typemin(Int) + 41))
    attempt(copy_backwards!, x, from, to)
end
for (start, step, count) in ((1, 3, 14), (1, 3, 15), (40, -2, 20), (40, -2, 21), (1, 0, 100), (1, 1 << 62, 17),
                             (2, typemin(Int), 21))
    attempt(stride!, start, step, count)
end
attempt(shrink!, :same)
