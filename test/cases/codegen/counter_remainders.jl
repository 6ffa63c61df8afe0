# The remainder of a loop's counter, for divisors of any size and counters that start anywhere.

function mixed(range, divisor)
    total = zero(UInt64)
    try
        for i in range
            total = 31total + (i % divisor) % UInt64
        end
    catch error
        return total, typeof(error)
    end
    return total
end

function ring(n, size)
    cells = zeros(Int, size)
    for i in 5:n
        cells[i%length(cells)+1] += i
        cells[mod1(i, 3)] -= i % 7
    end
    return cells
end

function nested(n)
    total = 0
    for j in 1:n, i in j:n
        total += (i % 5) * (i % j)
    end
    return total
end

for T in (UInt8, UInt64, Int8, Int64), divisor in (0, 1, 3, 100, typemax(T))
    ranges = (T(0):T(120), T(9):T(8), typemax(T)-T(110):typemax(T), typemin(T):typemin(T)+T(127))
    println(T, ' ', divisor, ' ', map(range -> mixed(range, T(divisor)), ranges))
end
println(mixed(-50:50, -7), ' ', ring(1000, 3), ' ', ring(1000, 11), ' ', nested(200))
