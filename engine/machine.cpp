#include <fstream>

#include "cpu/cpu_backend.h"
#include "engine/profile.h"
#include "kernels/device.h"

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

}  // namespace warplight
