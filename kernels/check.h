#pragma once

#include <cuda_runtime_api.h>

#include <string_view>

#include "core/error.h"
#include "core/text.h"

namespace warplight {

/// After an error that ends the device's context, `cuda_status` reports it as the problem.
[[noreturn]] void throw_cuda_error(cudaError_t status, std::string_view doing);

/// `doing` completes "CUDA failed while ...".
inline void check(cudaError_t status, std::string_view doing) {
  if (status != cudaSuccess) throw_cuda_error(status, doing);
}

}  // namespace warplight
