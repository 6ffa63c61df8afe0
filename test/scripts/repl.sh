# The REPL, on a pseudo-terminal and on a pipe.
set -euo pipefail
python3 "$(dirname "$0")/_repl.py" "$1"

[[ $(printf 'total = 0;\nfor i in 1:3\n total += i\nend\ntotal\nans + 1\n' | "$1" -i --startup-file=no) == $'6\n7' ]]
[[ $(echo 'x + 1' | "$1" -i --startup-file=no -e 'x = 1; error("early")' 2> errors) == 2 ]]
grep -q early errors
