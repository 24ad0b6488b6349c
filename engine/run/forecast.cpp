#include "engine/run/forecast.h"

#include "core/code/user_code.h"
#include "cpu/cpu_backend.h"
#include "cpu/estimate.h"

namespace warplight {

void Forecast::add(const Plan& plan, bool decodes, bool encodes) {
  constexpr double staged_bytes_per_ms = 4e6;  // By each thread.
  constexpr int staging_threads = 4;
  // libjpeg-turbo's, on the one core that a file can use. The GPU's codec stages far fewer bytes,
  // and is taken to cost what their pixels would.
  constexpr double decoded_pixels_per_ms = 1.5e5;
  constexpr double encoded_pixels_per_ms = 2.3e5;
  const double decode_ms =
      decodes ? static_cast<double>(plan.input().size.area()) / decoded_pixels_per_ms : 0;
  const double encode_ms =
      encodes ? static_cast<double>(plan.output().size.area()) / encoded_pixels_per_ms : 0;
  cpu_ms = std::max({cpu_ms + (decode_ms + estimated_core_ms(plan) + encode_ms) / cpu_threads(),
                     decode_ms, encode_ms});
  transfer_ms +=
      static_cast<double>(Image::bytes_of(plan.input()) + Image::bytes_of(plan.output())) /
      (staged_bytes_per_ms * std::min(cpu_threads(), staging_threads));
  for (const Pass& pass : plan.passes) {
    needs_gpu |= is_user_kernel(pass);
    for (const Stage& stage : pass.stages)
      operations += stage.cost() * static_cast<double>(stage.output.size.area());
  }
}

double Forecast::gpu_ms() const {
  constexpr double instructions_per_operation = 2.5;
  constexpr double slowest_card = 8e8;  // A GTX 1630's instructions in a millisecond.
  const double without_kernels = start_ms + transfer_ms;
  const auto on_card_of = [&](double speed) {
    return without_kernels + operations * instructions_per_operation / speed;
  };
  if (cpu_ms <= without_kernels) return without_kernels;
  if (cpu_ms > on_card_of(slowest_card)) return on_card_of(slowest_card);
  return on_card_of(std::max(instructions_per_ms(device), slowest_card));
}

std::string Forecast::reason() const {
  if (needs_gpu) return "the chain has a kernel of your own";
  const auto text = [](double ms) {
    return ms < 1000 ? fixed_text(std::ceil(ms), 0) + " ms" : fixed_text(ms / 1000, 1) + " s";
  };
  const bool is_cpu = sooner() == BackendKind::cpu;
  return concat("it should finish sooner: an estimated ", text(cpu_ms), " on the CPU, and ",
                is_cpu ? "at least " : "at most ", text(gpu_ms()), " to start and use a GPU");
}

}  // namespace warplight
