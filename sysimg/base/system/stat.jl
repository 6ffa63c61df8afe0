# What the file system knows about a file.

export stat, lstat, ispath, isfile, isdir, islink, isfifo, issocket, ischardev, isblockdev, issetuid, issetgid,
    issticky,
       uperm, gperm, operm, filemode, filesize, mtime, ctime, samefile, ismount, isexecutable, diskstat

const UV_ENOENT, UV_EACCES, UV_EEXIST, UV_ENOTDIR, UV_EINVAL, UV_EPIPE = map(Int32, (-2, -13, -17, -20, -22, -32))

uv_message(code::Integer) = unsafe_string(ccall((:uv_strerror, "libuv.so.1"), Cstring, (Cint,), code))
uv_name(code::Integer) = unsafe_string(ccall((:uv_err_name, "libuv.so.1"), Cstring, (Cint,), code))

@noinline throw_io_error(action::String, errno::Integer) =
    throw(IOError("$action: $(uv_message(-errno)) ($(uv_name(-errno)))", -errno))

# Throws if `status` is a failure, describing the call as `name(arguments...)`.
function check_call(status::Integer, name::String, arguments...)
    status >= 0 && return status
    errno = Libc.errno()
    throw_io_error(sprint(show_call, name, arguments...), errno)
end

struct StatStruct
    desc::Union{String,RawFD}
    device::UInt
    inode::UInt
    mode::UInt
    nlink::Int
    uid::UInt
    gid::UInt
    rdev::UInt
    size::Int64
    blksize::Int64
    blocks::Int64
    mtime::Float64
    ctime::Float64
    ioerrno::Int32
end

# `struct stat` of Linux on x86-64.
struct NativeStat
    device::UInt64
    inode::UInt64
    nlink::Int64
    mode::UInt32
    uid::UInt32
    gid::UInt32
    rdev::UInt64
    size::Int64
    blksize::Int64
    blocks::Int64
    atime::NTuple{2,Int64}
    mtime::NTuple{2,Int64}
    ctime::NTuple{2,Int64}
    reserved::NTuple{3,Int64}
end

# A file that is not there is no error: its `StatStruct` is all zeros.
function stat_result(status::Cint, result::RefValue{NativeStat}, desc::Union{String,RawFD})
    if status < 0
        errno = Libc.errno()
        errno in (Libc.ENOENT, Libc.ENOTDIR, Libc.EINVAL) || check_call(status, "stat", desc)
        return StatStruct(desc, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0.0, 0.0, -errno)
    end
    s = result[]
    return StatStruct(desc, s.device, s.inode, s.mode, s.nlink, s.uid, s.gid, s.rdev, s.size, s.blksize, s.blocks,
                      s.mtime[1] + s.mtime[2] / 1e9, s.ctime[1] + s.ctime[2] / 1e9, 0)
end

"`stat(file)`: the size, mode, times and other facts of a path, stream or descriptor."
function stat(path::AbstractString)
    result, name = RefValue{NativeStat}(), String(path)
    return stat_result(ccall(:stat, Cint, (Cstring, Ptr{Cvoid}), name, result), result, name)
end

function stat(descriptor::RawFD)
    result = RefValue{NativeStat}()
    return stat_result(ccall(:fstat, Cint, (Cint, Ptr{Cvoid}), descriptor, result), result, descriptor)
end
stat(descriptor::Integer) = stat(RawFD(descriptor))
stat(s::IOStream) = (flush(s); stat(fd(s)))
stat(info::StatStruct) = info
stat(first::AbstractString, second::AbstractString, rest::AbstractString...) = stat(joinpath(first, second, rest...))

"`lstat(path)`: like `stat`, but of a symbolic link itself and not of what it points to."
function lstat(parts::AbstractString...)
    result, name = RefValue{NativeStat}(), joinpath(parts)
    return stat_result(ccall(:lstat, Cint, (Cstring, Ptr{Cvoid}), name, result), result, name)
end
lstat(info::StatStruct) = info

file_kind(info::StatStruct) = info.mode & 0o170000

"`ispath(path)`: whether anything is at a path."
ispath(file...) = file_kind(stat(file...)) != 0
"`isfile(path)`: whether a path is a regular file."
isfile(file...) = file_kind(stat(file...)) == 0o100000
"`isdir(path)`: whether a path is a directory."
isdir(file...) = file_kind(stat(file...)) == 0o040000
"`islink(path)`: whether a path is a symbolic link."
islink(file...) = file_kind(lstat(file...)) == 0o120000
"`isfifo(path)`: whether a path is a named pipe."
isfifo(file...) = file_kind(stat(file...)) == 0o010000
"`issocket(path)`: whether a path is a socket."
issocket(file...) = file_kind(stat(file...)) == 0o140000
"`ischardev(path)`: whether a path is a character device."
ischardev(file...) = file_kind(stat(file...)) == 0o020000
"`isblockdev(path)`: whether a path is a block device."
isblockdev(file...) = file_kind(stat(file...)) == 0o060000
"`filemode(file)`: the kind and permission bits of a file."
filemode(file...) = stat(file...).mode
"`issetuid(path)`: whether a file has the set-user-ID bit."
issetuid(file...) = filemode(file...) & 0o4000 != 0
"`issetgid(path)`: whether a file has the set-group-ID bit."
issetgid(file...) = filemode(file...) & 0o2000 != 0
"`issticky(path)`: whether a file has the sticky bit."
issticky(file...) = filemode(file...) & 0o1000 != 0
"`uperm(file)`: the owner's permissions: 4 to read, 2 to write and 1 to execute."
uperm(file...) = (filemode(file...) >> 6) % UInt8 & 0x07
"`gperm(file)`: the group's permissions, as for `uperm`."
gperm(file...) = (filemode(file...) >> 3) % UInt8 & 0x07
"`operm(file)`: the permissions of everyone else, as for `uperm`."
operm(file...) = filemode(file...) % UInt8 & 0x07
"`filesize(file)`: the size of a file in bytes."
filesize(file...) = stat(file...).size
"`mtime(file)`: when a file's contents last changed, in seconds since 1970."
mtime(file...) = stat(file...).mtime
"`ctime(file)`: when a file's status last changed, in seconds since 1970."
ctime(file...) = stat(file...).ctime

"`samefile(a, b)`: whether two paths lead to one existing file."
function samefile(a::Union{AbstractString,StatStruct}, b::Union{AbstractString,StatStruct})
    first, second = stat(a), stat(b)
    return ispath(first) && first.device == second.device && first.inode == second.inode
end

"`ismount(path)`: whether a file system is mounted at a path."
function ismount(parts::AbstractString...)
    here, above = lstat(parts...), lstat(parts..., "..")
    return isdir(here) && (here.device != above.device || here.inode == above.inode)
end

may_access(path::AbstractString, permission::Int) = ccall(:access, Cint, (Cstring, Cint), path, permission) == 0
isreadable(path::AbstractString) = may_access(path, 4)
iswritable(path::AbstractString) = may_access(path, 2)
"`isexecutable(path)`: whether this user may execute a file."
isexecutable(path::AbstractString) = may_access(path, 1)

stat_values(info::StatStruct) = tail(ntuple(i -> getfield(info, i), fieldcount(StatStruct)))
==(a::StatStruct, b::StatStruct) = stat_values(a) == stat_values(b)
hash(info::StatStruct, h::UInt) = hash(stat_values(info), h)

function filemode_string(mode::Integer)
    permissions = (mode & (0o400 >> (i - 1)) == 0 ? '-' : letter for (i, letter) in enumerate("rwxrwxrwx"))
    return "?pc?d?b?-?l?s???"[(mode >> 12) & 0xf + 1] * join(permissions)
end

function stat_descriptions(info::StatStruct)
    date(seconds) = Libc.strftime("%FT%T%z", seconds)
    return ["size" => "$(info.size) bytes", "device" => info.device, "inode" => info.inode,
            "mode" => "0o$(string(info.mode; base = 8, pad = 6)) ($(filemode_string(info.mode)))",
                "nlink" => info.nlink,
            "uid" => info.uid, "gid" => info.gid, "rdev" => info.rdev, "blksz" => info.blksize, "blocks" => info.blocks,
            "mtime" => date(info.mtime), "ctime" => date(info.ctime)]
end

function show(io::IO, info::StatStruct)
    details = ispath(info) ? stat_descriptions(info) : [uv_name(info.ioerrno) => uv_message(info.ioerrno)]
    print(io, "StatStruct(", repr(info.desc), join(" $label: $value" for (label, value) in details), ')')
end

function show(io::IO, ::PlainText, info::StatStruct)
    print(io, "StatStruct for ", repr(info.desc))
    ispath(info) || return print(io, "\n ", uv_name(info.ioerrno), ": ", uv_message(info.ioerrno))
    for (label, value) in stat_descriptions(info)
        print(io, '\n', lpad(label, 7), ": ", value)
    end
end

struct DiskStat
    total::UInt64
    used::UInt64
    available::UInt64
end

show(io::IO, disk::DiskStat) =
    print(io, "DiskStat(total=$(disk.total), used=$(disk.used), available=$(disk.available))")

"`diskstat(path = pwd())`: the `total`, `used` and `available` bytes of the file system that holds a path."
function diskstat(path::AbstractString = pwd())
    words = zeros(UInt64, 16)
    check_call(ccall(:statvfs, Cint, (Cstring, Ptr{UInt64}), path, words), "diskstat", path)
    _, block_size, blocks, _, available = words
    return DiskStat(blocks * block_size, (blocks - available) * block_size, available * block_size)
end
