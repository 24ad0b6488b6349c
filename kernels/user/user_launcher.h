#pragma once

#include <map>

#include "kernels/runtime/kernel_job.h"
#include "kernels/runtime/span_recorder.h"
#include "kernels/user/driver.h"

namespace warplight {

struct PassJob;

/// Runs the passes of the user's code for one backend, and keeps their binaries loaded.
class UserLauncher {
 public:
  UserLauncher(Gpu gpu, SpanRecorder& recorder) : gpu_(gpu), recorder_(recorder) {}

  /// Only the user's own kernel is in the pass's span. `before_kernel` is called once its buffers
  /// are ready.
  void run(const PassJob& pass, const KernelJob& job, const std::function<void()>& before_kernel);

 private:
  const LoadedKernel& loaded(const KernelBinary& binary, cudaStream_t stream);
  void run_on_buffers(const KernelCall& call, const std::string& name, const KernelJob& job,
                      const std::function<void()>& before_kernel);

  Gpu gpu_;
  SpanRecorder& recorder_;
  std::map<std::string, LoadedKernel> loaded_;
};

}  // namespace warplight
