# Every hash function across block boundaries, Base64 of all short lengths, mapped files, and lazily opened libraries.
using SHA, Base64, CRC32c, Libdl, Mmap

messages = [UInt8[(7i + n) % 256 for i in 1:n] for n in (0, 55, 72, 112, 135, 300)]
for f in (sha1, sha224, sha256, sha384, sha512, sha2_512_224, sha2_512_256, sha3_224, sha3_256, sha3_384, sha3_512)
    println(bytes2hex(reduce(.⊻, map(f, messages)))[1:32])
end
println(bytes2hex(shake128(messages[2], UInt(20))), " ", bytes2hex(shake256(messages[4], UInt(20))))
println(bytes2hex(hmac_sha3_256(messages[end], "text")), " ", SHA256_CTX(), ", ", SHA1_CTX())
println([crc32c(messages[end][1:n]) for n in (1, 7, 8, 9, 63, 300)])
println(all(n -> base64decode(base64encode(messages[end][1:n])) == messages[end][1:n], 0:20), " ", base64decode("QQ==QQ"))

write("numbers", Int32[1, 2, 3, 4])
println(mmap("numbers", Vector{Int32}), mmap("numbers", Matrix{Int16}, (2, 2), 4))

loads = Ref(0)
libm = LazyLibrary("libm.so.6"; on_load_callback = () -> loads[] += 1)
println(loads[], " ", dlopen(libm) == dlopen(libm), " ", ccall(dlsym(dlopen(libm), :fabs), Cdouble, (Cdouble,), -2), " ", loads[])
