# flags: -t 2
# exit: 1
# stderr: deadlock: every task is blocked
# stderr: 3 other tasks wait at
# stderr: wait_for_ever
# The expected output is reasoned, since Julia 1.12 hangs.
wait_for_ever(channel) = take!(channel)
channel = Channel{Int}()
sleep(0.01)
slow = Threads.@spawn (sleep(1); put!(channel, 1))
println("a timer is no deadlock: ", take!(channel))
foreach(wait, [Threads.@spawn wait_for_ever(channel) for _ in 1:3])
