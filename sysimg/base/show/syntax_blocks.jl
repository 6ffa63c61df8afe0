# Expressions as Julia source: blocks, definitions, macro calls and the other forms that start with a keyword.

# Writes `opening`, then the statements of `body` on lines of their own, then `closing` on the next.
function write_block(w::SourceWriter, opening::String, @nospecialize(body), indent::Int, closing::String)
    inner = SourceWriter(w.io, w.quoted, false)
    emit(w, opening)
    for statement in (isexpr(body, :block) ? body.args : Any[body])
        emit(w, '\n', ' '^(indent + INDENT_WIDTH))
        write_source(inner, statement, indent + INDENT_WIDTH, STATEMENT)
    end
    emit(w, '\n', ' '^max(indent, 0), closing)
end

# Writes `keyword` and the header, which may be a block of several bindings.
function write_header(w::SourceWriter, keyword, @nospecialize(header), indent::Int)
    parts = isexpr(header, :block) ? filter(part -> !(part isa LineNumberNode), header.args) : Any[header]
    emit(w, keyword, isempty(parts) ? "" : " ")
    write_list(w, parts, ", ", indent)
end

function write_conditional(w::SourceWriter, ex::Expr, indent::Int)
    condition = ex.args[1]
    emit(w, ex.head, ' ')
    if ex.head === :elseif && isexpr(condition, :block, 2) && condition.args[1] isa LineNumberNode
        write_list(w, condition.args, " ", indent)
    else
        write_source(w, ex.head === :elseif && isexpr(condition, :block, 1) ? condition.args[1] :
                     condition, indent + INDENT_WIDTH, 0)
    end
    write_block(w, "", ex.args[2], indent, "")
    length(ex.args) == 2 && return emit(w, "end")
    otherwise = ex.args[3]
    isexpr(otherwise, :elseif) ? write_source(w, otherwise, indent, STATEMENT) :
        write_block(w, "else", otherwise, indent, "end")
end

function write_try(w::SourceWriter, args::Vector{Any}, indent::Int)
    write_block(w, "try", args[1], indent, "")
    if args[3] !== false
        args[2] === false ? emit(w, "catch") : write_header(w, "catch", args[2], indent)
        write_block(w, "", args[3], indent, "")
    end
    length(args) == 5 && write_block(w, "else", args[5], indent, "")
    length(args) >= 4 && args[4] !== false && write_block(w, "finally", args[4], indent, "")
    emit(w, "end")
end

function write_import_path(w::SourceWriter, @nospecialize(path), indent::Int)
    if isexpr(path, :.)
        for (i, part) in enumerate(path.args)
            i > 1 && path.args[i - 1] !== :. && emit(w, '.')
            part === :. || (part isa Symbol && is_macro_name(part)) ? emit(w, part) : write_source(w, part, indent, 0)
        end
    elseif isexpr(path, :as, 2) || (isexpr(path, :(:)) && !isempty(path.args))
        write_import_path(w, path.args[1], indent)
        emit(w, path.head === :as ? " as " : ": ")
        write_import_paths(w, path.args[2:end], indent)
    else
        path isa Symbol && is_macro_name(path) ? emit(w, path) : write_source(w, path, indent, 0)
    end
end

function write_import_paths(w::SourceWriter, paths::Vector{Any}, indent::Int)
    for (i, path) in enumerate(paths)
        i > 1 && emit(w, ", ")
        write_import_path(w, path, indent)
    end
end

# Writes the macro calls that the parser makes of literals as those literals, and returns whether `ex` was one.
function write_macro_literal(w::SourceWriter, ex::Expr)
    3 <= length(ex.args) <= 4 && all(argument -> argument isa String, ex.args[3:end]) || return false
    callee, text, suffix = ex.args[1], ex.args[3], get(ex.args, 4, "")
    callee isa Union{Symbol,GlobalRef} || return false
    name = String(callee isa GlobalRef ? callee.name : callee)
    if callee isa GlobalRef
        name == "@cmd" ? emit(w, '`', text, '`') : name in ("@int128_str", "@uint128_str", "@big_str") ? emit(w, text) :
            return false
    elseif endswith(name, "_str") || endswith(name, "_cmd")
        delimiter = endswith(name, "_str") ? '"' : '`'
        emit(w, chop(name; head = 1, tail = 4), delimiter, escape_raw_string(text, delimiter), delimiter, suffix)
    else
        return false
    end
    return true
end

function write_macro_call(w::SourceWriter, ex::Expr, indent::Int, outer::Int)
    write_macro_literal(w, ex) && return
    callee, location, arguments = ex.args[1], ex.args[2], ex.args[3:end]
    location === nothing || (write_source(w, location, indent, 0); emit(w, ' '))
    callee isa Symbol && (callee === Symbol("@__dot__") || is_macro_name(callee)) ? emit(w, callee) :
        write_source(w, callee, indent, 0)
    outer >= 0 && return write_arguments(w, '(', arguments, ")", indent, false)
    isempty(arguments) || emit(w, ' ')
    write_list(w, arguments, " ", indent)
end

function write_quote(w::SourceWriter, @nospecialize(body), indent::Int)
    body isa Symbol && return show(w.io, body)
    isexpr(body, :block) && return write_block(w, "quote", body, indent, "end")
    emit(w, ':')
    write_enclosed(w, true, body, indent + 2, 0)
end

function write_keyword_form(w::SourceWriter, ex::Expr, indent::Int, outer::Int)
    head, args, count = ex.head, ex.args, length(ex.args)
    if head === :block
        w.in_index ? (emit(w, '('); write_list(w, args, "; ", indent); emit(w, count <= 1 ? ";)" : ")")) :
                     write_block(w, "begin", ex, indent, "end")
    elseif head in (:if, :elseif) && 2 <= count <= 3
        write_conditional(w, ex, indent)
    elseif head in (:for, :while, :let, :function, :macro) && count == 2
        write_header(w, head, args[1], indent)
        write_block(w, "", args[2], indent, "end")
    elseif head in (:function, :macro, :abstract) && count == 1 || (head === :primitive && count == 2)
        emit(w, head, head === :abstract || head === :primitive ? " type " : " ")
        write_list(w, args, " ", indent)
        emit(w, " end")
    elseif head === :struct && count == 3
        write_header(w, args[1] === true ? "mutable struct" : "struct", args[2], indent)
        write_block(w, "", args[3], indent, "end")
    elseif head === :module && count == 3
        write_header(w, args[1] === true ? "module" : "baremodule", args[2], indent)
        write_block(w, "", args[3], indent - INDENT_WIDTH, ' '^min(indent, INDENT_WIDTH) * "end")
    elseif head === :do && count == 2 && isexpr(args[2], :->, 2) && isexpr(args[2].args[1], :tuple)
        write_source(w, args[1], indent, 0)
        write_header(w, " do", Expr(:block, args[2].args[1].args...), indent)
        write_block(w, "", args[2].args[2], indent, "end")
    elseif head === :try && 3 <= count <= 5
        write_try(w, args, indent)
    elseif head in (:break, :continue, :return) &&
        (count == 0 || (head === :return && count == 1 && args[1] === nothing))
        emit(w, head)
    elseif head in (:return, :const) && count == 1 || head in (:global, :local)
        emit(w, head, ' ')
        write_list(w, args, ", ", indent)
    elseif head in (:using, :import, :export, :public)
        emit(w, head, ' ')
        write_import_paths(w, args, indent)
    elseif head === :macrocall && count >= 2
        write_macro_call(w, ex, indent, outer)
    elseif head === :quote && count == 1 && (args[1] isa Symbol || !w.quoted)
        write_quote(w, args[1], indent)
    else
        return false
    end
    return true
end
