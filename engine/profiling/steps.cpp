#include "engine/profiling/steps.h"

namespace warplight {
namespace {

PassFigures describe(const Pass& pass, bool alone) {
  PassFigures figures{.name = pass.name(), .steps = {}, .alone = alone, .gpu = {}, .cpu = {}};
  const auto samples = [](const Shape& shape) {
    return static_cast<double>(shape.size.area() * shape.format.channels());
  };
  double accesses = samples(pass.input()) + samples(pass.output());
  for (const Stage& stage : pass.stages) {
    if (stage.step >= 0 && (figures.steps.empty() || figures.steps.back() != stage.step)) {
      figures.steps.push_back(stage.step);
    }
    figures.arithmetic += stage.cost() * static_cast<double>(stage.output.size.area());
    if (stage.reads_second_image()) accesses += samples(stage.input);
  }
  figures.arithmetic /= accesses;
  return figures;
}

}  // namespace

std::vector<PassFigures> passes_of(const Plan& fused, const Plan& unfused) {
  std::vector<PassFigures> passes;
  auto next = unfused.passes.begin();
  std::size_t fused_stages = 0;
  std::size_t unfused_stages = 0;
  for (const Pass& pass : fused.passes) {
    passes.push_back(describe(pass, false));
    const auto first = next;
    for (fused_stages += pass.stages.size(); unfused_stages < fused_stages; ++next) {
      unfused_stages += next->stages.size();
    }
    if (next - first < 2) continue;
    std::transform(first, next, std::back_inserter(passes),
                   [](const Pass& part) { return describe(part, true); });
  }
  return passes;
}

void add_times(std::vector<PassFigures>& passes, BackendKind backend,
               const std::vector<Phase>& fused, const std::vector<Phase>& unfused) {
  std::array next = {fused.begin(), unfused.begin()};
  const std::array end = {fused.end(), unfused.end()};
  const auto take = [&](std::size_t plan, const PassFigures& pass) -> const Phase* {
    const auto found = std::find_if(next.at(plan), end.at(plan), [&](const Phase& phase) {
      return phase.kind == SpanKind::kernel && phase.name == pass.name;
    });
    if (found == end.at(plan)) return nullptr;
    next.at(plan) = found + 1;
    return &*found;
  };
  for (std::size_t i = 0; i < passes.size(); ++i) {
    PassFigures& pass = passes[i];
    const Phase* phase = take(pass.alone ? 1 : 0, pass);
    // A pass that was not cut into parts is in both plans.
    if (!pass.alone && (i + 1 == passes.size() || !passes[i + 1].alone)) take(1, pass);
    if (phase == nullptr) continue;
    if (!pass.gpu) pass.bytes = phase->bytes;
    (backend == BackendKind::cuda ? pass.gpu : pass.cpu) = phase->time;
  }
}

}  // namespace warplight
