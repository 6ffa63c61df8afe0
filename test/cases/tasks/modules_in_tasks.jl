# Tasks that are each in the middle of a module do not see one another's initializers.
@sync for name in (:A, :B)
    @async Core.eval(Main, :(module $name
        module Inner
            __init__() = println("inner of ", $(String(name)))
        end
        yield()
        __init__() = println($(String(name)))
    end))
end
