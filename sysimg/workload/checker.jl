# `--check`, on a program with a fault of each kind.

const CHECKED_PROGRAM = """
    struct Item
        size::Int
    end
    const LIMIT = 2
    Base.@kwdef struct Sized
        sizes::NTuple{LIMIT,Int} = (1, 2)
    end
    grown(item; by = 1) = Item(item.size + by)
    items = [Item(1)]
    for item in items
        item.size > 1 ? grown(item; bye = 2) : item.size > 2 ? grown(item, 2) : item.sise
    end
    unused(item) = try map(x -> x.sise, item) catch; lenght(item) end
    """

let Checker = Base.require(Base, :Compiler).Checker
    Checker.check_program(Module(:Checked), CHECKED_PROGRAM, "/program.jl", false)
end
