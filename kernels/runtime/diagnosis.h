#pragma once

#include "core/error.h"
#include "kernels/runtime/device.h"

namespace warplight {

/// What CUDA answered about a device. Versions are CUDA's own numbers: 13000 for 13.0.
struct CudaFacts {
  int toolkit = 0;
  int driver = 0;  ///< 0 without one.
  int device = 0;
  int device_count = 0;
  std::string failure = {};  ///< Of asking about the device.
  std::string name = {};
  int capability = 0;
  std::size_t memory_bytes = 0;
  std::string fatal_error = {};  ///< That ended its context.
  std::size_t cache_bytes = 0;
};

/// The problem that they add up to, if any, and its cure.
CudaStatus diagnose(const CudaFacts& facts);

/// What asking for a `cuda` backend throws, where the status has a problem.
Error unavailable(const CudaStatus& status);

/// "13.0".
std::string cuda_version_text(int version);

}  // namespace warplight
