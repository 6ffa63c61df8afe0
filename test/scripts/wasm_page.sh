# The example page draws its picture in a browser, with the same result as the same code run natively.
set -euo pipefail
juliet=$1
cp "$(dirname "$0")"/../../examples/wasm/{index.html,julia_set.jl} .
"$juliet" --output-wasm julia_set.wasm julia_set.jl
inside=$("$juliet" -L julia_set.jl -E 'draw(Ptr{UInt8}(Libc.malloc(4 * 480^2)), Int32(480), -0.12, 0.74)')

# The page is read from files, and no host name resolves.
timeout 60 chromium --headless --no-sandbox --disable-gpu --user-data-dir="$PWD/profile" --allow-file-access-from-files \
    --disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' --virtual-time-budget=20000 \
    --dump-dom "file://$PWD/index.html" 2> browser.log > page.html
grep -F "<output>$inside pixels are inside the set.</output>" page.html
