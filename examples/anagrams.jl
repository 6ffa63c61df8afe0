# Finds anagrams among random words, and the pair of them that is furthest apart. It has work for each tier:
#     juliet --profile=anagrams.svg examples/anagrams.jl
using Random

random_words(rng, count) = [randstring(rng, 'a':'h', rand(rng, 4:9)) for _ in 1:count]

signature(word) = String(sort!(collect(word)))

function group_anagrams(words)
    groups = Dict{String,Vector{String}}()
    for word in words
        push!(get!(Vector{String}, groups, signature(word)), word)
    end
    return collect(values(groups))
end

function edit_distance(a, b)
    row = collect(0:length(b))
    for (i, x) in enumerate(a)
        diagonal, row[1] = row[1], i
        for (j, y) in enumerate(b)
            diagonal, row[j + 1] = row[j + 1], min(row[j] + 1, row[j + 1] + 1, diagonal + (x != y))
        end
    end
    return row[end]
end

widest_distance(group) = maximum(edit_distance(a, b) for a in group, b in group)

function main()
    groups = group_anagrams(random_words(Xoshiro(1), 150_000))
    println(length(groups), " groups; the widest is ", maximum(widest_distance, filter(g -> length(g) < 12, groups)), " edits across")
end

main()
