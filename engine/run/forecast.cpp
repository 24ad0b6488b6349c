#include "engine/run/forecast.h"

#include "cpu/cpu_backend.h"
#include "cpu/estimate.h"

namespace warplight {

void Forecast::add(const Plan& plan) {
  constexpr double staged_bytes_per_ms = 4e6;  // By each thread.
  constexpr int staging_threads = 4;
  constexpr double operations_per_ms = 5e9;  // A modest card's.
  cpu_ms += estimated_core_ms(plan) / cpu_threads();
  gpu_ms += static_cast<double>(Image::bytes_of(plan.input()) + Image::bytes_of(plan.output())) /
            (staged_bytes_per_ms * std::min(cpu_threads(), staging_threads));
  for (const Pass& pass : plan.passes) {
    for (const Stage& stage : pass.stages) {
      gpu_ms += stage.cost() * static_cast<double>(stage.output.size.area()) / operations_per_ms;
    }
  }
}

std::string Forecast::reason() const {
  const auto text = [](double ms) {
    return ms < 1000 ? fixed_text(std::ceil(ms), 0) + " ms" : fixed_text(ms / 1000, 1) + " s";
  };
  return concat("it should finish sooner: an estimated ", text(cpu_ms), " on the CPU, and ",
                text(gpu_ms), " to start and use a GPU",
                sooner() == BackendKind::cpu ? ", so none was looked for" : "");
}

}  // namespace warplight
