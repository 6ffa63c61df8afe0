# The C declarations of the `@ccallable` functions and of the structs that they use.

const C_RESERVED_WORDS = """
    alignas alignof and asm auto bool case char class compl default delete double enum explicit extern float friend
    goto inline int long namespace new not operator or private protected public register restrict short signed sizeof
    static switch template this throw typedef typename typeof union unsigned virtual void volatile xor"""

function c_identifier(name::AbstractString)
    text = map(c -> isascii(c) && (isletter(c) || isdigit(c)) ? c : '_', name)
    return isdigit(text[1]) ? "_" * text : text in split(C_RESERVED_WORDS) ? text * "_" : text
end

function c_number_name(@nospecialize(T))
    T === Bool && return "bool"
    T === Float32 && return "float"
    T === Float64 && return "double"
    isconcretetype(T) || return nothing
    T <: Enum && return c_number_name(Enums.basetype(T))
    return T <: BitInteger && sizeof(T) <= 8 ? string(T <: Unsigned ? "uint" : "int", 8 * sizeof(T), "_t") : nothing
end

function crosses_to_c(@nospecialize(T))
    isbitstype(T) || return false
    isprimitivetype(T) && return T <: Union{Ptr,Cstring} || c_number_name(T) !== nothing
    return fieldcount(T) > 0 && all(crosses_to_c, fieldtypes(T))
end

# The structs that the header mentions, each with its name in C.
const CStructs = Vector{Pair{DataType,String}}

function c_type_name!(structs::CStructs, @nospecialize(T))
    crosses_to_c(T) || return "void"
    T === Cstring && return "const char*"
    T === Ptr{Cchar} && return "char*"
    T <: Ptr && return c_type_name!(structs, T.parameters[1]) * "*"
    isprimitivetype(T) && return c_number_name(T)::String
    known = findfirst(entry -> entry.first === T, structs)
    known === nothing || return structs[known].second
    name = c_identifier(join((nameof(T), (p isa DataType ? nameof(p) : p for p in T.parameters)...), '_'))
    while any(entry -> entry.second == name, structs) || any(callable -> callable[1] == name, C_CALLABLES)
        name *= "_"
    end
    push!(structs, T => name)
    return name
end

# A tuple of one type is an array in C. Gives the elements' type and the dimensions, such as "[2][3]".
function c_array_parts(@nospecialize(T))
    T <: Tuple && allequal(fieldtypes(T)) || return T, ""
    element, dimensions = c_array_parts(fieldtype(T, 1))
    return element, "[$(fieldcount(T))]" * dimensions
end

# The structs that it holds by value come first.
function print_c_struct(io::IO, structs::CStructs, printed::Vector{DataType}, T::DataType)
    T in printed && return
    push!(printed, T)
    fields = Any[c_array_parts(field) for field in fieldtypes(T)]
    for (element, _) in fields
        isprimitivetype(element) || print_c_struct(io, structs, printed, element)
    end
    print(io, "\nstruct ", c_type_name!(structs, T), " {\n")
    names = String[]
    for (i, (element, dimensions)) in enumerate(fields)
        name = c_identifier(string(fieldname(T, i)))
        push!(names, name in names ? string(name, i) : name)
        print(io, "    ", c_type_name!(structs, element), ' ', names[i], dimensions, ";\n")
    end
    print(io, "};\n")
end

function _c_header()
    structs, functions, definitions = CStructs(), IOBuffer(), IOBuffer()
    for (name, _, result, types) in C_CALLABLES
        parameters = isempty(types) ? "void" : join(String[c_type_name!(structs, T) for T in types], ", ")
        print(functions, c_type_name!(structs, result), ' ', name, '(', parameters, ");\n")
    end
    printed = DataType[]
    for (T, _) in structs  # which grows meanwhile
        print_c_struct(definitions, structs, printed, T)
    end
    return """
        /* Written by juliet --output-lib. The first call of any of these starts the runtime. */
        #pragma once

        #include <stdbool.h>
        #include <stdint.h>

        #ifdef __cplusplus
        extern "C" {
        #endif
        $(join("\ntypedef struct $name $name;" for (_, name) in structs))
        $(takestring!(definitions))
        $(takestring!(functions))
        #ifdef __cplusplus
        }
        #endif
        """
end
