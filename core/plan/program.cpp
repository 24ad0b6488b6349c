#include "core/plan/program.h"

#include <map>

#include "core/plan/instruction.h"

namespace warplight {
namespace {

/// Takes a stage and then its inputs out of `waiting`, and adds them to the pass, inputs first.
/// A stage that comes straight after the one that it works on needs no slot for it. Only where that
/// line has branches of its own further back are those done first, or each would hold a slot.
void add_in_order(Key key, std::map<Key, const Stage*>& waiting, Pass& pass) {
  const auto taken = waiting.extract(key);
  if (!taken) return;
  const Stage& stage = *taken.mapped();
  if (stage.inputs.size() > 1) {
    auto earlier = waiting.find(stage.inputs[0].key);
    while (earlier != waiting.end() && earlier->second->inputs.size() == 1)
      earlier = waiting.find(earlier->second->inputs[0].key);
    if (earlier != waiting.end() && !earlier->second->inputs.empty())
      add_in_order(earlier->first, waiting, pass);
  }
  for (std::size_t i = 1; i < stage.inputs.size(); ++i)
    add_in_order(stage.inputs[i].key, waiting, pass);
  if (!stage.inputs.empty()) add_in_order(stage.inputs[0].key, waiting, pass);
  pass.stages.push_back(stage);
}

/// Whether a stage's input is what the stage before it has just given.
bool is_at_hand(const Pass& pass, std::size_t stage, std::size_t input) {
  return input == 0 && stage > 0 &&
         pass.stages[stage].inputs[0].key == pass.stages[stage - 1].result;
}

/// False if the slots or the inputs run out.
bool wire(Pass& pass) {
  std::map<Key, std::size_t> last_read;
  for (std::size_t s = 0; s < pass.stages.size(); ++s) {
    for (std::size_t i = 0; i < pass.stages[s].inputs.size(); ++i) {
      if (!is_at_hand(pass, s, i)) last_read[pass.stages[s].inputs[i].key] = s;
    }
  }
  std::map<Key, std::int16_t> places;
  std::array<std::size_t, max_slots> busy_until{};
  for (std::size_t s = 0; s < pass.stages.size(); ++s) {
    Stage& stage = pass.stages[s];
    stage.wiring = {};
    for (std::size_t i = 0; i < stage.inputs.size(); ++i) {
      if (is_at_hand(pass, s, i)) continue;
      const auto [place, is_new] = places.emplace(stage.inputs[i].key, pass.inputs.size());
      if (is_new) pass.inputs.push_back(stage.inputs[i]);
      (i == 0 ? stage.wiring.load : stage.wiring.others.at(i - 1)) = place->second;
    }
    if (!last_read.contains(stage.result)) continue;
    auto* slot = std::ranges::find_if(busy_until, [&](std::size_t until) { return until <= s; });
    if (slot == busy_until.end()) return false;
    *slot = last_read.at(stage.result);
    places[stage.result] = stage.wiring.keep =
        static_cast<std::int16_t>(max_inputs + (slot - busy_until.begin()));
  }
  return pass.inputs.size() <= max_inputs;
}

void find_segments(Pass& pass) {
  for (std::size_t s = 0; s < pass.stages.size(); ++s) {
    const bool table = folds_into_table(pass.stages[s]);
    if (table && is_at_hand(pass, s, 0) && pass.stages[s - 1].wiring.keep == Wiring::none &&
        pass.segments.back().table && pass.segments.back().count < max_instructions) {
      ++pass.segments.back().count;
    } else {
      pass.segments.push_back({s, 1, table});
    }
  }
}

}  // namespace

std::optional<Pass> program_of(const std::vector<const Stage*>& stages) {
  std::map<Key, const Stage*> waiting;
  for (const Stage* stage : stages) waiting[stage->result] = stage;
  Pass pass;
  add_in_order(stages.front()->result, waiting, pass);
  if (!wire(pass)) return std::nullopt;
  find_segments(pass);
  if (pass.segments.size() > max_instructions) return std::nullopt;
  return pass;
}

template <class Sample>
std::vector<Sample> tabulate(const Pass& pass, const Segment& segment, int colours) {
  constexpr std::size_t entries = std::size_t{1} << (8 * sizeof(Sample));
  std::vector<Instruction> run;
  for (std::size_t i = 0; i < segment.count; ++i) {
    run.push_back(pass.stages[segment.first + i].instruction());
  }
  std::vector<Sample> table(entries * colours);
  for (std::size_t i = 0; i < table.size(); ++i) {
    table[i] = static_cast<Sample>(table_entry(run.data(), static_cast<int>(run.size()),
                                               static_cast<float>(i % entries),
                                               static_cast<int>(i / entries)));
  }
  return table;
}

template std::vector<std::uint8_t> tabulate(const Pass&, const Segment&, int);
template std::vector<std::uint16_t> tabulate(const Pass&, const Segment&, int);

}  // namespace warplight
