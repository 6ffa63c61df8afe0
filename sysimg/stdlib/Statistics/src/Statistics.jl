# Descriptive statistics.

"Means, medians, quantiles, variances and correlations."
module Statistics

Base.include_library_file(Statistics, "moments.jl")
Base.include_library_file(Statistics, "quantiles.jl")

end
