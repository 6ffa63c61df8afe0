# Channels: queues between tasks. One lock guards all of a channel's state.

export AbstractChannel, Channel, InvalidStateException, put!, take!, isready, isfull, bind

"`AbstractChannel{T}`: the supertype of queues that tasks `put!` values of type `T` into and `take!` them from."
abstract type AbstractChannel{T} end

"`InvalidStateException(message, state)`: a channel was used after it had been closed."
struct InvalidStateException <: Exception
    msg::String
    state::Symbol
end
showerror(io::IO, e::InvalidStateException) = print(io, "InvalidStateException: ", e.msg)
closed_exception() = InvalidStateException("Channel is closed.", :closed)

"""
    Channel{T = Any}(size = 0)
    Channel{T = Any}(f, size = 0; taskref = nothing, spawn = false, threadpool = nothing)

A queue that holds up to `size` values, which may be `Inf`. With no room at all, `put!` waits for a `take!`. The
second form runs `f(channel)` in a new task, and closes the channel when that ends.
"""
mutable struct Channel{T} <: AbstractChannel{T}
    const lock::ReentrantLock
    const takers::WaitQueue
    const putters::WaitQueue
    const watchers::WaitQueue  # which wait for a value without taking it
    const data::Vector{T}
    const sz_max::Int
    n_avail_items::Int  # in `data`, and held by tasks that are blocked in `put!`
    state::Symbol
    excp::Union{Exception,Nothing}

    function Channel{T}(size::Integer = 0) where {T}
        size < 0 && throw(ArgumentError("Channel size must be either 0, a positive integer or Inf"))
        return new{T}(ReentrantLock(), WaitQueue(), WaitQueue(), WaitQueue(), Vector{T}(), size, 0, :open, nothing)
    end
end
Channel{T}(size::AbstractFloat) where {T} = Channel{T}(size == Inf ? typemax(Int) : Int(size))
Channel(size = 0) = Channel{Any}(size)

function Channel{T}(f::Function, size = 0; taskref = nothing, spawn::Bool = false, threadpool = nothing) where {T}
    c = Channel{T}(size)
    task = Task(() -> f(c))
    bind(c, task)
    taskref isa Ref{Task} && (taskref[] = task)
    spawn ? Threads.spawn(task, something(threadpool, :default)) : yield(task)
    return c
end
Channel(f::Function, size = 0; options...) = Channel{Any}(f, size; options...)

eltype(::Type{<:AbstractChannel{T}}) where {T} = T
IteratorSize(::Type{<:Channel}) = SizeUnknown()
push!(c::AbstractChannel, value) = (put!(c, value); c)
popfirst!(c::AbstractChannel) = take!(c)
append!(c::AbstractChannel, values) = (foreach(value -> put!(c, value), values); c)

lock(c::Channel) = lock(c.lock)
unlock(c::Channel) = unlock(c.lock)
trylock(c::Channel) = trylock(c.lock)
lock(f, c::Channel) = lock(f, c.lock)

isbuffered(c::Channel) = c.sz_max != 0
isopen(c::Channel) = (@lock_nofail c c.state) === :open
n_avail(c::Channel) = @lock_nofail c c.n_avail_items
"`isready(c)`: whether the channel has a value to give."
isready(c::Channel) = n_avail(c) > 0
isempty(c::Channel) = n_avail(c) == 0
"`isfull(c)`: whether the channel has no room, so that `put!` would wait."
isfull(c::Channel) = n_avail(c) >= c.sz_max

check_open(c::Channel) = c.state === :open ? nothing : throw(c.excp::Exception)

# What those who wait in a channel are woken with when it is closed.
struct ChannelClosed end

function close(c::Channel, @nospecialize(reason::Exception = closed_exception()))
    @lock c begin
        c.excp, c.state = reason, :closed
        wake(c.takers, ChannelClosed())
        wake(c.watchers)
        wake(c.putters)
    end
    return nothing
end

"`bind(c, task)` closes the channel when the task ends. If it fails, those who use the channel get its failure."
function bind(c::Channel, task::Task)
    when_done(task) do
        @lock c c.state === :open && (istaskfailed(task) ? close(c, TaskFailedException(task)) : close(c))
    end
    return c
end

# Without a buffer, the value goes straight to a task that waits for one.
function try_put!(c::Channel, value)
    check_open(c)
    isbuffered(c) || return wake(c.takers, value, false) > 0
    length(c.data) < c.sz_max || return false
    push!(c.data, value)
    c.n_avail_items += 1
    wake(c.takers)  # all of them, so that they share out the values in the order that Julia programs expect
    wake(c.watchers)
    return true
end

function put_when_possible!(c::Channel, value)
    c.n_avail_items += 1
    try
        while true
            wake(c.watchers)
            wait_unlocked(c.putters, c.lock)
            try_put!(c, value) && return
        end
    finally
        c.n_avail_items -= 1
    end
end

"`put!(c, value)` adds a value to a channel, waiting until there is room for it."
function put!(c::Channel{T}, item) where {T}
    value = convert(T, item)
    @lock c try_put!(c, value) || put_when_possible!(c, value)
    isbuffered(c) || yield()  # the taker goes first, so that a producer is never a value ahead
    return value
end

# The next value, or `ChannelClosed()`.
function take_unless_closed!(c::Channel{T}) where {T}
    @lock c begin
        while isempty(c.data)
            c.state === :open || return ChannelClosed()
            isbuffered(c) || wake(c.putters, nothing, false)
            value = wait_unlocked(c.takers, c.lock)
            isbuffered(c) || return value isa ChannelClosed ? value : value::T
        end
        c.n_avail_items -= 1
        wake(c.putters, nothing, false)
        return popfirst!(c.data)
    end
end

"`take!(c)` removes the oldest value from a channel, waiting until there is one."
function take!(c::Channel)
    value = take_unless_closed!(c)
    return value isa ChannelClosed ? throw(c.excp::Exception) : value
end

function iterate(c::Channel, state = nothing)
    value = take_unless_closed!(c)
    value isa ChannelClosed || return value, nothing
    reason = c.excp::Exception
    return reason isa InvalidStateException && reason.state === :closed ? nothing : throw(reason)
end

function wait(c::Channel)
    @lock c while c.n_avail_items == 0
        check_open(c)
        wait_unlocked(c.watchers, c.lock)
    end
    return nothing
end

function fetch(c::Channel)
    isbuffered(c) || error("`fetch` is not supported on an unbuffered Channel.")
    @lock c begin
        while isempty(c.data)
            check_open(c)
            wait_unlocked(c.watchers, c.lock)
        end
        return c.data[1]
    end
end

function empty!(c::Channel)
    @lock c begin
        c.n_avail_items -= length(c.data)
        empty!(c.data)
        wake(c.putters)
    end
    return c
end

show(io::IO, c::Channel) = print(io, typeof(c), '(', c.sz_max, ')')

function show(io::IO, ::MIME"text/plain", c::Channel)
    show(io, c)
    get(io, :compact, false)::Bool && return
    count = n_avail(c)
    print(io, " (", !isopen(c) ? "closed" : count == 0 ? "empty" : "$count item$(count == 1 ? "" : "s") available", ')')
end
