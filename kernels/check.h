#pragma once

#include <cuda_runtime_api.h>

#include <string_view>

#include "core/error.h"
#include "core/text.h"

namespace warplight {

/// `doing` completes "CUDA failed while ...".
inline void check(cudaError_t status, std::string_view doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Clears it, unless it is one of those that end the context.
  throw Error(concat("CUDA failed while ", doing, ": ", cudaGetErrorString(status), " (error ",
                     static_cast<int>(status), ")"),
              Fault::backend);
}

}  // namespace warplight
