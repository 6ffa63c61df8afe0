# A package's preferences come from the project and its local file, and the local file wins.
uuid = Base.UUID("7a1c0d52-93be-4f06-8d3e-5b2a6c41e9f7")
write("Project.toml", "[deps]\nWidget = \"$uuid\"\n[preferences.Widget]\ncolour = \"red\"\nsize = 2\nshape = \"round\"\n")
write("LocalPreferences.toml", "[Widget]\ncolour = \"blue\"\n__clear__ = [\"shape\"]\n")
pushfirst!(LOAD_PATH, pwd())
println(sort(collect(Base.get_preferences(uuid)); by = first))
println(Base.get_uuid_name(abspath("Project.toml"), uuid), " ", ccall(:jl_generating_output, Cint, ()))
