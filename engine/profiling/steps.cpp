#include "engine/profiling/steps.h"

#include <map>

namespace warplight {
namespace {

PassFigures describe(const Pass& pass, bool alone) {
  PassFigures figures{
      .name = pass.name(), .steps = pass.steps(), .alone = alone, .gpu = {}, .cpu = {}};
  const auto samples = [](const Shape& shape) {
    return static_cast<double>(shape.size.area() * shape.format.channels());
  };
  double accesses = samples(pass.output());
  for (const Node& input : pass.inputs) accesses += samples(input.shape);
  for (const Stage& stage : pass.stages)
    figures.arithmetic += stage.cost() * static_cast<double>(stage.output.size.area());
  figures.arithmetic /= accesses;
  return figures;
}

/// Calls `visit(pass, alone)` for each fused pass, and then for its parts if it has several.
template <class Visit>
void for_each_row(const Plan& fused, const Plan& unfused, Visit visit) {
  for (const Pass& pass : fused.passes) {
    visit(pass, false);
    if (pass.steps().size() < 2) continue;
    std::vector<const Pass*> parts;
    for (const Pass& part : unfused.passes) {
      if (std::ranges::count(pass.stages, part.key(), &Stage::result) > 0) parts.push_back(&part);
    }
    if (parts.size() < 2) continue;
    for (const Pass* part : parts) visit(*part, true);
  }
}

/// Resident runs leave out the passes that prepare a mask or a file, since their results are kept.
std::map<Key, const Phase*> phases_by_pass(const Plan& plan, const std::vector<Phase>& phases) {
  const bool all_ran =
      std::ranges::count(phases, SpanKind::kernel, &Phase::kind) >= std::ssize(plan.passes);
  std::map<Key, const Phase*> by_pass;
  auto next = phases.begin();
  for (const Pass& pass : plan.passes) {
    const auto found = std::find_if(next, phases.end(), [&](const Phase& phase) {
      return phase.kind == SpanKind::kernel && phase.name == pass.name();
    });
    if (found == phases.end() || (pass.prepares() && !all_ran)) continue;
    by_pass[pass.key()] = &*found;
    next = found + 1;
  }
  return by_pass;
}

}  // namespace

std::vector<PassFigures> passes_of(const Plan& fused, const Plan& unfused) {
  std::vector<PassFigures> passes;
  for_each_row(fused, unfused,
               [&](const Pass& pass, bool alone) { passes.push_back(describe(pass, alone)); });
  return passes;
}

void add_times(std::vector<PassFigures>& passes, BackendKind backend, const TimedPlan& fused,
               const TimedPlan& unfused) {
  const std::array by_pass = {phases_by_pass(fused.plan, fused.phases),
                              phases_by_pass(unfused.plan, unfused.phases)};
  auto row = passes.begin();
  for_each_row(fused.plan, unfused.plan, [&](const Pass& pass, bool alone) {
    PassFigures& figures = *row++;
    const auto& phases = by_pass.at(alone ? 1 : 0);
    if (!phases.contains(pass.key())) return;
    const Phase& phase = *phases.at(pass.key());
    if (!figures.gpu) figures.bytes = phase.bytes;
    (backend == BackendKind::cuda ? figures.gpu : figures.cpu) = phase.time;
  });
}

std::map<int, double> step_costs(const Steps& steps) {
  std::map<int, double> costs;
  for (auto pass = steps.passes.begin(); pass != steps.passes.end();) {
    const auto next = std::find_if(pass + 1, steps.passes.end(),
                                   [](const PassFigures& each) { return !each.alone; });
    const std::span parts(pass + 1 == next ? pass : pass + 1, next);
    double sum = 0;
    for (const PassFigures& part : parts) sum += part.steps.empty() ? 0 : part.time().median;
    for (const PassFigures& part : parts) {
      for (const int step : part.steps)
        costs[step] += pass->time().median * part.time().median / std::max(sum, 1e-12) /
                       static_cast<double>(part.steps.size());
    }
    pass = next;
  }
  return costs;
}

}  // namespace warplight
