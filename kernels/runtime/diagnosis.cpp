#include "kernels/runtime/diagnosis.h"

#include "core/text.h"

namespace warplight {

std::string cuda_version_text(int version) {
  return concat(version / 1000, ".", version % 1000 / 10);
}

Error unavailable(const CudaStatus& status) {
  return Error("cuda is not available: " + status.problem + "; " + status.cure, Blame::backend);
}

CudaStatus diagnose(const CudaFacts& facts) {
  constexpr int oldest_capability = 75;
  const std::string driver = facts.driver > 0 ? cuda_version_text(facts.driver) : "";
  const auto status = [&](std::string problem, std::string cure) {
    return CudaStatus{std::move(problem), std::move(cure),    facts.name,       driver,
                      facts.capability,   facts.memory_bytes, facts.cache_bytes};
  };
  // Any driver of the toolkit's major version runs its machine code. PTX may need a later one,
  // which shows when the backend loads its first kernel.
  const int major = facts.toolkit / 1000;
  const std::string needed =
      concat("that supports CUDA ", major, major == 13 ? " (580 or later)" : "");
  if (facts.driver == 0) {
    return status("no NVIDIA driver is installed",
                  "with an NVIDIA card, install a driver " + needed);
  }
  if (facts.driver / 1000 < major) {
    return status("the NVIDIA driver supports only CUDA " + driver, "install one " + needed);
  }
  if (facts.device_count > 0 && facts.device >= facts.device_count) {
    return status(concat("there is no device ", facts.device),
                  concat("devices are numbered from 0, and there are ", facts.device_count));
  }
  if (!facts.fatal_error.empty()) {
    return status(facts.fatal_error, "start Warplight again to use the GPU");
  }
  if (!facts.failure.empty()) {
    return status(facts.failure,
                  "check that nvidia-smi lists the card and CUDA_VISIBLE_DEVICES does not hide it");
  }
  if (facts.capability < oldest_capability) {
    return status(concat(facts.name, " is sm_", facts.capability, ", older than sm_75"),
                  "use a GeForce GTX 16, an RTX or a later card");
  }
  return status({}, {});
}

}  // namespace warplight
