# A stale default image is rebuilt once, however many processes start; and Juliet runs without its LLVM plug-in.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
"$root/contrib/install.sh" "$(dirname "$1")/.." "$PWD/copy" 0
juliet=copy/bin/juliet
library=copy/lib/juliet

rm "$library/libjuliet-llvm.so"
[[ $($juliet -E 'f(n) = n < 2 ? n : f(n - 1) + f(n - 2); f(30)') == 832040 ]]

$juliet --no-sysimage --no-native-code --output-sysimage "$library/sys.so" -e ''
sleep 0.05
echo 'const ADDED = 42' >> "$library/sysimg/base/client/exit.jl"
for i in 1 2 3; do $juliet -E 'Base.ADDED' > "out$i" & done
wait
[[ $(cat out1 out2 out3) == $'42\n42\n42' ]]

rm "$library/sys.so"
[[ $($juliet -E 'Base.ADDED') == 42 ]]
[[ -f $library/sys.so && $(ls "$library") != *partial* ]]
