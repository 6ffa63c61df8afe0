# Reading one element of a large tuple in a struct does not copy the tuple.
struct Page
    number::Int16
    bytes::NTuple{20_000,UInt8}
end
Page(n) = Page(n, ntuple(i -> (i * n) % UInt8, 20_000))

function checksum(page::Page, count::Int)
    total = Int(page.bytes[3])
    for i in 1:count
        total += page.bytes[i]
    end
    return total
end

const PAGES = Any[Page(1), Page(3)]
println([checksum(page, 20_000) for page in PAGES])
cost(page) = @allocated checksum(page, 20_000)
println(cost(PAGES[2]) < 5sizeof(Page))
mixed = ntuple(i -> isodd(i) ? i : i / 2, 5000)
function total(items)
    sum = 0.0
    for item in items
        sum += item
    end
    return sum
end
doubled = (2x for x in mixed)
println(total(doubled), " ", @allocated(total(doubled)) < 100sizeof(mixed))
try
    checksum(PAGES[2], 20_001)
catch e
    println(e.a === PAGES[2].bytes, " ", e.i)
end
