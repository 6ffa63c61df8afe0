# A crash in foreign code prints the Julia backtrace, in every tier and on any thread, and the process dies of the signal.
set -euo pipefail
juliet=$1
ulimit -c 0

cat > crash.jl <<'END'
@noinline measure(address) = @ccall strlen(Ptr{UInt8}(address)::Ptr{UInt8})::Csize_t
@noinline jump(address) = ccall(Ptr{Cvoid}(address), Csize_t, ())
@noinline give_up(_) = @ccall abort()::Csize_t
@noinline outer(inner) = inner(8) + 1
inner = getglobal(Main, Symbol(ARGS[1]))
length(ARGS) > 1 ? wait(Threads.@spawn outer(inner)) : outer(inner)
END

crashes() {  # the signal, the function that crashes and its line, then the command line
    local status=0
    ("$juliet" "${@:4}"; exit) 2> errors || status=$?
    [[ $status == $((128 + $1)) ]] && grep -q "fatal signal $1" errors && grep -q "] $2 at .*crash.jl:$3" errors &&
        grep -q '] outer at .*crash.jl:4' errors || { echo "${*:4}: status $status"; cat errors; exit 1; }
}
for tier in interpret baseline llvm; do
    crashes 11 measure 1 --tier=$tier crash.jl measure
    grep -q 'at address 0x8' errors
    grep -q 'libc\.so' errors
    crashes 11 jump 2 --tier=$tier crash.jl jump
done
crashes 11 measure 1 -t 2 crash.jl measure spawned
crashes 6 give_up 3 crash.jl give_up
