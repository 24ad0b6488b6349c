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

// Compiles a loop for AVX2 with FMA as well as for the baseline, and picks one at start-up, as
// OpenCV does for its own loops. Both give the same bits. The choice is made before a sanitizer's
// runtime has started, so such builds have only the baseline.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__) && \
    !defined(__SANITIZE_THREAD__)
#define WL_VECTORISED __attribute__((flatten, target_clones("arch=x86-64-v3", "default")))
#else
#define WL_VECTORISED
#endif

// Says that no turn of the next loop reads what another writes.
#ifdef __clang__
#define WL_INDEPENDENT
#else
#define WL_INDEPENDENT _Pragma("GCC ivdep")
#endif
