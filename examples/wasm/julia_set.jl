# Draws a Julia set for index.html. Build it, and then serve this folder:
#
#     juliet --output-wasm julia_set.wasm julia_set.jl
#     python3 -m http.server

const MOST_STEPS = 255

function steps_to_escape(z::Complex, c::Complex)
    for step in 0:(MOST_STEPS - 1)
        abs2(z) > 4 && return step
        z = z * z + c
    end
    return MOST_STEPS
end

# Fills a square of RGBA pixels for the parameter `re + im * i`, and gives the number that are inside the set.
Base.@ccallable function draw(address::Ptr{UInt8}, side::Int32, re::Float64, im::Float64)::Int32
    pixels = unsafe_wrap(Array, address, (4, Int(side), Int(side)))
    inside = 0
    for y in 1:side, x in 1:side
        steps = steps_to_escape(complex(3.2 * x / side - 1.6, 1.6 - 3.2 * y / side), complex(re, im))
        inside += steps == MOST_STEPS
        pixels[:, x, y] .= steps == MOST_STEPS ? (0, 0, 0, 255) : (min(6steps, 255), min(3steps, 255), min(60 + steps, 255), 255)
    end
    return inside
end
