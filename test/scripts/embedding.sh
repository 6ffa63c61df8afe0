# Installs the build, moves the installation, and runs the hosts in test/embedding against it.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
"$root/contrib/install.sh" "$(dirname "$1")/.." "$PWD/installed" 0
mv installed moved
[[ $(moved/bin/juliet -E '6 * 7') == 42 ]]

read -ra flags <<< "$(PKG_CONFIG_PATH=$PWD/moved/lib/pkgconfig pkg-config --cflags --libs juliet)"
for source in "$root"/test/embedding/*.c; do
    clang-22 -std=gnu11 -O1 -pthread -Wall -Werror "$source" -o host -Wl,--export-dynamic "${flags[@]}"
    ./host | diff - "${source%.c}.out"
done
clang++-22 -x c++ -Wall -Werror "$root/test/embedding/eval_and_call.c" -o host "${flags[@]}"
./host | diff - "$root/test/embedding/eval_and_call.out"

[[ -z $(nm -D --defined-only moved/lib/libjulia.so | grep -v ' jl_') ]]

python3 - <<'END'
import ctypes, signal

def caught_signals():
    return [line for line in open("/proc/self/status") if line.startswith(("SigCgt", "SigIgn"))]

before = caught_signals()
julia = ctypes.CDLL("moved/lib/libjulia.so")
julia.jl_eval_string.restype = ctypes.c_void_p
julia.jl_unbox_int64.restype = ctypes.c_int64
julia.jl_init()
assert caught_signals() == before
assert julia.jl_eval_string(b"error()") is None
total = julia.jl_eval_string(b"sum(length(string(i)) for i in 1:300_000)")
assert julia.jl_unbox_int64(ctypes.c_void_p(total)) == sum(len(str(i)) for i in range(1, 300_001))
julia.jl_atexit_hook(0)
END
