# The dynamic dispatch, and the allocations in loops, that remain in the optimised code of a program.

function instructions_of(result::InferenceResult)
    code = result.inferred
    return code isa IRCode ? instructions(code) : Instruction[]
end

# Whether a direct call makes an object, other than to grow a container that it was given.
function call_allocates(known::IdDict{InferenceResult,Bool}, result::InferenceResult)
    haskey(known, result) && return known[result]
    known[result] = false
    if is_library(result.method.module)
        (endswith(String(result.method.name), '!') || isbitstype(result.return_type)) && return false
    end
    return known[result] = any(instruction -> allocates(known, instruction), instructions_of(result))
end

function allocates(known::IdDict{InferenceResult,Bool}, instruction::Instruction)
    instruction.is_cold && return false
    return instruction.allocates || (instruction.kind === :invoke && call_allocates(known, instruction.target))
end

operand_types(instruction::Instruction) = Any[operand isa Const ? operand : operand.type for operand in instruction.operands]

function allocation_text(instruction::Instruction)
    if instruction.kind === :invoke && !is_library((instruction.target::InferenceResult).method.module)
        return "allocation in a loop, by " * call_text(operand_types(instruction))
    end
    type = instruction.type
    return type <: Union{Memory,Array,MemoryRef} ? "allocation in a loop, of an array" :
           "allocation in a loop, of a " * type_text(type)
end

function slow_spots(graph::CallGraph, interpreter::Interpreter)
    findings, known, seen = Finding[], IdDict{InferenceResult,Bool}(), Base.IdSet{InferenceResult}()
    for node in graph.own
        # Only a signature of concrete types is compiled as it was inferred here.
        Base.isdispatchtuple(node.result.signature) || continue
        for result in infer(interpreter, node.result.method, node.result.signature)
            result in seen && continue
            push!(seen, result)
            for instruction in instructions_of(result)
                places = own_lines(instruction.lines)
                # What runs once at the top level costs nothing to speak of.
                (isempty(places) || instruction.is_cold || (is_top_level(result.method) && !instruction.is_in_loop)) && continue
                if instruction.kind === :call && !is_library_file(instruction.lines[1].file)
                    kind, message = :dynamic_dispatch, "dynamic dispatch in " * call_text(operand_types(instruction))
                elseif instruction.is_in_loop && allocates(known, instruction)
                    kind, message = :allocation, allocation_text(instruction)
                else
                    continue
                end
                chain = add_callers!(Link[Link(result_text(result), places[end])], node)
                push!(findings, Finding(kind, message, places[1], chain))
            end
        end
    end
    return findings
end
