#include "core/error.h"
#include "kernels/user/user_gpu.h"

namespace warplight {
namespace {

[[noreturn]] void refuse() { throw Error("this build has no CUDA kernels", Blame::backend); }

}  // namespace

std::filesystem::path toolkit_program(std::string_view /*name*/) { refuse(); }

DeviceCode compile_with_nvrtc(const std::string& /*source*/,
                              const std::vector<std::string>& /*options*/,
                              const std::string& /*entry*/) {
  refuse();
}

std::unique_ptr<RawDevice> open_raw_device(int /*device*/) { refuse(); }

Occupancy occupancy_of(const KernelCall& /*call*/, int /*device*/) { refuse(); }

double peak_gigabytes_per_second(int /*device*/) { refuse(); }

double empty_span_ms(Backend& /*backend*/) { refuse(); }

}  // namespace warplight
