# The row of dots is as wide as the others, wherever its columns are aligned.
screen = IOContext(devnull, :limit => true, :displaysize => (10, 40))
for element in ('x', "text", missing, 1.5, 1 // 2), columns in (3, 30)
    foreach(println ∘ repr, split(sprint(show, "text/plain", fill(element, 20, columns); context = screen), '\n'))
end
