#pragma once

#include <cuda_runtime_api.h>

#include <string_view>

#include "core/error.h"
#include "core/text.h"

namespace warplight {

/// OutOfMemory where that is the cause. After an error that ends the context of the thread's
/// device, `cuda_status` reports it as the problem.
[[noreturn]] void throw_cuda_error(cudaError_t status, std::string_view doing);

/// `doing` completes "CUDA failed while ...".
inline void check(cudaError_t status, std::string_view doing) {
  if (status != cudaSuccess) throw_cuda_error(status, doing);
}

/// Makes it the thread's device. A failure is that device's, not the one's that the thread had.
void set_device(int device, std::string_view doing);

}  // namespace warplight
