# Measuring the time and the memory that an expression takes.

export @time, @timev, @timed, @showtime, @elapsed, @allocated, @allocations

struct GC_Diff
    allocd::Int
    allocations::Int
    total_time::Int
end

gc_alloc_count(usage::GC_Diff) = usage.allocations
gc_num() = GC_Diff(gc_bytes(), ccall(:juliet_gc_allocation_count, Int, ()), gc_time_ns())
gc_time_ns() = ccall(:juliet_gc_time_ns, Int, ())
GC_Diff(after::GC_Diff, before::GC_Diff) =
    GC_Diff(after.allocd - before.allocd, after.allocations - before.allocations, after.total_time - before.total_time)

function timing_result(value, start::UInt64, before::GC_Diff)
    seconds, usage = (time_ns() - start) / 1e9, GC_Diff(gc_num(), before)
    return (value = value, time = seconds, bytes = usage.allocd, gctime = usage.total_time / 1e9, gcstats = usage,
            lock_conflicts = 0, compile_time = 0.0, recompile_time = 0.0)
end

# `amount` in the largest of `units`, each `step` times the one before, that leaves it above one.
function scaled_amount(amount::Integer, step::Int, units::Tuple, digits::Int)
    unit, scaled = 1, Float64(amount)
    while scaled >= step && unit < length(units)
        unit, scaled = unit + 1, scaled / step
    end
    return string(unit == 1 ? amount : format_float(scaled, 'f', digits), units[unit])
end

format_bytes(bytes::Integer) =
    scaled_amount(bytes, 1024, (bytes == 1 ? " byte" : " bytes", " KiB", " MiB", " GiB", " TiB", " PiB"), 3)

function print_timing(label, seconds::Float64, usage::GC_Diff, verbose::Bool)
    notes = String[]
    if usage.allocd > 0
        count = scaled_amount(usage.allocations, 1000, ("", " k", " M", " G", " T"), 2)
        push!(notes, "$count allocation$(usage.allocations == 1 ? "" : "s"): $(format_bytes(usage.allocd))")
    end
    usage.total_time > 0 && push!(notes, format_float(usage.total_time / 1e7 / seconds, 'f', 2) * "% gc time")
    elapsed = format_float(seconds, 'f', 6)
    println(label === nothing ? lpad(elapsed, 10) : "$label: $elapsed", " seconds",
            isempty(notes) ? "" : " ($(join(notes, ", ")))")
    verbose && println("elapsed time (ns):  ", round(Int, seconds * 1e9), "\ngc time (ns):       ", usage.total_time,
                       "\nbytes allocated:    ", usage.allocd, "\nallocations:        ", usage.allocations)
    return nothing
end

function timed_expression(expression)
    return quote
        local before, start = gc_num(), time_ns()
        timing_result($(esc(expression)), start, before)
    end
end

function reporting_expression(label, expression, verbose::Bool)
    return quote
        local result = $(timed_expression(expression))
        print_timing($(esc(label)), result.time, result.gcstats, $verbose)
        result.value
    end
end

"`@timed ex`: a named tuple of the `value` of `ex`, its `time` in seconds, the `bytes` allocated, and `gctime`."
macro timed(expression)
    return timed_expression(expression)
end

"`@time [label] ex`: the value of `ex`, after printing the time and the memory that it took."
macro time(label, expression)
    return reporting_expression(label, expression, false)
end
macro time(expression)
    return reporting_expression(nothing, expression, false)
end

"`@timev [label] ex`: like `@time`, with the measurements also printed one to a line."
macro timev(label, expression)
    return reporting_expression(label, expression, true)
end
macro timev(expression)
    return reporting_expression(nothing, expression, true)
end

"`@showtime ex`: like `@time`, with the expression as the label."
macro showtime(expression)
    return reporting_expression(string(expression), expression, false)
end

function difference_expression(counter::Function, expression)
    return quote
        local before = $counter()
        $(esc(expression))
        $counter() - before
    end
end

"`@elapsed ex`: the seconds that evaluating `ex` takes."
macro elapsed(expression)
    return :($(difference_expression(time_ns, expression)) / 1e9)
end

measured_bytes() = ccall(:juliet_measured_bytes, Int, ())
measured_objects() = ccall(:juliet_measured_objects, Int, ())

@noinline function difference_in_call(counter::C, f::F, arguments::Vararg{Any,N}) where {C,F,N}
    before = counter()
    Core.donotdelete(f(arguments...))
    return counter() - before
end

# The interpreter boxes every value, so while this runs each function is compiled before its first call.
function measure_call(counter::C, f::F, arguments::Vararg{Any,N}) where {C,F,N}
    ccall(:juliet_set_measuring, Cvoid, (Bool,), true)
    try
        return difference_in_call(counter, f, arguments...)
    finally
        ccall(:juliet_set_measuring, Cvoid, (Bool,), false)
    end
end

# Whether an expression means the same inside a closure.
is_self_contained(@nospecialize(atom)) = true
function is_self_contained(expression::Expr)
    head = expression.head
    head in (:return, :break, :continue, :function, :global, :local, :const, :struct, :using, :import) && return false
    if endswith(String(head), '=') && !startswith(String(head), '.')
        Meta.isexpr(expression.args[1], (:ref, :.)) || return false
    end
    return all(is_self_contained, head === :for || head === :generator ? loop_parts(expression) : expression.args)
end

# The parts of a loop or generator, without the assignments to its own variables.
loop_parts(loop::Expr) = Any[Meta.isexpr(part, :(=)) ? part.args[2] : part for part in loop.args]

is_plain_operand(operand) =
    !(operand isa Expr) && !(operand isa Symbol && Meta.isoperator(operand) && startswith(String(operand), '.'))

function measuring_expression(counter::Function, expression)
    if Meta.isexpr(expression, :call) && all(is_plain_operand, expression.args)
        return Expr(:call, measure_call, counter, map(esc, expression.args)...)
    end
    is_self_contained(expression) || return difference_expression(counter, expression)
    return :(measure_call($counter, () -> $(esc(expression))))
end

"`@allocated ex`: the bytes that evaluating `ex` allocates."
macro allocated(expression)
    return measuring_expression(measured_bytes, expression)
end

"`@allocations ex`: the number of objects that evaluating `ex` allocates."
macro allocations(expression)
    return measuring_expression(measured_objects, expression)
end
