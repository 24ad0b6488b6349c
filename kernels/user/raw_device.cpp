#include <bit>

#include "kernels/user/driver.h"
#include "kernels/user/user_gpu.h"

namespace warplight {
namespace {

CUdeviceptr address_of(const void* memory) { return reinterpret_cast<CUdeviceptr>(memory); }

class DriverDevice final : public RawDevice {
 public:
  explicit DriverDevice(int index) {
    constexpr std::string_view doing = "starting the GPU";
    CUdevice device = 0;
    CUcontext context = nullptr;
    WL_DRIVER(doing, cuInit, 0);
    WL_DRIVER(doing, cuDeviceGet, &device, index);
    WL_DRIVER(doing, cuDevicePrimaryCtxRetain, &context, device);
    WL_DRIVER(doing, cuCtxSetCurrent, context);
  }

  Buffer allocate(std::size_t bytes) override {
    CUdeviceptr address = 0;
    WL_DRIVER("allocating GPU memory", cuMemAlloc, &address, bytes);
    const auto free = WL_FUNCTION_OF(cuda_driver(), cuMemFree);
    return {std::bit_cast<std::byte*>(address), [=](std::byte* /*memory*/) { free(address); }};
  }
  void fill(std::byte* memory, std::uint8_t value, std::size_t bytes) override {
    if (bytes > 0) WL_DRIVER("filling memory", cuMemsetD8, address_of(memory), value, bytes);
  }
  void copy(void* to, const void* from, std::size_t bytes) override {
    if (bytes > 0) WL_DRIVER("copying", cuMemcpy, address_of(to), address_of(from), bytes);
  }
  void launch(const KernelCall& call, const std::vector<std::byte*>& pointers) override {
    if (loaded_digest_ != call.binary->digest) {
      loaded_ = LoadedKernel(*call.binary);
      loaded_digest_ = call.binary->digest;
    }
    loaded_->launch(call, pointers, nullptr);
    WL_DRIVER("running the kernel", cuStreamSynchronize, nullptr);
  }

 private:
  std::optional<LoadedKernel> loaded_;
  std::string loaded_digest_;
};

}  // namespace

std::unique_ptr<RawDevice> open_raw_device(int device) {
  return std::make_unique<DriverDevice>(device);
}

}  // namespace warplight
