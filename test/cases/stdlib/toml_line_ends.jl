# A document means the same with any line ends, even after a comment.
using TOML
for ending in ("\n", "\r\n", "\r")
    println(TOML.parse(join(("# settings", "size = 3", "[owner]", "name = \"A\""), ending)) == Dict("size" => 3, "owner" => Dict("name" => "A")))
end
