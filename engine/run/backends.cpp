#include "engine/run/backends.h"

#include "core/code/user_code.h"
#include "core/plan/plan.h"
#include "cpu/cpu_backend.h"
#include "cpu/reference_backend.h"
#include "kernels/runtime/device.h"

namespace warplight {

bool gets_gpu(BackendChoice choice) { return allows_gpu(choice) && cuda_status().usable(); }

bool has_stand_in(const Plan& plan, BackendKind backend) {
  return backend != BackendKind::cuda && std::ranges::any_of(plan.passes, is_user_kernel);
}

BackendChoice find_backend(std::string_view name) {
  const auto* found = std::ranges::find(backend_names, name);
  if (found == backend_names.end()) return std::nullopt;
  return static_cast<BackendKind>(found - backend_names.begin());
}

std::unique_ptr<Backend> make_backend(BackendKind kind, int device) {
  if (kind == BackendKind::cuda) return make_cuda_backend(device);
  if (kind == BackendKind::cpu) return std::make_unique<CpuBackend>();
  return std::make_unique<ReferenceBackend>();
}

}  // namespace warplight
