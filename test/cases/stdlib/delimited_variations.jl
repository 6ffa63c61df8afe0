# Ragged, blank, quoted and marked tables.
using DelimitedFiles
from(text, arguments...; options...) = println(readdlm(IOBuffer(text), arguments...; options...))

from("\ufeffa,b\r\n1,2\r\n\r\n", ','; header = true)
from("1,2,\n3\n", ',')
from("1, 2 ,a \n", ',')
from("1,2\n\n3,4\n", ','; skipblanks = false)
from("\"1\",\"a\"\"b\"\r\n\"\",\"x\ny\"\r\n", ',')
from("a,b\n", ','; header = true)
from("1,2\n3,4\n", ','; dims = (3, 3))
from("é;ü\n", ';', Char)
from("# title\n1 2 # note\n  \n3\t4", Int; comments = true)
println(repr("text/csv", [1 2; 3 4]))
