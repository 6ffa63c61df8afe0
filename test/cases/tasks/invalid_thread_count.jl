# env: JULIA_NUM_THREADS=many
# exit: 1
# stderr: invalid value "many" for JULIA_NUM_THREADS
println("not reached")
