// Stands in for `runtime/native.h` where a file of the native runtime is also compiled for WebAssembly. The linker
// finds these functions by name, and leaves out those that a program does not call.
#pragma once

#define JULIET_NATIVE(Result, name, parameters) extern "C" Result name parameters
