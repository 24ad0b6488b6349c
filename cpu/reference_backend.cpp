#include "cpu/reference_backend.h"

#include "core/plan/pass_job.h"
#include "cpu/definitions.h"

namespace warplight {
namespace {

void run_stages(const PassJob& job, const Rows& output) {
  std::vector<Instruction> instructions;
  for (std::size_t i = 0; i < job.pass.stages.size(); ++i) {
    instructions.push_back(job.instruction(i));
  }
  std::array<Pixel, max_slots> slots;
  for_each_pixel(output.window, [&](int x, int y) {
    const auto at = [&](int place) {
      return place < max_inputs ? load_pixel(job.input_at(place), x, y)
                                : slots.at(place - max_inputs);
    };
    Pixel pixel;
    for (const Instruction& instruction : instructions) {
      const Wiring& wiring = instruction.wiring;
      Site site = instruction.site(x, y);
      if (wiring.load != Wiring::none) pixel = at(wiring.load);
      if (wiring.others[0] != Wiring::none) site.other = at(wiring.others[0]);
      if (wiring.others[1] != Wiring::none) site.mask = at(wiring.others[1]).r;
      const Format format = instruction.output;
      visit_op(instruction.op,
               [&](const auto& op) { pixel = apply_op(op, pixel, site, format.colour); });
      pixel = pixel.map([&](float value) { return quantize(value, format.depth); });
      if (wiring.keep != Wiring::none) slots.at(wiring.keep - max_inputs) = pixel;
    }
    store_pixel(output, x, y, pixel);
  });
}

}  // namespace

std::optional<Finding> ReferenceBackend::compute(const PassJob& job) {
  throw_if_stopped(job.stop);
  const Filter* filter = filter_of(job.pass);
  if (job.pass.sees_whole_image()) {
    return define_filter(job, job.output.region());
  }
  const Rect region = job.output.region();
  if (filter != nullptr) {
    define_stoppably(job, region);
  } else {
    // In strips only so that it can be stopped.
    for (const Rect strip : strips_of(region, region.height / 32)) {
      throw_if_stopped(job.stop);
      run_stages(job, job.output.rows.part(strip));
    }
  }
  throw_if_stopped(job.stop);
  return std::nullopt;
}

}  // namespace warplight
