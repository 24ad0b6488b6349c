#pragma once

// Marks mathematics that compiles for both the CPU and the GPU.
#ifdef __CUDACC__
#define WL_HD __host__ __device__ __forceinline__
#else
#define WL_HD inline
#endif
