# Project files may have CRLF line ends; a malformed one is reported with its line.
using TOML
println(TOML.parse("a = 1\r\n[t.u] # note\r\nb = '''x\r\n'''\r\n") == Dict("a" => 1, "t" => Dict("u" => Dict("b" => "x\r\n"))))
for text in ("a = 1\n\nb = [1 2]", "a = 1\na = 2", "[t]\nx = 1\n[t]", "a = {x = 1}\n[a.b]", "a = 1__0", "a = \"\\q\"")
    println(TOML.tryparse(text).line)
end
