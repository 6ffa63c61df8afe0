# The machine's processors can be listed.
processors = Sys.cpu_info()
println(length(processors) >= Sys.CPU_THREADS, " ", first(processors).model isa String, " ", !isempty(sprint(Sys.cpu_summary)))
