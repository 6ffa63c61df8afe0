# The settings that projects hold for their packages, as the Preferences package asks for them.

const preferences_names = ("JuliaLocalPreferences.toml", "LocalPreferences.toml")

# The name under which a project knows the package with that UUID, or `nothing`.
get_uuid_name(project_file::AbstractString, uuid::UUID) = get_uuid_name(parsed_toml(project_file), uuid)
function get_uuid_name(project::TOML.Table, uuid::UUID)
    optional_uuid(project) == uuid && haskey(project, "name") && return project["name"]::String
    for declared in ("deps", "extras", "weakdeps"), (name, text) in section(project, declared)
        UUID(text) == uuid && return name
    end
    return nothing
end

# `base` with the settings of `overrides`. The key `__clear__` lists settings to drop.
function recursive_prefs_merge(base::TOML.Table, overrides::TOML.Table)
    merged = filter(entry -> !(entry.first in get(overrides, "__clear__", ())), base)
    for (key, value) in overrides
        earlier = get(merged, key, nothing)
        merged[key] = earlier isa TOML.Table && value isa TOML.Table ? recursive_prefs_merge(earlier, value) : value
    end
    return merged
end

# The preferences of one package, or of all. Those of earlier environments win.
function get_preferences(uuid::Union{UUID,Nothing} = nothing)
    merged = TOML.Table()
    for env in reverse(load_path())
        project_file = env_project_file(env)
        project_file isa String || continue
        name = uuid === nothing ? nothing : get_uuid_name(project_file, uuid)
        uuid !== nothing && name === nothing && continue
        local_file = first_file(dirname(project_file), preferences_names)
        for table in (section(parsed_toml(project_file), "preferences"),
                      local_file === nothing ? TOML.Table() : parsed_toml(local_file))
            merged = recursive_prefs_merge(merged, name === nothing ? table : section(table, name))
        end
    end
    return merged
end

# Packages are always loaded from source, so no cache depends on a preference.
record_compiletime_preference(uuid::UUID, key::String) = nothing
record_compiletime_preference(mod::Module, key::String) = nothing

# PrecompileTools asks here which cached code new methods invalidated. Nothing is cached, so there is never any.
baremodule ReinferUtils
debug_method_invalidation(enable::Bool) = nothing
end
