# `download` copies what a URL names, and a failure leaves the destination as it was.
write("source.txt", "contents")
url = "file://" * abspath("source.txt")
println(read(download(url), String), " ", download(url, "copy.txt"), " ", read("copy.txt", String))
println(try download(url * ".absent", "copy.txt") catch e; e isa Exception end, " ", read("copy.txt", String), " ", readdir())
