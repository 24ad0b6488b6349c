#include "core/plan/program.h"

#include <map>

#include "core/plan/instruction.h"

namespace warplight {
namespace {

/// Lays stages out as a program.
class Assembler {
 public:
  explicit Assembler(const std::vector<const Stage*>& stages) {
    for (const Stage* stage : stages) members_[stage->result] = stage;
    add(stages.front()->result);
  }

  std::optional<Pass> pass() && {
    if (!wire()) return std::nullopt;
    find_segments();
    if (pass_.segments.size() > max_instructions) return std::nullopt;
    return std::move(pass_);
  }

 private:
  /// Stands for an image that the pass reads from memory.
  static constexpr int outside = -1;

  [[nodiscard]] const Stage* member(Key key) const {
    return members_.contains(key) ? members_.at(key) : nullptr;
  }

  /// Adds a stage after its inputs, and returns its index. One that comes straight after the stage
  /// that it works on needs no slot for that. Only where that line has branches of its own further
  /// back are those done first, or each would hold a slot. A table of floats is repeated for each
  /// reader, so that every one of them can go on with it as one table.
  int add(Key key) {
    const Stage* stage = member(key);
    if (stage == nullptr) return outside;
    if (added_.contains(key)) return added_.at(key);
    if (stage->inputs.size() > 1) {
      const Stage* earlier = member(stage->inputs[0].key);
      while (earlier != nullptr && earlier->inputs.size() == 1)
        earlier = member(earlier->inputs[0].key);
      if (earlier != nullptr && !earlier->inputs.empty()) add(earlier->result);
    }
    std::vector<int> reads(stage->inputs.size());
    for (std::size_t i = 1; i < reads.size(); ++i) reads[i] = add(stage->inputs[i].key);
    if (!reads.empty()) reads[0] = add(stage->inputs[0].key);
    const auto index = static_cast<int>(reads_.size());
    reads_.push_back(std::move(reads));
    pass_.stages.push_back(*stage);
    if (!stage->gives_tabulated_floats()) added_[key] = index;
    return index;
  }

  /// Whether a stage's input is what the stage before it has just given.
  [[nodiscard]] bool is_at_hand(int stage, std::size_t input) const {
    return input == 0 && stage > 0 && !reads_[stage].empty() && reads_[stage][0] == stage - 1;
  }

  std::int16_t place_of(int stage, std::size_t input) {
    if (reads_[stage][input] != outside) return pass_.stages[reads_[stage][input]].wiring.keep;
    const Node& node = pass_.stages[stage].inputs[input];
    const auto place = std::ranges::find(pass_.inputs, node.key, &Node::key) - pass_.inputs.begin();
    if (place == std::ssize(pass_.inputs)) pass_.inputs.push_back(node);
    return static_cast<std::int16_t>(place);
  }

  /// False if the slots or the inputs run out.
  bool wire() {
    std::map<int, int> last_read;
    for (int s = 0; s < std::ssize(reads_); ++s) {
      for (std::size_t i = 0; i < reads_[s].size(); ++i) {
        if (!is_at_hand(s, i)) last_read[reads_[s][i]] = s;
      }
    }
    std::array<int, max_slots> busy_until{};
    for (int s = 0; s < std::ssize(reads_); ++s) {
      Wiring& wiring = pass_.stages[s].wiring = {};
      for (std::size_t i = 0; i < reads_[s].size(); ++i) {
        if (!is_at_hand(s, i)) (i == 0 ? wiring.load : wiring.others.at(i - 1)) = place_of(s, i);
      }
      if (!last_read.contains(s)) continue;
      auto* slot = std::ranges::find_if(busy_until, [&](int until) { return until <= s; });
      if (slot == busy_until.end()) return false;
      *slot = last_read.at(s);
      wiring.keep = static_cast<std::int16_t>(max_inputs + (slot - busy_until.begin()));
    }
    return pass_.inputs.size() <= max_inputs;
  }

  void find_segments() {
    std::vector<Segment>& segments = pass_.segments;
    for (int s = 0; s < std::ssize(reads_); ++s) {
      const Stage& stage = pass_.stages[s];
      if (stage.table_depth && is_at_hand(s, 0) &&
          pass_.stages[s - 1].wiring.keep == Wiring::none && segments.back().table &&
          segments.back().count < max_instructions) {
        ++segments.back().count;
      } else {
        segments.push_back(
            {static_cast<std::size_t>(s), 1, stage.table_depth == stage.input.format.depth});
      }
    }
  }

  std::map<Key, const Stage*> members_;
  std::map<Key, int> added_;
  Pass pass_;
  std::vector<std::vector<int>>
      reads_;  ///< For each stage, the stage that gives each of its inputs.
};

}  // namespace

std::optional<Pass> program_of(const std::vector<const Stage*>& stages) {
  return Assembler(stages).pass();
}

template <class Sample>
std::vector<Sample> tabulate(const Pass& pass, const Segment& segment, int colours) {
  const auto entries = static_cast<std::size_t>(pass.stages[segment.first].input.format.full()) + 1;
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
template std::vector<float> tabulate(const Pass&, const Segment&, int);

}  // namespace warplight
