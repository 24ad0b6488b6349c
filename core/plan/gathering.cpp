#include "core/plan/gathering.h"

#include "core/plan/instruction.h"

namespace warplight {
namespace {

std::optional<Finding> settle_map(HistogramMap& filter, Pass& pass, const CountParts& count) {
  Stage& stage = pass.stages.front();
  stage.constants = std::make_shared<const std::vector<float>>(
      filter.tables_from(count(filter.counted(), filter.entries())));
  filter.tables = stage.constants->data();
  // A device keeps tables by key, and these hold for one image only.
  const std::string_view bytes(reinterpret_cast<const char*>(filter.tables),
                               stage.constants->size() * sizeof(float));
  stage.key = key_of(concat(stage.key, " ", bytes));
  if (filter.rule != HistogramMap::Rule::otsu) return std::nullopt;
  return Finding{stage.step, filter.tables[0]};
}

}  // namespace

std::optional<Finding> settle(Pass& pass, const CountParts& count) {
  // Copies of the plan share the original.
  const auto own = std::make_shared<Computation>(*pass.stages.front().computation);
  pass.stages.front().computation = own;
  auto& filter = std::get<Filter>(own->work);
  if (auto* levels = std::get_if<AutoLevels>(&filter)) {
    levels->task = Task::count;
    levels->search([&] { return count(pass.input().bounds(), AutoLevels::entries); });
    levels->task = Task::map;
    return std::nullopt;
  }
  auto& map = std::get<HistogramMap>(filter);
  map.task = Task::count;
  const auto finding = settle_map(map, pass, count);
  map.task = Task::map;
  return finding;
}

}  // namespace warplight
