# Operations that are under way.

public Request, Wait, Test, Waitall, Testall, Waitany, Testany, Waitsome, Testsome, Cancel!

const NULL_REQUEST = Cint(0x2c000000)

"`MPI.Request()`: an operation that is under way, or none."
mutable struct Request
    val::Cint
end
Request() = Request(NULL_REQUEST)

const REQUEST_NULL = Request()
const Requests = AbstractVector{Request}

isnull(request::Request) = request.val == NULL_REQUEST

# The library uses a buffer until its operation ends, even if the program has dropped the request.
const BUFFERS_IN_USE = Base.Lockable(IdDict{Request,Any}())

function start!(f, request::Request, buffer)
    isnull(request) && request !== REQUEST_NULL || throw(ArgumentError("the MPI request is in use"))
    request.val = returned(f)
    @lock BUFFERS_IN_USE BUFFERS_IN_USE[][request] = buffer
    return request
end

# Calls `f(handles, statuses)`, notes which requests it has ended, and returns its result and the statuses.
function progress!(f, requests::Requests)
    handles, statuses = Cint[request.val for request in requests], fill(EMPTY_STATUS, max(length(requests), 1))
    try
        return f(handles, statuses), statuses
    finally
        @lock BUFFERS_IN_USE for (request, handle) in zip(requests, handles)
            (request.val = handle) == NULL_REQUEST && delete!(BUFFERS_IN_USE[], request)
        end
    end
end

"`MPI.Waitall(requests[, MPI.Status])`: wait until all operations have ended."
function Waitall(requests::Requests, wanted::StatusWanted = nothing)
    _, statuses = progress!((h, s) -> @mpi(Waitall(length(h)::Cint, h::Ptr{Cint}, s::Ptr{Status})), requests)
    return wanted === nothing ? nothing : statuses[1:length(requests)]
end

"`MPI.Testall(requests[, MPI.Status])`: whether all operations have ended."
function Testall(requests::Requests, wanted::StatusWanted = nothing)
    ended, statuses = progress!(requests) do h, s
        returned(flag -> @mpi Testall(length(h)::Cint, h::Ptr{Cint}, flag::Ref{Cint}, s::Ptr{Status})) != 0
    end
    return wanted === nothing ? ended : (ended, statuses[1:length(requests)])
end

"`MPI.Wait(request[, MPI.Status])`: wait until an operation has ended."
function Wait(request::Request, wanted::StatusWanted = nothing)
    _, statuses = progress!((h, s) -> @mpi(Wait(h::Ptr{Cint}, s::Ptr{Status})), [request])
    return wanted === nothing ? nothing : statuses[1]
end

"`MPI.Test(request[, MPI.Status])`: whether an operation has ended."
function Test(request::Request, wanted::StatusWanted = nothing)
    ended, statuses = Testall([request], Status)
    return with_status(ended, statuses[1], wanted)
end

# Unlike `MPI.Wait`, this lets other tasks run.
function Base.wait(request::Request)
    while !Test(request)
        yield()
    end
end

one_based(index::Cint) = index == UNDEFINED ? nothing : index + 1

"""
`MPI.Waitany(requests[, MPI.Status])`: wait until an operation ends, and return its index; `nothing` if none is under
way.
"""
function Waitany(requests::Requests, wanted::StatusWanted = nothing)
    index, statuses = progress!(requests) do h, s
        returned(index -> @mpi Waitany(length(h)::Cint, h::Ptr{Cint}, index::Ref{Cint}, s::Ptr{Status}))
    end
    return with_status(one_based(index), statuses[1], wanted)
end

"`MPI.Testany(requests[, MPI.Status])`: whether an operation has ended, and its index or `nothing`."
function Testany(requests::Requests, wanted::StatusWanted = nothing)
    index = Ref(UNDEFINED)
    ended, statuses = progress!(requests) do h, s
        returned(flag -> @mpi Testany(length(h)::Cint, h::Ptr{Cint}, index::Ref{Cint}, flag::Ref{Cint},
                                      s::Ptr{Status})) != 0
    end
    return wanted === nothing ? (ended, one_based(index[])) : (ended, one_based(index[]), statuses[1])
end

for (f, what) in (:Waitsome => "wait until operations end, and return their indices",
                  :Testsome => "the indices of the operations that have ended")
    text = "`MPI.$f(requests[, MPI.Status])`: $what."
    @eval @doc $text function $f(requests::Requests, wanted::StatusWanted = nothing)
        indices = zeros(Cint, length(requests))
        count, statuses = progress!(requests) do h, s
            returned(count -> @mpi $f(length(h)::Cint, h::Ptr{Cint}, count::Ref{Cint}, indices::Ptr{Cint},
                                      s::Ptr{Status}))
        end
        ended = count == UNDEFINED ? nothing : indices[1:count] .+ 1
        return wanted === nothing ? ended : (ended, statuses[1:max(count, 0)])
    end
end

"`MPI.Cancel!(request)`: ask that an operation be given up. It must still be waited for."
Cancel!(request::Request) = @mpi Cancel(request.val::Ref{Cint})
