#include "core/plan/graph.h"

#include <functional>
#include <set>

#include "core/plan/instruction.h"
#include "core/plan/parts.h"
#include "core/plan/program.h"

namespace warplight {
namespace {

/// Cuts the part of a graph that a result needs into passes, from the result backwards.
class Fuser {
 public:
  Fuser(const Graph& graph, Fusion fusion) : graph_(graph), fusion_(fusion) {
    for (const auto& [key, entry] : graph.entries) {
      if (entry.stage.measures()) measured_.emplace(entry.stage.step, key);
    }
    for (const auto& [step, key] : measured_) find_readers(key);
  }

  /// Whether a table depends on that image.
  [[nodiscard]] bool is_measured(Key key) const { return readers_.contains(key); }

  std::vector<Pass> passes_for(Key result) && {
    find_readers(result);
    for (const auto& [step, key] : measured_) {
      if (key != result) add_pass(key);
    }
    add_pass(result);
    return std::move(passes_);
  }

 private:
  /// Null for a source.
  [[nodiscard]] const Graph::Entry* entry(Key key) const {
    const auto found = graph_.entries.find(key);
    return found == graph_.entries.end() ? nullptr : &found->second;
  }

  void find_readers(Key key) {
    if (entry(key) == nullptr) return;
    for (const Node& input : entry(key)->stage.inputs) {
      const bool is_new = !readers_.contains(input.key);
      readers_[input.key].push_back(key);
      if (is_new) find_readers(input.key);
    }
  }

  /// The per-pixel stages that could share the pass of `last`, in the order in which they should
  /// join it. A stage joins once all that read it have. A formula or a table of floats costs less
  /// to compute again than to store, so it joins every pass that reads it.
  [[nodiscard]] std::vector<const Stage*> could_join(const Stage& last) const {
    std::vector<const Stage*> stages;
    std::set<Key> joined;
    std::set<std::tuple<bool, int, Key>, std::greater<>> waiting = {{true, 0, last.result}};
    std::size_t computed = 0;
    while (!waiting.empty() && computed < max_instructions &&
           stages.size() < max_instructions * max_instructions) {
      const auto [always, depth, key] = waiting.extract(waiting.begin()).value();
      const auto has_joined = [&](Key reader) { return joined.contains(reader); };
      if (has_joined(key) || !(always || std::ranges::all_of(readers_.at(key), has_joined)))
        continue;
      const Stage& stage = *stages.emplace_back(&entry(key)->stage);
      joined.insert(key);
      computed += stage.table_depth ? 0 : 1;
      for (std::size_t i = 0; i < stage.inputs.size(); ++i) {
        const Graph::Entry* input = entry(stage.inputs[i].key);
        if (input == nullptr || input->stage.is_filter() || stage.looks_up(i)) continue;
        if (fusion_ == Fusion::on || input->stage.step == last.step)
          waiting.emplace(input->is_formula || input->stage.gives_tabulated_floats(), input->depth,
                          input->stage.result);
      }
    }
    return stages;
  }

  [[nodiscard]] Pass pass_ending_in(const Stage& last) const {
    if (last.is_filter()) return {last.inputs, {last}, {}};
    for (std::vector<const Stage*> stages = could_join(last);; stages.pop_back()) {
      if (std::optional<Pass> pass = program_of(stages)) return std::move(*pass);
    }
  }

  /// After the passes of its inputs. The longest way is gone first, so that few results wait.
  void add_pass(Key key) {
    if (entry(key) == nullptr || !planned_.insert(key).second) return;
    Pass pass = pass_ending_in(entry(key)->stage);
    std::multimap<int, Key, std::greater<>> inputs;
    for (const Node& input : pass.inputs)
      inputs.emplace(entry(input.key) == nullptr ? 0 : entry(input.key)->depth, input.key);
    for (const auto& [depth, input] : inputs) add_pass(input);
    passes_.push_back(std::move(pass));
  }

  const Graph& graph_;
  Fusion fusion_;
  std::multimap<int, Key> measured_;  ///< The stages that give tables, by step.
  std::map<Key, std::vector<Key>> readers_;
  std::set<Key> planned_;
  std::vector<Pass> passes_;
};

std::optional<Depth> table_depth_of(const Stage& stage, const Graph& graph) {
  if (!stage.can_be_tabulated()) return std::nullopt;
  Depth depth = stage.input.format.depth;
  const auto before = graph.entries.find(stage.inputs.front().key);
  if (depth == Depth::f32 && before != graph.entries.end())
    depth = before->second.stage.table_depth.value_or(depth);
  const Depth output = stage.output.format.depth;
  if (depth == Depth::f32 || (output != depth && output != Depth::f32)) return std::nullopt;
  return depth;
}

}  // namespace

Graph::Graph(const Plan& plan) : sources(plan.sources) {
  for (const Pass& pass : plan.passes) {
    for (const Stage& stage : pass.stages) insert(stage);
  }
}

void Graph::insert(Stage stage) {
  int depth = 1;
  bool is_formula = !stage.is_filter();
  for (const Node& input : stage.inputs) {
    const auto found = entries.find(input.key);
    is_formula = is_formula && found != entries.end() && found->second.is_formula;
    if (found != entries.end()) depth = std::max(depth, found->second.depth + 1);
  }
  stage.table_depth = table_depth_of(stage, *this);
  const Key key = stage.result;
  entries.emplace(key, Entry{std::move(stage), depth, is_formula});
}

Node Graph::add(Stage stage) {
  std::string ancestry = concat(stage.key);
  for (const Node& input : stage.inputs) ancestry += concat(" ", input.key);
  stage.result = key_of(ancestry);
  const Node node = stage.node();
  insert(std::move(stage));
  return node;
}

Node Graph::unrounded(Node node) const {
  while (entries.contains(node.key) && entries.at(node.key).stage.rounds)
    node = entries.at(node.key).stage.inputs.front();
  return node;
}

Graph Graph::part(std::vector<Source> known, const Node& result, int step) const {
  Graph part(known.front().node.shape);
  part.sources = std::move(known);
  std::copy(sources.begin() + 1, sources.end(), std::back_inserter(part.sources));
  const std::function<void(Key)> take = [&](Key key) {
    const auto is_it = [&](const Source& source) { return source.node.key == key; };
    if (part.entries.contains(key) || std::ranges::any_of(part.sources, is_it)) return;
    for (const Node& input : entries.at(key).stage.inputs) take(input.key);
    part.insert(entries.at(key).stage);
  };
  take(result.key);
  for (const auto& [key, entry] : entries) {
    if (entry.stage.step == step && entry.stage.measures()) take(key);
  }
  return part;
}

Plan Graph::plan(Node result, Fusion fusion) {
  Fuser fuser(*this, fusion);
  // No pass can read what the last one writes.
  if (!entries.contains(result.key) || fuser.is_measured(result.key)) {
    result = add({.computation = computation_of(PixelOp(Copy{})),
                  .input = result.shape,
                  .output = result.shape,
                  .inputs = {result},
                  .name = std::string(closing_copy)});
  }
  Plan plan{sources, std::move(fuser).passes_for(result.key)};
  // A step may say that the samples stand for other colours, and add no stage.
  plan.passes.back().stages.back().output = result.shape;
  if (fusion == Fusion::on) join_parts(plan.passes);
  return plan.pruned();
}

}  // namespace warplight
