# What the C API needs of the library when Juliet is embedded in another program.

function _start_as_guest()
    init_process()
    # The host prints too, and would otherwise overtake what Julia printed earlier.
    STANDARD_OUTPUT.buffering = :none
    OPTIONS[] = read_options!(String[])
    continue_random_state(SHIPPED_RANDOM_STATE[])
    run_module_initializers()
    return nothing
end

_wrap_host_array(::Type{Array{T,N}}, data::Ptr{Cvoid}, dimensions::Dims{N}, own::Bool) where {T,N} =
    unsafe_wrap(Array, Ptr{T}(data), dimensions; own)
