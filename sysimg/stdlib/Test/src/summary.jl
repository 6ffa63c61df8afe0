# The table of counts that the outermost test set prints.

"`Test.TestCounts`: the results of a test set itself, and the `cumulative_` ones of the sets inside it."
struct TestCounts
    customized::Bool
    passes::Int
    fails::Int
    errors::Int
    broken::Int
    cumulative_passes::Int
    cumulative_fails::Int
    cumulative_errors::Int
    cumulative_broken::Int
    duration::String
end

totals(counts::TestCounts) = (counts.passes + counts.cumulative_passes, counts.fails + counts.cumulative_fails,
                              counts.errors + counts.cumulative_errors, counts.broken + counts.cumulative_broken)

format_duration(::AbstractTestSet) = "?s"
function format_duration(set::DefaultTestSet)
    set.time_end === nothing && return ""
    minutes, seconds = divrem(round(set.time_end - set.time_start; digits = 1), 60)
    text = Base.format_float(seconds, 'f', 1)
    return minutes == 0 ? text * 's' : "$(Int(minutes))m$(lpad(text, 4, '0'))s"
end

"`Test.get_test_counts(set)`: the `TestCounts` of a test set; other types of set extend it to appear in the summary."
get_test_counts(set::AbstractTestSet) = TestCounts(false, 0, 0, 0, 0, 0, 0, 0, 0, format_duration(set))

function get_test_counts(set::DefaultTestSet)
    own, inner = [set.n_passed, 0, 0, 0], [0, 0, 0, 0]
    for result in set.results
        if result isa AbstractTestSet
            for (i, count) in enumerate(totals(get_test_counts(result)))
                inner[i] += count
            end
        else
            own[result isa Fail ? 2 : result isa Error ? 3 : 4] += 1
        end
    end
    return TestCounts(true, own..., inner..., format_duration(set))
end

results(set::DefaultTestSet) = set.results
results(::AbstractTestSet) = ()
print_verbose(set::DefaultTestSet) = set.verbose
print_verbose(::AbstractTestSet) = false

struct SummaryRow
    label::String
    counts::Vector{Int}  # in the order of `COLUMNS`
    duration::String
end

const COLUMNS = (("Pass", :green), ("Fail", Base.error_color()), ("Error", Base.error_color()),
                 ("Broken", Base.warn_color()), ("Total", Base.info_color()))

# Inner sets get rows of their own only if there is a failure to find among them, or the set is verbose.
function add_rows!(rows::Vector{SummaryRow}, set::AbstractTestSet, depth::Int)
    counts = get_test_counts(set)
    passes, fails, errors, broken = totals(counts)
    label = hasproperty(set, :description) ? set.description : nameof(typeof(set))
    push!(rows,
          SummaryRow(string("  "^depth, label), [passes, fails, errors, broken, sum(totals(counts))], counts.duration))
    fails + errors > 0 || print_verbose(set) || return rows
    for result in results(set)
        result isa AbstractTestSet && add_rows!(rows, result, depth + 1)
    end
    return rows
end

"`Test.print_test_results(set)`: print the summary table of a test set."
function print_test_results(set::AbstractTestSet, depth::Int = 0)
    rows = add_rows!(SummaryRow[], set, depth)
    label_width = max(textwidth("Test Summary:"), maximum(row -> textwidth(row.label), rows))
    shown = [i for i in 1:length(COLUMNS) if rows[1].counts[i] > 0 || i == length(COLUMNS)]
    widths = [max(length(COLUMNS[i][1]), ndigits(rows[1].counts[i])) for i in 1:length(COLUMNS)]
    timed = !(set isa DefaultTestSet) || set.showtiming
    time_width = max(4, maximum(row -> length(row.duration), rows))
    printstyled(rpad("Test Summary:", label_width), " | "; bold = true)
    foreach(i -> printstyled(lpad(COLUMNS[i][1], widths[i]), "  "; bold = true, color = COLUMNS[i][2]), shown)
    timed && printstyled(lpad("Time", time_width); bold = true)
    println()
    for row in rows
        print(rpad(row.label, label_width), " | ")
        for i in shown
            text = row.counts[i] > 0 || i == length(COLUMNS) ? string(row.counts[i]) : ""
            printstyled(lpad(text, widths[i]), "  "; color = COLUMNS[i][2])
        end
        println(timed ? lpad(row.duration, time_width) : "")
    end
end
