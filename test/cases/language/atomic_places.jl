# Atomic operations on globals, on AtomicMemory and through pointers.
global counter::Int = 1
println(swapglobal!(Main, :counter, 2), " ", modifyglobal!(Main, :counter, +, 5), " ", replaceglobal!(Main, :counter, 7, 8))
println(replaceglobal!(Main, :counter, 7, 9), " ", setglobalonce!(Main, :counter, 0), " ", counter)
println(try swapglobal!(Main, :counter, "text") catch e; typeof(e) end)
memory = AtomicMemory{Any}(undef, 2)
println(@atomiconce(memory[1] = 1), " ", @atomiconce(memory[1] = 2), " ", @atomic(memory[1] += 2), " ", @atomicswap(memory[1] = :a))
println(@atomicreplace(memory[1], :a => :b), " ", @atomic(memory[1]), " ", try @atomic(memory[2]) catch e; typeof(e) end)
cell = Int32[1]
GC.@preserve cell println(unsafe_modify!(pointer(cell), +, Int32(2), :sequentially_consistent), " ", unsafe_swap!(pointer(cell), 9), " ", cell)
