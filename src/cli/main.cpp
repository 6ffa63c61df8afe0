// The `juliet` program: a thin client of libjulia.
extern "C" int jl_repl_entrypoint(int argc, char** argv);

int main(int argc, char** argv) { return jl_repl_entrypoint(argc, argv); }
