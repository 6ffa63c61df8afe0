function straight(x)
    y = x + 1
    y * 2
end
function loops(n)
    s = 0
    for i in 1:n
        i == 2 && continue
        if i % 2 == 0
            s += straight(i)
        elseif i < 0
            s -= 1
        end
    end
    for x in [1, 2, 3]
        s += x
    end
    while s > 0
        s ÷= 2
    end
    return s
end
constant() = 1
Base.@assume_effects :foldable promised(x) = x + 1
function folded(x, y = 2; z = 3)
    constant() + promised(1) + straight(1)
end
function guarded()
    try
        error("thrown")
        straight(1)
    catch
        constant()
    finally
        constant()
    end
end
function never_called()
    1
end
function threaded(n)
    Threads.@threads for i in 1:n
        straight(i)
    end
end
loops(2_000_000)
for i in 1:1000
    folded(i)
end
guarded()
threaded(200_000)
