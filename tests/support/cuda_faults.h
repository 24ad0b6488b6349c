#pragma once

#include <string>

// Changes the answers of the CUDA runtime's functions that need a context. The card never faults.
namespace warplight {

constexpr int cuda_out_of_memory = 2;
constexpr int cuda_illegal_address = 700;
constexpr int cuda_unknown_error = 999;

/// That function fails for as long as this lives, and the others still work.
class CudaRefusal {
 public:
  CudaRefusal(const std::string& function, int error);
  CudaRefusal(const CudaRefusal&) = delete;
  CudaRefusal& operator=(const CudaRefusal&) = delete;
  ~CudaRefusal();

  [[nodiscard]] static int refused_calls();
};

/// From pictures that stay on the GPU, since the process began.
std::size_t picture_bytes_fetched();

struct CudaEnd {
  std::string function = {};  ///< Any, if it is empty.
  int calls_before = 0;       ///< Of that function, on all threads.
  int error = cuda_illegal_address;
};

/// From that call on they all do nothing and fail, as after a kernel's fault. So nothing is
/// unmapped or freed either. It lasts until the process ends.
void end_cuda(const CudaEnd& end);

}  // namespace warplight
