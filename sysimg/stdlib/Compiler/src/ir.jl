# Optimised code.

"`IRCode`: the optimised code of a result, in typed SSA form. It is immutable; see `instructions` and `substitute`."
struct IRCode
    _code::CodeInstance
    _compact::SimpleVector
end

Base.show(io::IO, ir::IRCode) = print(io, chomp(ccall(:juliet_ir_text, Any, (Any,), ir._compact)::String))

"`SSAValue`: an operand that is computed, with its `id` and its `type`. The first ids, from 0, are the arguments."
struct SSAValue
    id::Int
    type::Any
end

"""
    Instruction

One step of an `IRCode`.

- `id`: what `SSAValue`s call its result
- `kind`: `:call` (dynamic dispatch), `:invoke` (a direct call), `:builtin`, `:new`, `:getfield`, `:setfield`, `:phi`,
  `:branch`, `:return` or `:other`
- `target`: the `InferenceResult` of an `:invoke`, the function of a `:builtin`, the index of a field, or `nothing`
- `operands`: each a `Const` or an `SSAValue`; for `:call` and `:invoke`, the callee first
- `type`: that of its result
- `is_in_loop`, `is_cold`: whether it lies in a loop of this code, and on the way to a `throw`
- `allocates`: whether it makes a mutable object on the heap itself
- `lines`: where it is, innermost first, through macros and inlined calls
"""
struct Instruction
    id::Int
    kind::Symbol
    target::Any
    operands::Vector{Union{Const,SSAValue}}
    type::Any
    is_in_loop::Bool
    is_cold::Bool
    allocates::Bool
    lines::Vector{LineNumberNode}
    _ir::IRCode

    function Instruction(ir::IRCode, row::SimpleVector)
        target, operands = row[3], row[4]::SimpleVector
        return new(row[1]::Int, row[2]::Symbol, target isa CodeInstance ? InferenceResult(target) : target,
                   Union{Const,SSAValue}[operand_in(operands[i]) for i in 1:length(operands)], row[5], row[6]::Bool,
                   row[7]::Bool, row[8]::Bool, lines_in(row[9]::SimpleVector), ir)
    end
end

operand_in(@nospecialize(row)) =
    row isa SimpleVector ? SSAValue(row[1]::Int, row[2]) : Const((row::Core.Box).contents)

Base.show(io::IO, instruction::Instruction) =
    print(io, "Instruction(%", instruction.id, " = ", instruction.kind, " :: ", instruction.type, ')')

"`instructions(ir)` lists its `Instruction`s. Each comes before its uses, those in a `:phi` apart."
function instructions(ir::IRCode)
    rows = ccall(:juliet_ir_instructions, Any, (Any,), ir._compact)::SimpleVector
    return Instruction[Instruction(ir, rows[i]::SimpleVector) for i in 1:length(rows)]
end

"""
    substitute(ir, instruction => value...) -> IRCode

A copy of `ir` in which each instruction, with its effects, is replaced by a constant of its type. The copy is optimised
again.
"""
function substitute(ir::IRCode, replacements::Pair{Instruction}...)
    flat = Any[]
    for (instruction, value) in replacements
        instruction._ir._compact === ir._compact || throw(ArgumentError("$instruction belongs to other code"))
        instruction.kind in (:phi, :branch, :return, :other) && throw(ArgumentError("cannot replace $instruction"))
        value isa instruction.type || throw(TypeError(:substitute, instruction.type, value))
        push!(flat, instruction.id, value)
    end
    return IRCode(ir._code, ccall(:juliet_ir_substitute, Any, (Any, Any), ir._compact, Core.svec(flat...)))
end
