#pragma once

#include "core/chain/chain.h"
#include "core/code/kernel_call.h"
#include "core/plan/backend.h"

// All that the planner and the backends know of the user's code. engine/code/ implements it.
namespace warplight {

constexpr double usual_timeout_s = 5;

inline double timeout_of(const Step& step) {
  return step.has("timeout") ? step.number("timeout") : usual_timeout_s;
}

/// A step's code, which is trusted and has been read.
class UserCode {
 public:
  virtual ~UserCode() = default;

  /// It changes whenever the source does, or anything that it includes.
  [[nodiscard]] virtual const std::string& digest() const = 0;
  virtual void lower(const Step& step, Lowering& stages) const = 0;
};

/// That code, bound to a step's values and to the image that it will meet. Threads may share it.
class UserRoutine {
 public:
  virtual ~UserRoutine() = default;

  virtual void run_on_host(const PassJob& job, BackendKind backend) const = 0;
  /// The launch that computes a job in a device's memory. The first may compile and check the code.
  [[nodiscard]] virtual KernelCall call_for(const PassJob& job, Gpu gpu) const = 0;
};

/// Null unless the pass runs the user's code.
const UserRoutine* user_routine_of(const Pass& pass);
/// Whether it is a `kernel` step's, which only a GPU runs as it is written.
bool is_user_kernel(const Pass& pass);

}  // namespace warplight
