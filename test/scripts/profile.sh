# --profile and the Profile library. Each piece of work goes on until it has been seen, so no time is assumed.
set -euo pipefail
juliet=$1
patience=100
[[ -z ${JULIET_SANITIZE:-} ]] || patience=600

cat > library.jl <<'END'
using Profile, Test
@inline inner(x) = x * 1.0000001 + sin(x)
@noinline function work(n)
    x = 1.0
    for i in 1:n
        x = inner(x) + 1 / x
    end
    x
end
@noinline outer(depth) = depth == 0 ? work(5_000) : outer(depth - 1) + 1
has_seen(name) = any(frames -> any(frame -> frame.func === name, frames), values(Profile.retrieve()[2]))
report(; options...) = sprint(io -> Profile.print(IOContext(io, :displaysize => (24, 300)); options...))
catches_sigprof() = isodd(parse(UInt64, match(r"SigCgt:\s*(\w+)", read("/proc/self/status", String))[1]; base = 16) >> 26)

@test Profile.init() == (10^7, 0.001) && isempty(Profile.fetch()) && !catches_sigprof()
@test @profile(catches_sigprof()) && !catches_sigprof()
@test_throws ErrorException @profile error("stops")
@test !Profile.is_running()
Profile.init(delay = 0.0002)
# Ever longer pieces, since on a busy machine the sampler may never wake during a short one.
for calls in Iterators.map(n -> 2^n, 0:20)
    @profile fetch(Threads.@spawn foreach(outer, fill(3, calls)))
    has_seen(:inner) && break
end
@test has_seen(:inner)
@test all(caller -> caller[2].func === :work, Profile.callers("inner"))
ARGS == ["sampling only"] && exit()

@test occursin(r"outer.*\n(.*\n)*.*library.jl:6  work", report())
@test occursin(r"^ +\d+ +\d+ .*library.jl +2 inner(\(x\))?$"m, report(format = :flat, sortedby = :count))
@test count("outer", report(recur = :flat)) < count("outer", report())
@test !occursin("inner", report(maxdepth = 1)) && !occursin("inner", report(mincount = 10^9))
@test occursin(r"Thread \d+\n Task 0x", report(groupby = [:thread, :task]))
data, frames = Profile.retrieve()
@test report() == sprint(io -> Profile.print(IOContext(io, :displaysize => (24, 300)), Profile.flatten(data, frames)...))
@test Profile.strip_meta(Profile.add_fake_meta(Profile.fetch(include_meta = false))) == Profile.strip_meta(data)
@test_throws ArgumentError Profile.print(format = :round)
@test_throws ArgumentError Profile.init(delay = 0)
Profile.clear()
@test_logs (:warn, r"no samples") report()
Profile.init(n = 100)
@profile while !Profile.is_buffer_full()
    outer(3)
end
@test length(@test_logs (:warn, r"buffer is full") Profile.fetch()) <= 100

# Signals arrive in task switches, collections, throws and overflows.
endless(n) = endless(n + 1) + 1
Profile.init(20_000, 1e-5)
@profile @sync for i in 1:100
    Threads.@spawn for j in 1:20
        try
            j == 1 && i % 50 == 0 ? endless(1) : error(string(collect(1:1000)))
        catch
            yield()
        end
    end
end
@test occursin("Total snapshots", report(C = true, maxdepth = 5, recur = :flat))
END
timeout $patience "$juliet" -t 2 library.jl
for tier in interpret baseline llvm; do timeout $patience "$juliet" -t 2 --tier=$tier library.jl 'sampling only'; done

cat > 'a<b>&c.jl' <<'END'
using Profile
@noinline var"<script>&\"\x01"(n) = sum(i -> sqrt(i), 1:n)
while isempty(Profile.callers("<script>&\"\\x01"))
    @profile fetch(Threads.@spawn var"<script>&\"\x01"(1_000_000))
end
Profile.clear()
exit(4)
END
timeout $patience "$juliet" -t 2 --profile=graph.svg 'a<b>&c.jl' || [[ $? == 4 ]]
python3 - <<'END'
from xml.etree import ElementTree
titles = [title.text for title in ElementTree.parse("graph.svg").iter("{http://www.w3.org/2000/svg}title")]
assert any(title.startswith('<script>&"') and "a<b>&c.jl:2" in title for title in titles), titles
END

mkdir folder.svg
for path in missing/graph.svg folder.svg; do
    "$juliet" --profile $path -e 'print("ran")' > output 2> errors && exit 1
    [[ ! -s output ]]
    grep -q -- '--profile: cannot write to' errors
done

echo 'error("fails")' | tee program.jl > kept
"$juliet" --profile program.jl 2> errors < /dev/null && exit 1
grep -q 'needs the name of an .svg file' errors
cmp program.jl kept

"$juliet" --profile=unheard.svg program.jl 2> /dev/full && exit 1
[[ -s unheard.svg ]]

ln -s /dev/full full.svg
"$juliet" --profile=full.svg -e 1 2> errors && exit 1
grep -q -- '--profile: .*No space left' errors

"$juliet" --profile=deep.svg -e '
    spin() = (start = time(); while time() < start + 0.05 end; 0)
    even(n) = n == 0 ? spin() : odd(n - 1) + 1
    odd(n) = even(n - 1) + 1
    even(1000)'
(($(grep -c '<title>odd' deep.svg) < 20))
