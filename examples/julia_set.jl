# Draws a Julia set in the terminal. Usage: juliet examples/julia_set.jl [columns]

const SHADES = " .:-=+*#%@"

"How many steps of `z -> z^2 + c` it takes to leave the circle of radius 2, up to `limit`."
function escape_time(z::Complex, c::Complex, limit::Integer)
    for step in 0:limit-1
        abs2(z) > 4 && return step
        z = z * z + c
    end
    return limit
end

"The mean escape time over `samples`² points of the cell with the given corner and size."
function cell_mean(corner::Complex, width::Real, height::Real, c::Complex; samples::Integer = 12, limit::Integer = 300)
    total = 0
    for i in 1:samples, j in 1:samples
        total += escape_time(corner + complex(width * i / samples, -height * j / samples), c, limit)
    end
    return total / (samples^2 * limit)
end

function draw(io::IO, c::Complex, columns::Integer)
    rows = max(1, columns ÷ 3)
    width, height = 3.2 / columns, 2.0 / rows
    for row in 0:rows-1
        means = [cell_mean(complex(column * width - 1.6, 1.0 - row * height), width, height, c) for column in 0:columns-1]
        println(io, rstrip(join(SHADES[1 + floor(Int, sqrt(mean) * (length(SHADES) - 1))] for mean in means)))
    end
end

draw(stdout, complex(-0.8, 0.156), isempty(ARGS) ? 78 : parse(Int, ARGS[1]))
