#include "core/plan/plan.h"

#include <map>
#include <set>

#include "core/code/user_code.h"
#include "core/plan/instruction.h"
#include "core/plan/schedule.h"

namespace warplight {
namespace {

Plan needed_for(const Plan& plan, std::set<Key> needed) {
  needed.insert(plan.sources.front().node.key);
  for (std::size_t i = plan.passes.size(); i-- > 0;) {
    if (!needed.contains(plan.passes[i].key())) continue;
    for (const Node& input : plan.passes[i].inputs) needed.insert(input.key);
  }
  Plan part;
  std::ranges::copy_if(plan.sources, std::back_inserter(part.sources),
                       [&](const Source& source) { return needed.contains(source.node.key); });
  std::ranges::copy_if(plan.passes, std::back_inserter(part.passes),
                       [&](const Pass& pass) { return needed.contains(pass.key()); });
  return part;
}

}  // namespace

const Filter* filter_of(const Pass& pass) {
  if (!pass.parts.empty()) return nullptr;
  return std::get_if<Filter>(&pass.stages.front().computation->work);
}

const UserRoutine* user_routine_of(const Pass& pass) {
  const auto* filter = std::get_if<UserFilter>(filter_of(pass));
  return filter == nullptr ? nullptr : filter->routine.get();
}

bool is_user_kernel(const Pass& pass) {
  return user_routine_of(pass) != nullptr && pass.sees_whole_image();
}

bool Pass::sees_whole_image() const {
  const auto whole = []<class Kind>(const Kind& kind) {
    if constexpr (requires { kind.task; }) return kind.task == Task::all;
    if constexpr (requires { kind.is_whole; }) return kind.is_whole;
    return std::is_base_of_v<WholeImage, Kind>;
  };
  return is_filter() && std::visit(whole, *filter_of(*this));
}

bool Pass::gathers() const {
  const auto gathers = []<class Kind>(const Kind&) { return std::is_base_of_v<Gathering, Kind>; };
  return sees_whole_image() && std::visit(gathers, *filter_of(*this));
}

Rect Pass::needs(Rect region, std::size_t index) const {
  for (std::size_t i = parts.size(); i-- > 0;) region = parts[i].needs(region);
  if (!parts.empty()) return region;
  if (is_filter()) return stages.front().needs(index, region);
  for (const Stage& stage : stages) {
    const auto read = std::ranges::find(stage.inputs, inputs.at(index).key, &Node::key);
    if (read != stage.inputs.end()) return stage.needs(read - stage.inputs.begin(), region);
  }
  return region;
}

double Pass::cost(const Segment& segment) const {
  double sum = 0;
  for (std::size_t i = 0; i < segment.count; ++i) sum += stages[segment.first + i].cost();
  return sum;
}

std::string Pass::table_key(const Segment& segment) const {
  std::string key = "table";
  for (std::size_t i = 0; i < segment.count; ++i) key += concat(" ", stages[segment.first + i].key);
  return key;
}

std::vector<int> Pass::steps() const {
  std::set<int> steps;
  for (const Stage& stage : stages) {
    if (stage.step >= 0) steps.insert(stage.step);
  }
  return {steps.begin(), steps.end()};
}

std::string Pass::name() const {
  // Each step goes by its last stage. One of no step, such as the output's conversion, comes last.
  std::map<unsigned, std::string_view> by_step;
  for (const Stage& stage : stages) by_step[stage.step] = stage.name;
  std::vector<std::string_view> names;
  names.reserve(by_step.size());
  for (const auto& [step, name] : by_step) names.push_back(name);
  return join(names, " | ");
}

Plan Plan::up_to(Key last) const { return needed_for(*this, {last}); }

Plan Plan::pruned() const {
  std::set<Key> results = {key()};
  for (const Pass& pass : passes) {
    if (pass.measures()) results.insert(pass.key());
  }
  return needed_for(*this, std::move(results));
}

Rect Plan::needs(Rect region) const {
  Rect all;
  for (const Piece& piece : schedule(*this, region)) {
    if (piece.source == &sources.front()) all = all.united(piece.region);
  }
  return all;
}

}  // namespace warplight
