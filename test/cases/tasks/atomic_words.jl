# flags: -t 4
# Atomic fields under contention, in loops long enough to be compiled part of the way through.
mutable struct Node
    next::Union{Node,Nothing}
end
mutable struct Shared
    @atomic count::Int
    @atomic total::Float32
    @atomic small::UInt8
    @atomic wide::Int128
    @atomic top::Union{Node,Nothing}
end

function push_node!(shared)
    node = Node(nothing)
    while true
        top = node.next = @atomic shared.top
        (@atomicreplace shared.top top => node).success && return
    end
end

function contend(n)
    shared = Shared(0, 0, 0, 0, nothing)
    Threads.@threads for i in 1:n
        @atomic shared.count += i
        @atomic shared.total += 1.0f0
        @atomic shared.small += 0x03
        @atomic shared.wide += Int128(1) << 70
        push_node!(shared)
    end
    nodes, node = 0, @atomicswap shared.top = nothing
    while node !== nothing
        nodes, node = nodes + 1, node.next
    end
    return shared.count, shared.total, shared.small, shared.wide, nodes
end
println(contend(20_000))
