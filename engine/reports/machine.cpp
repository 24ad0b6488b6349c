#include "engine/reports/machine.h"

#include <fstream>

#include "core/text.h"
#include "cpu/cpu_backend.h"
#include "kernels/runtime/device.h"

namespace warplight {

Machine describe_machine(int device) {
  Machine machine;
  machine.cpu = "unknown CPU";
  std::ifstream processors("/proc/cpuinfo");
  for (std::string line; std::getline(processors, line);) {
    if (!line.starts_with("model name")) continue;
    machine.cpu = trimmed(split(line, ':').back());
    break;
  }
  machine.threads = cpu_threads();
  const CudaStatus status = cuda_status(device);
  machine.gpu = status.device;
  machine.driver = status.driver;
  machine.build = concat("Warplight " WARPLIGHT_VERSION ", " WARPLIGHT_BUILD_TYPE ", ",
                         cuda_build().empty() ? "CPU only" : cuda_build());
  return machine;
}

bool is_release_build() {
#if defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
  return true;
#else
  return false;
#endif
}

}  // namespace warplight
