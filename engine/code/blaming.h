#pragma once

#include "core/chain/chain.h"
#include "core/plan/pass_job.h"

namespace warplight {

/// Runs `work`, and turns an Error of the user's from it into one that names the job's step.
template <class Work>
auto blaming_step_of(const PassJob& job, std::string_view operation, Work work) try {
  return work();
} catch (const Error& error) {
  if (error.blame() == Blame::backend) throw;
  throw in_step(error, job.pass.stages.front().step, operation);
}

}  // namespace warplight
