#include "kernels/display/device_picture.h"
#include "kernels/probes/trials.h"
#include "kernels/runtime/diagnosis.h"

namespace warplight {

std::string cuda_build() { return {}; }

CudaStatus cuda_status(int /*device*/) {
  CudaStatus status;
  status.problem = "this build has no CUDA kernels";
  status.cure =
      "install the CUDA Toolkit from https://developer.nvidia.com/cuda-downloads and build again";
  return status;
}

double cuda_instructions_per_ms(int /*device*/) { return 0; }

void on_fatal_cuda_error(const std::function<void(int)>& /*tell*/) {}

double cuda_startup_ms() { return 0; }

int cuda_device_count() { return 0; }

std::shared_ptr<void> pin_in_place(std::byte* /*memory*/, std::size_t /*bytes*/) { return nullptr; }

bool is_pinned(const Rows& /*rows*/) { return false; }

std::unique_ptr<Backend> make_cuda_backend(int device) { throw unavailable(cuda_status(device)); }

// Nothing can call these without a `cuda` backend.
std::unique_ptr<DevicePicture> make_device_picture(const Shape& /*shape*/) { return nullptr; }
void floor_trials(Backend& /*backend*/, std::size_t /*bytes*/, const TakeTrial& /*take*/) {}
void bus_trials(Backend& /*backend*/, std::size_t /*bytes*/, const TakeTrial& /*take*/) {}
void allocation_trials(Backend& /*backend*/, std::size_t /*bytes*/, const TakeTrial& /*take*/) {}
void padding_trials(Backend& /*backend*/, std::size_t /*pixels*/, const TakeTrial& /*take*/) {}

}  // namespace warplight
