# Descriptions of the machines that binaries are built for, as packages name them.

module BinaryPlatforms

export AbstractPlatform, Platform, HostPlatform, tags, arch, os, libc, wordsize

abstract type AbstractPlatform end

"`Platform(arch, os; tags...)` describes a kind of machine by named strings."
struct Platform <: AbstractPlatform
    tags::Dict{String,String}
end

function Platform(arch::String, os::String, more::Dict{String})
    all_tags = Dict{String,String}(lowercase(key) => lowercase(string(value))
                                   for (key, value) in more if value !== nothing)
    all_tags["arch"], all_tags["os"] = lowercase(arch), lowercase(os)
    all_tags["os"] == "linux" && get!(all_tags, "libc", "glibc")
    return Platform(all_tags)
end

Platform(arch::String, os::String; more...) = Platform(arch, os, Dict{String,Any}(String(k) => v for (k, v) in more))

"`HostPlatform()` describes this machine."
HostPlatform() = Platform(String(Base.Sys.ARCH), String(Base.Sys.KERNEL))

tags(platform::Platform) = platform.tags
arch(platform::AbstractPlatform) = get(tags(platform), "arch", nothing)
os(platform::AbstractPlatform) = get(tags(platform), "os", nothing)
libc(platform::AbstractPlatform) = get(tags(platform), "libc", nothing)
wordsize(platform::AbstractPlatform) = arch(platform) in ("i686", "armv6l", "armv7l") ? 32 : 64

Base.getindex(platform::AbstractPlatform, key::String) = tags(platform)[key]
Base.haskey(platform::AbstractPlatform, key::String) = haskey(tags(platform), key)
Base.:(==)(a::Platform, b::Platform) = a.tags == b.tags
Base.hash(platform::Platform, h::UInt) = hash(platform.tags, h)

end
