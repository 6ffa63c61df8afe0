# Hints that name the usual cause of an error.
function hint(f, line)
    try
        f()
    catch e
        println(split(sprint(showerror, e), '\n')[line])
    end
end

struct Countdown end
Base.iterate(::Countdown, n = 3) = n == 0 ? nothing : (n, n - 1)
hint(() -> collect(Countdown()), 3)
hint(() -> max([1, 2]), 1)

module Left
export shared
shared() = 1
end
module Right
export shared
shared() = 2
end
using .Left, .Right
hint(() -> shared(), 2)

try
    Base.Experimental.@sync begin
        @async wait(Condition())
        @async error("first failure")
    end
catch e
    println(e.task.exception)
end
flush(stdout)
Core.println("from Core ", 1)
