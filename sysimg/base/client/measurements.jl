# `--code-coverage`, `--track-allocation` and `--profile`: starting them, and writing their files when the process ends.

# Checks the value of `--code-coverage` or `--track-allocation`, and gives its code and its path.
function file_choice(name::String, value::String)
    startswith(value, '@') && return Int8(3), abspath(value[2:end])
    choice = findfirst(==(value), ("none", "user", "all"))
    choice === nothing && throw(UsageError("invalid argument to --$name ($value)"))
    return Int8(choice - 1), ""
end

# How the paths of the chosen files begin. Only those of the library are relative.
path_prefix(code::Int8, path::String) = code == 1 ? "/" : code == 2 ? "" : string(rstrip(path, '/'), '/')

library_path(file::String) = normpath(bundled_depot(), "sysimg", file)

function expand_output_name(pattern::String)
    return abspath(replace(pattern, "%p" => string(getpid()), "%h" => gethostname(), "%u" => get(ENV, "USER", ""),
                           "%d" => homedir(), "%i" => "0", "%%" => "%"))
end

function check_writable(option::String, path::String)
    is_new = !ispath(path)
    try
        close(open(path, "a"))
    catch e
        e isa SystemError || rethrow()
        throw(UsageError("--$option: cannot write to $path: $(Libc.strerror(e.errnum))"))
    end
    is_new && rm(path)
    return path
end

# From `svec(file, line, total, file, ...)` to the lines and totals of each source file, in order.
function totals_by_file(triples::SimpleVector)
    files = Dict{Symbol,Vector{Pair{Int,Int}}}()
    for i in 1:3:length(triples)
        line = triples[i + 1]::Int
        line > 0 && push!(get!(Vector{Pair{Int,Int}}, files, triples[i]::Symbol), line => triples[i + 2]::Int)
    end
    found = Pair{String,Vector{Pair{Int,Int}}}[]
    for (file, lines) in files
        path = isabspath(String(file)) ? String(file) : library_path(String(file))
        isfile(path) && push!(found, path => lines)
    end
    return sort!(found; by = first)
end

function write_annotated(path::String, lines::Vector{Pair{Int,Int}}, extension::String)
    totals, text = Dict(lines), IOBuffer()
    for (number, line) in enumerate(readlines(path; keep = true))
        print(text, lpad(haskey(totals, number) ? string(totals[number]) : "-", 9), ' ', line)
        endswith(line, '\n') || println(text)
    end
    write(string(path, '.', getpid(), extension), take!(text))
end

# The library and packages may be installed where the user cannot write.
function write_beside_sources(triples::SimpleVector, extension::String)
    for (path, lines) in totals_by_file(triples)
        try
            write_annotated(path, lines, extension)
        catch e
            e isa SystemError || rethrow()
            startswith(path, library_path("")) || println(stderr, "WARNING: ", sprint(showerror, e))
        end
    end
end

# Several processes may add to one file, so all records go in one write.
function append_tracefile(output::String, triples::SimpleVector)
    text = IOBuffer()
    for (path, lines) in totals_by_file(triples)
        println(text, "SF:", path)
        for (line, count) in lines
            println(text, "DA:", line, ',', count)
        end
        println(text, "LH:", count(each -> each.second > 0, lines), "\nLF:", length(lines), "\nend_of_record")
    end
    open(file -> write(file, take!(text)), output, "a")
end

# A run whose results are lost has failed.
function write_at_exit(write_results::Function, option::String)
    atexit() do status
        try
            write_results()
        catch e
            e isa SystemError || rethrow()
            println(stderr, "ERROR: --$option: ", sprint(showerror, e))
            status == 0 && exit(1)
        end
    end
end

function start_coverage(prefix::String, tracefile::Union{String,Nothing})
    write_at_exit("code-coverage") do
        counts = ccall(:juliet_line_counts, Any, ())::SimpleVector
        tracefile === nothing ? write_beside_sources(counts, ".cov") : append_tracefile(tracefile, counts)
    end
    ccall(:juliet_start_counting_lines, Cvoid, (Cstring,), prefix)
end

function start_tracking_allocations(prefix::String)
    atexit() do
        totals = ccall(:juliet_finish_tracking_allocations, Any, ())::SimpleVector
        write_beside_sources(totals, ".mem")
    end
    ccall(:juliet_start_tracking_allocations, Cvoid, (Cstring,), prefix)
end

is_measured(options::Options) = options.code_coverage != 0 || options.malloc_log != 0 || options.profile !== nothing

# The hooks that write the files come first, and so run after the program's own.
function start_measurements(options::Options)
    tracefile, graph = options.output_code_coverage, options.profile
    tracefile === nothing || (tracefile = check_writable("code-coverage", expand_output_name(tracefile)))
    graph === nothing || (graph = check_writable("profile", expand_output_name(graph)))
    options.code_coverage == 0 || start_coverage(path_prefix(options.code_coverage, options.coverage_path), tracefile)
    options.malloc_log == 0 || start_tracking_allocations(path_prefix(options.malloc_log, options.allocation_path))
    graph === nothing || getglobal(LIBRARY_PARENT, :Profile).profile_run(graph, something(options.program, "juliet"))
    return nothing
end
