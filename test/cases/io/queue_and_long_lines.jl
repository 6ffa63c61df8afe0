# A PipeBuffer reuses its memory, and lines may be longer than a stream's buffer.
queue = PipeBuffer()
total = 0
for i in 1:2000
    write(queue, i, -i)
    global total += read(queue, Int)
end
println(total, " ", bytesavailable(queue), " ", sum(read(queue, Int) for _ in 1:2000), " ", eof(queue))
write("long.txt", "a"^200_000, "\r\n", "é"^70_000)
println(length.(readlines("long.txt")))
open("long.txt", "r+") do io
    read(io, 10)
    write(io, "XY")
    println(position(io), " ", read(io, Char), " ", String(read(seek(io, 9), 4)))
end
capped = PipeBuffer(maxsize = 4)
println([(write(capped, "abc"), String(read(capped, 2))) for _ in 1:4])
