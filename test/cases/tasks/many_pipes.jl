# Waits on several pipes begin and end in quick succession, so that descriptors are reused, and none is lost.
totals = asyncmap(1:6) do _
    child = open(`cat`, "r+")
    total = sum(i -> (println(child, i); parse(Int, readline(child))), 1:100)
    close(child.in)
    wait(child)
    total
end
println(totals)
