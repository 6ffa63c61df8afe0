# A macro can build an array literal that has a group with no elements.
try
    eval(Expr(:ncat, 6, Expr(:nrow, 4)))
catch error
    println(error.msg)
end
