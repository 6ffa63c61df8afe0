# Base's own exception types, and the plain ways to raise an error.

export error, rethrow, @assert, KeyError, DimensionMismatch, EOFError, SystemError, MissingException,
    InvalidStateException, CanonicalIndexError

"`KeyError(key)` says that a dictionary or set lacks `key`."
struct KeyError <: Exception
    key::Any
end

"`DimensionMismatch([message])` says that the sizes of arrays do not fit together."
struct DimensionMismatch <: Exception
    msg::AbstractString
end
DimensionMismatch() = DimensionMismatch("")

"`EOFError()` says that a stream ended before a read was complete."
struct EOFError <: Exception end

"`SystemError(prefix[, errno])` says that a call to the operating system failed."
struct SystemError <: Exception
    prefix::String
    errnum::Int32
    extrainfo::Any
end
SystemError(prefix::AbstractString, errnum::Integer) = SystemError(prefix, errnum, nothing)
SystemError(prefix::AbstractString) = SystemError(prefix, unsafe_load(ccall(:__errno_location, Ptr{Cint}, ())))

"`MissingException(message)` says that `missing` turned up where it cannot be used."
struct MissingException <: Exception
    msg::AbstractString
end

"`InvalidStateException(message, state)` says that an object, such as a closed channel, cannot do what was asked."
struct InvalidStateException <: Exception
    msg::String
    state::Symbol
end

"`CanonicalIndexError(func, type)` says that an array type lacks the indexing method that its `IndexStyle` promises."
struct CanonicalIndexError <: Exception
    func::String
    type::Any
end

"`error(parts...)` throws an `ErrorException` whose message is the parts, printed and joined."
@noinline error(message::AbstractString) = throw(ErrorException(message))
@noinline error(@nospecialize(parts...)) = throw(ErrorException(string(parts...)))

"`rethrow([e])`, in a `catch` block, throws the current exception (or `e` in its place) with its original backtrace."
rethrow() = Core._rethrow()
rethrow(@nospecialize(e)) = Core._rethrow(e)

# Out-of-line throwers keep the formatting of a message away from the code that checks for the error.
@noinline throw_argument_error(@nospecialize(parts...)) = throw(ArgumentError(string(parts...)))
@noinline throw_domain_error(@nospecialize(value), @nospecialize(parts...)) =
    throw(DomainError(value, string(parts...)))
@noinline throw_overflow_error(@nospecialize(parts...)) = throw(OverflowError(string(parts...)))
@noinline throw_inexacterror(func::Symbol, @nospecialize(arguments...)) = throw(InexactError(func, arguments...))
@noinline throw_key_error(@nospecialize(key)) = throw(KeyError(key))
@noinline throw_assertion_error(@nospecialize(message)) = throw(AssertionError(string(message)))

"`@assert condition [message]` throws an `AssertionError` unless `condition` is true."
macro assert(condition, messages...)
    message = isempty(messages) ? QuoteNode(condition) : esc(messages[1])
    return Expr(:if, esc(condition), nothing, Expr(:call, GlobalRef(Base, :throw_assertion_error), message))
end
