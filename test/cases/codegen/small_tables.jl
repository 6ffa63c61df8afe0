# Short arrays and tuples that a loop makes and then reads at a run-time index.

function rotate(n)
    total = 0
    for i in 1:n
        row = [i, 10i, 100i]
        total += row[i%3+1]
    end
    return total
end

function chase(n)
    total = 0.0
    for i in 1:n
        order = (i % 4 + 1, (i + 1) % 4 + 1, 4, 1)
        weights = (0.5i, -1.0i, 2.0, i / 8)
        total += weights[order[order[i%4+1]]]
    end
    return total
end

function pairs_of(n)
    total = 0
    for i in 1:n
        both = ((i, 2i), (3i, 5i))
        first, second = both[i%2+1]
        total += 7first - second
    end
    return total
end

function overwritten(n)
    row = UInt8[1, 2, 3]
    total = 0
    for i in 1:n
        row[2] = i % UInt8
        isodd(i) && (row[3] += 0x07)
        total = 3total % 1009 + row[i%3+1]
    end
    return total
end

function words(n)
    total = 0
    for i in 1:n
        choices = (string(i), "ab", repeat("x", i % 5))
        total += length(choices[i%3+1])
    end
    return total
end

function beyond(n)
    total = 0
    try
        for i in 1:n
            total += [i, -i, 2i][i÷100+1]
        end
    catch error
        return total, typeof(error)
    end
end

for f in (rotate, chase, pairs_of, overwritten, words, beyond)
    println(f, ' ', f(1000))
end
