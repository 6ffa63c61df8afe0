# A standard library triggers an extension only once the program, or a library that it uses, has asked for it.
root = mktempdir()
foreach(folder -> mkpath(joinpath(root, "Host", folder)), ("src", "ext"))
write(joinpath(root, "Host", "Project.toml"), """
    name = "Host"
    uuid = "00000000-0000-0000-0000-000000000001"
    [weakdeps]
    Dates = "ade2ca70-3891-5945-98fb-dc099432e06a"
    [extensions]
    HostDates = "Dates"
    """)
write(joinpath(root, "Host", "src", "Host.jl"), "__precompile__(false)\nmodule Host\nmodule Part end\nend")
write(joinpath(root, "Host", "ext", "HostDates.jl"), "__precompile__(false)\nmodule HostDates end")
pushfirst!(LOAD_PATH, root)
push!(Base.package_callbacks, id -> id.name == "Host" && println("loaded ", id.name))
using Host
println(basename(pathof(Host.Part)), ' ', Base.get_extension(Host, :HostDates))
using TOML
println(Base.get_extension(Host, :HostDates))
