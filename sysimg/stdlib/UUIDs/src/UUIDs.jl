# Making universally unique identifiers (RFC 9562).

"`UUIDs` makes universally unique identifiers."
module UUIDs

import SHA
using Base: UUID
using Random: AbstractRNG, RandomDevice

export UUID, uuid1, uuid4, uuid5, uuid7, uuid_version

const namespace_dns = UUID(0x6ba7b8109dad11d180b400c04fd430c8)
const namespace_url = UUID(0x6ba7b8119dad11d180b400c04fd430c8)
const namespace_oid = UUID(0x6ba7b8129dad11d180b400c04fd430c8)
const namespace_x500 = UUID(0x6ba7b8149dad11d180b400c04fd430c8)

"`uuid_version(uuid)` says by which method a UUID was made."
uuid_version(uuid::UUID) = Int((uuid.value >> 76) & 0xf)

with_version(bits::UInt128, version::Int) =
    UUID((bits & 0xffffffffffff0fff3fffffffffffffff) | (UInt128(version) << 76) | (UInt128(2) << 62))

"`uuid1([rng])` makes a UUID from the time and a random node."
function uuid1(rng::AbstractRNG = RandomDevice())
    ticks = round(UInt128, time() * 1e7) + 0x01b21dd213814000  # tenths of microseconds since the Gregorian reform
    stamp = ((ticks & 0xffffffff) << 96) | (((ticks >> 32) & 0xffff) << 80) | ((ticks >> 48) << 64)
    return with_version(stamp | rand(rng, UInt64) | (UInt128(1) << 40), 1)
end

"`uuid4([rng])` makes a random UUID."
uuid4(rng::AbstractRNG = RandomDevice()) = with_version(rand(rng, UInt128), 4)

"`uuid5(namespace, name)` is the UUID that always stands for that name in that namespace."
function uuid5(namespace::UUID, name::String)
    digest = SHA.sha1([reinterpret(UInt8, [hton(namespace.value)]); codeunits(name)])
    return with_version(ntoh(only(reinterpret(UInt128, digest[1:16]))), 5)
end

"`uuid7([rng])` makes a random UUID that sorts by the time at which it was made."
uuid7(rng::AbstractRNG = RandomDevice()) =
    with_version((floor(UInt128, time() * 1e3) << 80) | (rand(rng, UInt128) >> 48), 7)

end
