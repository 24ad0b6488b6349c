#include "cpu/cpu_backend.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>

#include "core/plan/instruction.h"
#include "cpu/filters.h"
#include "cpu/program.h"

namespace warplight {

std::optional<Finding> CpuBackend::compute(const PassJob& job) {
  if ((job.pass.sees_whole_image() && filter_as<Remap>(job.pass) == nullptr) ||
      job.output.kind == Target::Kind::counts) {
    return run_whole_image_filter(job);
  }
  if (const Filter* filter = filter_of(job.pass)) {
    std::visit([&](const auto& kind) { run_filter(kind, job); }, *filter);
  } else {
    run_program(job, tables_);
  }
  return std::nullopt;
}

bool is_best_whole(const Pass& pass) {
  const auto* resize = std::get_if<Resize>(filter_of(pass));
  return pass.sees_whole_image() || std::ranges::any_of(pass.parts, is_best_whole) ||
         filter_as<FromNv12>(pass) != nullptr || (resize != nullptr && !resize->to_the_bit);
}

int cpu_threads() {
  const auto limit =
      tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  return std::min(static_cast<int>(limit), tbb::info::default_concurrency());
}

std::shared_ptr<void> limit_cpu_threads(int threads) {
  cv::setNumThreads(std::min(threads, tbb::info::default_concurrency()));
  return std::make_shared<tbb::global_control>(tbb::global_control::max_allowed_parallelism,
                                               threads);
}

}  // namespace warplight
