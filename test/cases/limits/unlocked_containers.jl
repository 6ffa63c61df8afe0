# flags: -t 4
# Tasks that change a container without a lock lose elements and get errors, but the heap stays sound and they finish.
function race(change!, container)
    @sync for task in 1:4
        Threads.@spawn for i in 1:10_000
            try
                change!(container, i * task)
            catch
            end
        end
    end
    GC.gc(false)
end

const BYSTANDERS = Vector{String}[]
for round in 1:8
    push!(BYSTANDERS, string.(1:1000))
    race(push!, Int[])
    race((v, i) -> push!(v, string(i)), String[])
    race((v, i) -> i % 5 < 3 ? push!(v, string(i)) : i % 5 == 3 ? pop!(v) : i % 999 == 4 && empty!(v), [])
    for table in (Dict{Int,String}(), IdDict())
        race(table) do d, i
            d[i] = string(i)
            i % 3 == 0 && delete!(d, i)
            i % 5000 == 0 && empty!(d)
            length(get(d, i - 1, ""))
        end
    end
end
GC.gc()
println(all(==(string.(1:1000)), BYSTANDERS))
