#include "cpu/reference_backend.h"

#include "core/plan/pass_job.h"
#include "cpu/definitions.h"

namespace warplight {
namespace {

Pixel run_stage(const Instruction& instruction, Pixel pixel, int x, int y) {
  Site site = instruction.site(x, y);
  const Format format = instruction.output;
  visit_op(instruction.op, [&]<class Op>(const Op& op) {
    if constexpr (ReadsSecondImage<Op>) site.other = load_pixel(instruction.operand, x, y);
    pixel = apply_op(op, pixel, site, format.colour);
  });
  return pixel.map([&](float value) { return quantize(value, format.depth); });
}

void run_stages(const PassJob& job, const Rows& output) {
  std::vector<Instruction> instructions;
  for (std::size_t i = 0; i < job.pass.stages.size(); ++i) {
    instructions.push_back(job.instruction(i));
  }
  for_each_pixel(output.window, [&](int x, int y) {
    Pixel pixel = load_pixel(job.input, x, y);
    for (const Instruction& instruction : instructions) pixel = run_stage(instruction, pixel, x, y);
    store_pixel(output, x, y, pixel);
  });
}

}  // namespace

std::optional<float> ReferenceBackend::compute(const PassJob& job) {
  throw_if_stopped(job.stop);
  const Filter* filter = filter_of(job.pass);
  if (job.pass.sees_whole_image()) {
    return define_filter(*filter, job.input, job.output);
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
