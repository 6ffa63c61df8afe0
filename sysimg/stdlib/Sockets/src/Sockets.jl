# Sockets over descriptors that do not block, so that waiting on one stops only the task.

"`Sockets` has TCP, UDP and Unix domain sockets, IP addresses and name lookup."
module Sockets

import Base: bind, close, closewrite, fd, isless, isopen, parse, print, show, tryparse, unsafe_write, write
using Base: IOError, throw_io_error, wait_readable, wait_writable

export bind

include("addresses.jl")
include("system.jl")
include("lookup.jl")
include("streams.jl")
include("servers.jl")
include("datagrams.jl")

end
