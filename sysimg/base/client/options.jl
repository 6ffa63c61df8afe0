# The command line, after the runtime has taken out its own options.

export ARGS, PROGRAM_FILE, isinteractive

"`ARGS`: the arguments that follow the program on the command line."
const ARGS = String[]

global PROGRAM_FILE::String = ""
"`PROGRAM_FILE`: the program's file name as it was given on the command line, or an empty string."
PROGRAM_FILE

mutable struct Options
    commands::Vector{Pair{Symbol,String}}  # `:eval`, `:print` or `:load`, in the order given
    program::Union{String,Nothing}
    project::Union{String,Nothing}
    check::Union{String,Nothing}  # what `--check` looks for
    isinteractive::Bool
    quiet::Bool
    check_bounds::Int8  # 0 as the code says, 1 always, 2 never
    depwarn::Int8  # 0 no, 1 yes, 2 as errors
    opt_level::Int8
    startupfile::Int8  # 0 by default, 1 yes, 2 no
    historyfile::Int8  # 0 no, 1 yes
    banner::Int8  # -1 on a terminal, 0 no, 1 yes, 2 short
    compile_enabled::Int8  # 0 no, 1 yes, 2 all, 3 min
    use_compiled_modules::Int8  # 0 no, 1 yes, 2 existing, 3 strict
    can_inline::Int8
    use_sysimage_native_code::Int8
    code_coverage::Int8  # 0 none, 1 user, 2 all, 3 under `coverage_path`
    malloc_log::Int8  # the same, with `allocation_path`
    coverage_path::String
    allocation_path::String
    output_code_coverage::Union{String,Nothing}
    profile::Union{String,Nothing}
end
Options() = Options(Pair{Symbol,String}[], nothing, nothing, nothing, false, false, 0, 0, 2, 0, 1, -1, 1, 1, 1, 1, 0, 0,
                    "", "", nothing, nothing)

const OPTIONS = RefValue(Options())
JLOptions() = OPTIONS[]

# Julia's codes for two more options: `color` is 0 by default, 1 yes, 2 no, and `fast_math` is always "as the code says".
getproperty(options::Options, name::Symbol) =
    name === :color ? Int8(COLOR_OPTION[] === nothing ? 0 : 2 - COLOR_OPTION[]) :
    name === :fast_math ? Int8(0) : getfield(options, name)

"`isinteractive()`: whether this is an interactive session."
isinteractive() = OPTIONS[].isinteractive

struct UsageError <: Exception
    msg::String
end

# `takes` is `:nothing`, `:value` (attached, or the next argument) or `:optional` (attached only).
struct OptionSpec
    long::String
    short::String
    takes::Symbol
    choices::Vector{String}
end

option(long, short, takes, choices...) = OptionSpec(long, short, takes, String[choices...])

# Those that `apply_option!` does not name are accepted, so that scripts written for Julia run, and have no effect.
const OPTION_SPECS = OptionSpec[
    option("eval", "e", :value), option("print", "E", :value), option("load", "L", :value),
    option("startup-file", "", :value, "yes", "no"), option("project", "", :optional),
    option("interactive", "i", :nothing), option("quiet", "q", :nothing),
    option("color", "", :value, "yes", "no", "auto"), option("check-bounds", "", :value, "auto", "yes", "no"),
    option("depwarn", "", :value, "no", "yes", "error"), option("optimize", "O", :optional, "0", "1", "2", "3"),
    option("min-optlevel", "", :value, "0", "1", "2", "3"), option("debug-info", "g", :optional, "0", "1", "2"),
    option("banner", "", :value, "auto", "no", "yes", "short"), option("history-file", "", :value, "no", "yes"),
    option("handle-signals", "", :value, "yes", "no"), option("sysimage-native-code", "", :value, "no", "yes"),
    option("compiled-modules", "", :value, "no", "yes", "existing", "strict"),
    option("pkgimages", "", :value, "yes", "no", "existing"), option("compile", "", :value, "no", "yes", "all", "min"),
    option("inline", "", :value, "no", "yes"), option("math-mode", "", :value, "ieee", "user", "fast"),
    option("warn-overwrite", "", :value, "yes", "no"), option("warn-scope", "", :value, "yes", "no"),
    option("polly", "", :value, "yes", "no"), option("gcthreads", "", :value), option("heap-size-hint", "", :value),
    option("code-coverage", "", :optional), option("track-allocation", "", :optional), option("profile", "", :value),
    option("check", "", :optional, "errors", "performance"), option("home", "H", :value)]

const RUNTIME_OPTION_NAMES =
    ("version", "help", "tier", "gc-stress", "trace-compile", "sysimage", "cpu-target", "threads",
                              "output-sysimage", "no-sysimage", "no-native-code")

@noinline function reject_option(argument::String, name::String)
    known = append!(String[spec.long for spec in OPTION_SPECS], RUNTIME_OPTION_NAMES)
    completions = filter(startswith(name), known)
    nearest = length(name) > 1 && !isempty(completions) ? completions[1] : nearest_spelling(name, known)
    throw(UsageError("unknown option `$argument`" * (nearest === nothing ? "" : "; did you mean `--$nearest`?")))
end

# The field that keeps an option's choice, and the code of its first choice.
const CHOICE_FIELDS = (var"check-bounds" = (:check_bounds, 0), depwarn = (:depwarn, 0), banner = (:banner, -1),
                       var"startup-file" = (:startupfile, 1), var"history-file" = (:historyfile, 0),
                       compile = (:compile_enabled, 0), var"compiled-modules" = (:use_compiled_modules, 0),
                       inline = (:can_inline, 0), var"sysimage-native-code" = (:use_sysimage_native_code, 0))

function apply_option!(options::Options, spec::OptionSpec, value::Union{String,Nothing})
    name = spec.long
    choice = value === nothing ? nothing : findfirst(==(value), spec.choices)
    if choice === nothing && value !== nothing && !isempty(spec.choices)
        throw(UsageError("invalid argument to --$name={$(join(spec.choices, '|'))} ($value)"))
    elseif name == "eval" || name == "print" || name == "load"
        push!(options.commands, Symbol(name) => value::String)
    elseif name == "project"
        options.project = something(value, "@.")
    elseif name == "check"
        options.check = something(value, "errors")
    elseif name == "interactive"
        options.isinteractive = true
    elseif name == "quiet"
        options.quiet = true
    elseif name == "color"
        COLOR_OPTION[] = value == "auto" ? nothing : value == "yes"
    elseif haskey(CHOICE_FIELDS, Symbol(name))
        field, first_code = CHOICE_FIELDS[Symbol(name)]
        setfield!(options, field, Int8(first_code + choice - 1))
    elseif name == "math-mode"
        FastMath.is_allowed = value != "ieee"
    elseif name == "code-coverage" && value !== nothing && endswith(value, ".info") && !startswith(value, '@')
        options.output_code_coverage = value
        options.code_coverage == 0 && (options.code_coverage = 2)
    elseif name == "code-coverage"
        options.code_coverage, options.coverage_path = file_choice(name, something(value, "user"))
    elseif name == "track-allocation"
        options.malloc_log, options.allocation_path = file_choice(name, something(value, "user"))
    elseif name == "profile"
        # `--profile program.jl` must not overwrite the program.
        endswith(lowercase(value::String), ".svg") ||
            throw(UsageError("--profile needs the name of an .svg file, as in --profile=out.svg, not \"$value\""))
        options.profile = value
    elseif name == "optimize"
        options.opt_level = something(choice, 4) - 1
    end
    return nothing
end

# Applies the option at `arguments[i]`, and returns the index of the next argument.
function read_option!(options::Options, arguments::Vector{String}, i::Int)
    argument = arguments[i]
    is_long, finish = startswith(argument, "--"), ncodeunits(argument) + 1
    stop = is_long ? something(findfirst('=', argument), finish) : nextind(argument, 2)
    name = String(unit_slice(argument, is_long ? 3 : 2, stop))
    value = stop == finish ? nothing : String(unit_slice(argument, stop + is_long, finish))
    for spec in OPTION_SPECS
        name == (is_long ? spec.long : spec.short) || continue
        if spec.takes === :nothing && value !== nothing
            is_long && throw(UsageError("option `--$name` does not accept an argument"))
            # Short options may share one dash.
            apply_option!(options, spec, nothing)
            arguments[i] = "-" * value
            return i
        elseif spec.takes === :value && value === nothing
            i < length(arguments) || throw(UsageError("option `$argument` is missing an argument"))
            value = arguments[i += 1]
        end
        apply_option!(options, spec, value)
        return i + 1
    end
    reject_option(argument, String(lstrip(unit_slice(argument, 1, is_long ? stop : finish), '-')))
end

# Reads the options, and leaves the program's own arguments in `ARGS`.
function read_options!(arguments::Vector{String})
    options, i = Options(), 1
    while i <= length(arguments) && ncodeunits(arguments[i]) > 1 && startswith(arguments[i], '-')
        arguments[i] == "--" && (i += 1; break)
        i = read_option!(options, arguments, i)
    end
    if i <= length(arguments) && !has_expression(options)
        options.program = arguments[i]
        i += 1
    end
    empty!(ARGS)
    for j in i:length(arguments)
        push!(ARGS, arguments[j])
    end
    ccall(:juliet_set_code_options, Cvoid, (Int8, Bool, Bool), options.check_bounds, options.can_inline != 0,
          options.use_sysimage_native_code != 0)
    return options
end

has_expression(options::Options) = any(command -> command.first !== :load, options.commands)
