# Closures whose type tells only their argument and result types, and that run in the world in which they were made.

Core.eval(Core, :(struct OpaqueClosure{A<:Tuple,R} <: Function
    captures::Any
    world::UInt

    OpaqueClosure{A,R}(f, world::UInt) where {A,R} = new{A,R}(f, world)
end))

function (closure::Core.OpaqueClosure{A,R})(arguments...) where {A,R}
    if !(arguments isa A)
        length(arguments) == fieldcount(A) || throw(MethodError(closure, arguments))
        foreach(typeassert, arguments, fieldtypes(A))
    end
    return Core.invoke_in_world(closure.world, closure.captures, arguments...)::R
end

# The types that are not given come from the method of `f`, and from inference.
function opaque_closure(@nospecialize(f), @nospecialize(arguments), @nospecialize(result))
    A = arguments === nothing ? tuple_type_tail(only(methods(f)).sig) : arguments
    R = result === nothing ? infer_return_type(f, A) : result
    return Core.OpaqueClosure{A,R}(f, tls_world_age())
end

show(io::IO, closure::Core.OpaqueClosure{A,R}) where {A,R} =
    print(io, '(', join(("::$T" for T in A.parameters), ", "), ")->◌::", R)
show(io::IO, ::MIME{Symbol("text/plain")}, closure::Core.OpaqueClosure) = show(io, closure)
print(io::IO, closure::Core.OpaqueClosure) = show(io, closure)
