#pragma once

#include <cuda_gl_interop.h>

// Defines what a test program calls in place of a function of the CUDA runtime, which it can reach
// as real_NAME. Each name is also in tests/CMakeLists.txt, for the linker's --wrap. Some are macros
// for a later version's name.
#define QUOTED(name) #name
#define WRAPPED(name, ...)                                          \
  cudaError_t real_##name(__VA_ARGS__) asm("__real_" QUOTED(name)); \
  cudaError_t wrap_##name(__VA_ARGS__) asm("__wrap_" QUOTED(name)); \
  cudaError_t wrap_##name(__VA_ARGS__)
