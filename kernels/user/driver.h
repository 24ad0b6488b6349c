#pragma once

#include <cuda.h>

#include "core/code/kernel_call.h"
#include "kernels/user/shared_library.h"

// Code that was compiled while the program runs is loaded through the driver's own interface, which
// every toolkit from 12.0 has.
namespace warplight {

/// It is opened and not linked, so that the program starts on a computer without one.
const SharedLibrary& cuda_driver();
/// `doing` completes "CUDA failed while ...".
void check_driver(CUresult result, std::string_view doing);

/// Calls a function of the driver, and checks its result.
#define WL_DRIVER(doing, name, ...) \
  check_driver(WL_FUNCTION_OF(cuda_driver(), name)(__VA_ARGS__), doing)

/// A binary in the calling thread's context.
class LoadedKernel {
 public:
  explicit LoadedKernel(const KernelBinary& binary);

  /// The function, once it may take the call's shared memory. An Error if the card could not launch
  /// the call.
  [[nodiscard]] CUfunction ready_for(const KernelCall& call) const;
  /// `pointers` has one for each argument that is no plain value.
  void launch(const KernelCall& call, std::vector<std::byte*> pointers, CUstream stream) const;

 private:
  std::shared_ptr<CUmod_st> module_;
  CUfunction function_ = nullptr;
  int most_threads_ = 0;
};

}  // namespace warplight
