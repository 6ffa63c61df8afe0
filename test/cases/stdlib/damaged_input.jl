# Damaged serialized data and malformed tables throw errors that say what is wrong, and where.
using DelimitedFiles, Serialization, Test

mutable struct Record
    name::String
    values::Vector{Any}
end
bytes_of(x) = Vector{UInt8}(sprint(serialize, x))
restore(bytes) = deserialize(IOBuffer(bytes))

whole = bytes_of(Record("r", [1.5, :s, Dict(1 => [2, 3]), big(7), (nothing, 2im)]))
println("every truncation is noticed: ", all(n -> try restore(whole[1:n]); false catch e; e isa EOFError end, 0:11:(length(whole) - 1)))
@test_throws "format version 9" restore([whole[1:7]; 0x09; whole[9:end]])
@test_throws "not written by" restore(b"some other file")
@test_throws "unknown tag" restore([whole[1:8]; 0xee])
@test_throws "had the fields (:nome, :values)" restore(codeunits(replace(String(copy(whole)), "name" => "nome")))

serialize("kept", 1)
@test_throws "cannot serialize" serialize("kept", [current_task()])
println("a failure leaves the file: ", deserialize("kept"))

@test_throws "row 2, column 2 (line 4): file entry \"x\"" readdlm(IOBuffer("title\n1,2\n\n3,x\n"), ',', Int; skipstart = 1)
@test_throws "(line 2): missing value" readdlm(IOBuffer("1,2\n3\n"), ',', Int)
@test_throws "(line 3): its quote is never closed" readdlm(IOBuffer("\"a\nb\"\n\"c\n"), ',')
@test_throws "UTF-16" readdlm(IOBuffer("\xff\xfe1\0"))
@test_throws "empty" readdlm(IOBuffer("\n"))
