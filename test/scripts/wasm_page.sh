# The example page draws its picture in a browser, with the same result as the same code run natively.
set -euo pipefail
juliet=$1
cp "$(dirname "$0")"/../../examples/wasm/{index.html,julia_set.jl} .
"$juliet" --output-wasm julia_set.wasm julia_set.jl
inside=$("$juliet" -L julia_set.jl -E 'draw(Ptr{UInt8}(Libc.malloc(4 * 480^2)), Int32(480), -0.12, 0.74)')

shown=$(timeout 60 node "$(dirname "$0")/_page_output.mjs" index.html)
diff <(echo "$shown") <(echo "$inside pixels are inside the set.")
