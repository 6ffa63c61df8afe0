# TCP and UDP on the loopback address: many waiting tasks, closing, and failures.
using Sockets
attempt(f) = try f() catch e; typeof(e) end
const host = ip"127.0.0.1"

port, server = listenany(host, 0)
println("port taken: ", attempt(() -> listen(host, port)))
serving = @async @sync for _ in 1:40
    peer = accept(server)
    @async begin
        foreach(line -> println(peer, uppercase(line)), eachline(peer))
        close(peer)
    end
end
replies = asyncmap(1:40) do i
    socket = connect("127.0.0.1", port)
    answers = [(println(socket, "line $i $j"); readline(socket)) for j in 1:5]
    close(socket)
    return answers == ["LINE $i $j" for j in 1:5]
end
wait(serving)
println("replies: ", count(replies))

client = connect(host, port)
peer = accept(server)
println("names: ", getpeername(peer) == getsockname(client))
write(peer, "last words")
close(peer)
println("after the peer closed: ", read(client, String), " ", eof(client))
close(client)
println("write when closed: ", attempt(() -> write(client, "x")))

waiting = @async attempt(() -> accept(server))
yield()
close(server)
close(listen(host, port))
println("accept when closed: ", fetch(waiting))

receiver, sender = UDPSocket(), UDPSocket()
println("bound: ", bind(receiver, host, port), " ", bind(UDPSocket(), host, port))
bind(sender, host, 0)
received = @async recvfrom(receiver)
send(sender, host, port, "ping")
from, message = fetch(received)
send(receiver, from.host, from.port, UInt8[1, 2])
println("datagrams: ", String(message), " ", from.host, " ", recv(sender))
close(receiver)
close(sender)

println("lookup: ", getaddrinfo("127.0.0.1"), " ", getalladdrinfo("127.0.0.1"), " ", host in getipaddrs(; loopback = true))
println(parse(IPv4, "127.1"), " ", parse(IPv6, "::ffff:1.2.3.4"), " ", ip"1:0:0:2:0:0:3:4", " ", islinklocaladdr(ip"fe80::1"))
println(attempt(() -> parse(IPv4, "01.2.3.4")))
