#pragma once

// Marks mathematics that compiles for both the CPU and the GPU.
#ifdef __CUDACC__
#define WL_HD __host__ __device__ __forceinline__
#else
#define WL_HD inline
#endif

// On a GPU, an array stays in registers only if every loop over it is unrolled.
#ifdef __CUDA_ARCH__
#define WL_UNROLL _Pragma("unroll")
#else
#define WL_UNROLL
#endif
