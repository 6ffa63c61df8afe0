# TCP and UDP over IPv6's loopback address, and Unix domain sockets in a temporary folder.
using Sockets

function exchange(server, address...)
    @async (peer = accept(server); write(peer, uppercase(readline(peer))); close(peer))
    client = connect(address...)
    println(client, "hello")
    reply = read(client, String)
    foreach(close, (client, server))
    return reply
end

# A machine may have IPv6 turned off.
host = try close(listen(ip"::1", 0)); ip"::1" catch; ip"127.0.0.1" end
port, server = listenany(host, 0)
println(exchange(server, host, port))

receiver, sender = UDPSocket(), UDPSocket()
bind(receiver, host, port)
bind(sender, host, 0)
send(sender, host, port, "ping")
from, message = recvfrom(receiver)
println(String(message), " ", from.host == host)
foreach(close, (receiver, sender))

mktempdir() do folder
    path = joinpath(folder, "socket")
    println(exchange(listen(path), path), " ", ispath(path))
    println(try connect(path) catch e; typeof(e), e.code end)
end
