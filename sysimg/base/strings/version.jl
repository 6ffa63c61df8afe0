# Version numbers, ordered as semantic versioning orders them.

export VersionNumber, @v_str, VERSION

const VersionIdentifiers = Tuple{Vararg{Union{UInt64,String}}}

is_version_word(s::AbstractString) = all(c -> isascii(c) && (isletter(c) || isdigit(c) || c == '-'), s)

function version_identifiers(identifiers::Tuple, kind::String)
    return map(identifiers) do identifier
        if identifier isa Integer
            identifier >= 0 || throw(ArgumentError("invalid negative $kind identifier: $identifier"))
            return UInt64(identifier)
        end
        valid = isempty(identifier) ? length(identifiers) == 1 : is_version_word(identifier) &&
            !all(isdigit, identifier)
        valid || throw(ArgumentError("invalid $kind identifier: $(repr(identifier))"))
        return String(identifier)
    end
end

"`VersionNumber(major, minor = 0, patch = 0, prerelease = (), build = ())`, `VersionNumber(text)`: a version."
struct VersionNumber
    major::UInt32
    minor::UInt32
    patch::UInt32
    prerelease::VersionIdentifiers
    build::VersionIdentifiers

    VersionNumber(major::Integer, minor::Integer = 0, patch::Integer = 0, prerelease::Tuple = (), build::Tuple = ()) =
        new(major, minor, patch, version_identifiers(prerelease, "pre-release"), version_identifiers(build, "build"))
end

VersionNumber(version::VersionNumber) = version
VersionNumber(parts::Tuple) = VersionNumber(parts...)
VersionNumber(text::AbstractString) = parse(VersionNumber, text)

# The identifiers between the dots of `text`, or `nothing` if one is not well formed.
function tryparse_identifiers(text::AbstractString)
    isempty(text) && return ("",)
    identifiers = Any[]
    for word in eachsplit(text, '.')
        (isempty(word) || !is_version_word(word)) && return nothing
        push!(identifiers, all(isdigit, word) ? tryparse(UInt64, word) : String(word))
    end
    return nothing in identifiers ? nothing : (identifiers...,)
end

function tryparse(::Type{VersionNumber}, text::AbstractString)
    s = strip(String(text))
    s == "∞" && return typemax(VersionNumber)
    startswith(s, ('v', 'V')) && (s = SubString(s, 2))
    sections = split(s, '+'; limit = 2)
    build = length(sections) == 2 ? tryparse_identifiers(sections[2]) : ()
    release = sections[1]
    cut = something(findfirst(c -> !isdigit(c) && c != '.', release), ncodeunits(release) + 1)
    suffix = unit_slice(release, cut, ncodeunits(release) + 1)
    prerelease = isempty(suffix) ? () : tryparse_identifiers(chopprefix(suffix, "-"))
    numbers = Any[tryparse(UInt32, field) for field in eachsplit(unit_slice(release, 1, cut), '.')]
    (build === nothing || prerelease === nothing || nothing in numbers || length(numbers) > 3) && return nothing
    prerelease === ("",) && build !== () && return nothing
    return VersionNumber(numbers[1], get(numbers, 2, 0), get(numbers, 3, 0), prerelease, build)
end

function parse(::Type{VersionNumber}, text::AbstractString)
    version = tryparse(VersionNumber, text)
    version === nothing && throw(ArgumentError("invalid version string: $text"))
    return version
end

"`v\"1.2.3\"`: a `VersionNumber` literal."
macro v_str(text)
    return VersionNumber(text)
end

typemin(::Type{VersionNumber}) = VersionNumber(0, 0, 0, ("",), ())
typemax(::Type{VersionNumber}) = VersionNumber(typemax(UInt32), typemax(UInt32), typemax(UInt32), (), ("",))

# Numbers come before words, except that the empty word comes first of all.
function compare_identifiers(@nospecialize(a::Tuple), @nospecialize(b::Tuple))
    for k in 1:min(length(a), length(b))
        x, y = a[k], b[k]
        order = typeof(x) === typeof(y) ? cmp(x, y)::Int : x === "" ? -1 : y === "" ? 1 : x isa String ? 1 : -1
        order == 0 || return order
    end
    return cmp(length(a), length(b))
end

# Foldable, so that inference leaves out the code for other versions.
@assume_effects :foldable function isless(a::VersionNumber, b::VersionNumber)
    numbers_a, numbers_b = (a.major, a.minor, a.patch), (b.major, b.minor, b.patch)
    numbers_a == numbers_b || return isless(numbers_a, numbers_b)
    isempty(a.prerelease) == isempty(b.prerelease) || return isempty(b.prerelease)
    order = compare_identifiers(a.prerelease, b.prerelease)
    order == 0 || return order < 0
    # A bare `+` stands above every build.
    (a.build === ("",) || b.build === ("",)) && return a.build !== ("",)
    return compare_identifiers(a.build, b.build) < 0
end

==(a::VersionNumber, b::VersionNumber) = a === b
hash(v::VersionNumber, h::UInt) = hash((v.major, v.minor, v.patch, v.prerelease, v.build), h + 0x5f3b1c9d)

Broadcast.broadcastable(v::VersionNumber) = Ref(v)

thispatch(v::VersionNumber) = VersionNumber(v.major, v.minor, v.patch)
thisminor(v::VersionNumber) = VersionNumber(v.major, v.minor)
thismajor(v::VersionNumber) = VersionNumber(v.major)
nextpatch(v::VersionNumber) = v < thispatch(v) ? thispatch(v) : VersionNumber(v.major, v.minor, v.patch + 1)
nextminor(v::VersionNumber) = v < thisminor(v) ? thisminor(v) : VersionNumber(v.major, v.minor + 1)
nextmajor(v::VersionNumber) = v < thismajor(v) ? thismajor(v) : VersionNumber(v.major + 1)

function print(io::IO, v::VersionNumber)
    v == typemax(VersionNumber) && return print(io, '∞')
    print(io, v.major, '.', v.minor, '.', v.patch)
    isempty(v.prerelease) || print(io, '-', join(v.prerelease, '.'))
    isempty(v.build) || print(io, '+', join(v.build, '.'))
    return nothing
end
show(io::IO, v::VersionNumber) = print(io, "v\"", v, '"')

"`VERSION`: the version of the Julia language that this runtime implements."
const VERSION = VersionNumber(1, 12, 5)
