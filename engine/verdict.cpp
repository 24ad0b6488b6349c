#include <cmath>

#include "engine/profile.h"

namespace warplight {
namespace {

std::string ms(double value) { return figure_text(value) + " ms"; }

std::string times(double ratio) { return fixed_text(ratio, ratio < 10 ? 1 : 0) + "× as fast"; }

std::string alone(const Run& run) {
  const std::string time =
      concat("The ", name_of(run.backend), " backend takes ", ms(run.wall.median()));
  if (!run.resident) return time + ".";
  return concat(time, ", or ", ms(run.resident->median()), " with the image already on the GPU.");
}

}  // namespace

std::string verdict_of(const Profile& profile) {
  const Run* gpu = profile.run(BackendKind::cuda);
  const Run* cpu = profile.run(BackendKind::cpu);
  if (gpu == nullptr || cpu == nullptr) return alone(profile.runs.front());

  const double gpu_ms = gpu->wall.median();
  const double cpu_ms = cpu->wall.median();
  const double transfer = gpu->total_ms(SpanKind::upload) + gpu->total_ms(SpanKind::download);
  const double busy = transfer + gpu->total_ms(SpanKind::convert) + gpu->total_ms(SpanKind::kernel);
  const std::string share = concat(std::floor(100 * transfer / std::max(gpu_ms, busy)), "%");

  constexpr double tie = 1.05;
  std::string verdict;
  if (cpu_ms > gpu_ms * tie) {
    verdict = concat("The GPU wins for one image: ", ms(gpu_ms), ", of which ", share,
                     " is transfer, against ", ms(cpu_ms), ".");
  } else {
    verdict = concat(gpu_ms > cpu_ms * tie ? "The CPU wins" : "It is a tie",
                     " for one image: ", ms(cpu_ms), " against the GPU's ", ms(gpu_ms),
                     ", of which ", share, " is transfer.");
  }
  if (!gpu->resident) return verdict;
  const double gain = cpu_ms / gpu->resident->median();
  return concat(verdict, " With the image already on the GPU, ",
                gain >= 1 ? "the GPU is " + times(gain) : "the CPU is still " + times(1 / gain),
                ".");
}

}  // namespace warplight
