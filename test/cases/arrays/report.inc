# `@report ex` prints the value of `ex` and its type, or the type of the exception that it throws.
function report(f)
    try
        value = f()
        println(repr(value), " :: ", typeof(value))
    catch problem
        println("throws ", nameof(typeof(problem)))
    end
end

macro report(ex)
    return :(report(() -> $(esc(ex))))
end
