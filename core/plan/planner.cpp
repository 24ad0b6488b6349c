#include "core/plan/planner.h"

#include "core/chain/chain_text.h"
#include "core/code/user_code.h"
#include "core/ops/masks/joining.h"
#include "core/plan/lowering.h"

namespace warplight {
namespace {

/// Of the step's own values. What it reads is in the keys of its stages' inputs, under any name.
Key values_key(Step step) {
  for (std::size_t i = 0; i < step.values().size(); ++i) {
    if (std::holds_alternative<Name>(step.values()[i])) step.set(i, Unset{});
  }
  // A mask is inverted by a stage of its own, so what was drawn can be kept.
  if (step.operation().makes_mask()) step.set("invert", false);
  return key_of(operation_text(step) + (step.code ? step.code->digest() : ""));
}

/// Runs the step on the floats that its input is the rounding of, and leaves such floats itself.
void lower_in_floats(const Step& step, Lowering& lowering) {
  const Node input = lowering.node();
  const Format own = input.shape.format;
  const ColourSpace& stated = ColourSpace::of(own.space);
  const ColourSpace* space = stated.table ? stated.with_srgb_curve : own.space;
  const Sees sees = step.operation().sees;
  lowering.go_on_from(lowering.unrounded(input));
  lowering.leave_table(Depth::f32);
  Lowering before = lowering;
  const ColourSpace* wanted = sees == Sees::srgb    ? nullptr
                              : sees == Sees::light ? lowering.format().space
                                                    : space;
  lowering.convert(wanted, Depth::f32, sees == Sees::light);
  const Key start = lowering.node().key;
  step.operation().lower(step, lowering);
  if (lowering.node().key == start) return lowering.go_on_from(input);
  if (is_mixed(step)) {
    // In the picture's own space, so that what the mask leaves alone stays as it is.
    before.convert(space, Depth::f32);
    lowering.convert(space, Depth::f32);
    mix_with(before.node(), step, lowering);
  }
  lowering.round_to(space, own.depth);
}

Node lower_step(Graph& graph, const Step& step, int index, const Node& input,
                const NamedImages& named) {
  const Operation& operation = step.operation();
  Lowering lowering(graph, input, {index, operation.name, values_key(step), &named});
  const auto has_floats = [&](const Node& node) { return graph.unrounded(node).key != node.key; };
  const bool meets_floats =
      has_floats(input) || (named.contains("image") && has_floats(named.at("image")));
  if (operation.precision == Precision::photographic ||
      (operation.precision == Precision::carried && meets_floats)) {
    lower_in_floats(step, lowering);
    return lowering.node();
  }
  Node before = input;
  if (operation.makes_mask()) {
    before = mask_before(step, lowering);
    if (!step.enabled) return before;
    operation.lower(step, lowering);
    join_mask(before, step, lowering);
  } else if (operation.sees == Sees::srgb) {
    lowering.lower_in_srgb(step);
  } else {
    operation.lower(step, lowering);
    if (operation.sees == Sees::data) lowering.make_data();
  }
  if (is_mixed(step)) mix_with(before, step, lowering);
  // Even with values that change nothing, it ends the floats.
  if (has_floats(lowering.node())) lowering.add(Copy{});
  return lowering.node();
}

Plan plan_on(Graph graph, const Chain& chain, Fusion fusion) {
  const Links links(chain);
  return graph.plan(lower_chain(graph, chain, links).at(links.result), fusion);
}

}  // namespace

std::map<int, Node> lower_chain(Graph& graph, const Chain& chain, const Links& links) {
  std::map<int, Node> made = {{Links::source, graph.sources.front().node}};
  for (int index = 0; index < std::ssize(chain); ++index) {
    if (!makes_an_image(chain[index])) continue;
    const Links::Reads& reads = links.steps[index];
    NamedImages named;
    for (const auto& [parameter, maker] : reads.named) named[parameter] = made.at(maker);
    blaming_step(chain, index, [&] {
      made[index] = lower_step(graph, chain[index], index, made.at(reads.picture), named);
    });
  }
  return made;
}

Plan plan_chain(const Chain& chain, const Shape& input, Fusion fusion) {
  return plan_on(Graph(input), chain, fusion);
}

Plan plan_step(const Step& step, const Shape& input) {
  Graph graph(input);
  Node result = graph.sources.front().node;
  if (makes_an_image(step))
    blaming_step({step}, 0, [&] { result = lower_step(graph, step, 0, result, {}); });
  return graph.plan(result, Fusion::on);
}

Plan extended(const Plan& plan, const Chain& chain) {
  // The plan's own passes stay as they are, since some may have been settled.
  Graph graph(plan.output());
  graph.sources.front().node.key = plan.key();
  const Plan more = plan_on(std::move(graph), chain, Fusion::on);
  Plan both = plan;
  both.sources.insert(both.sources.end(), more.sources.begin() + 1, more.sources.end());
  both.passes.insert(both.passes.end(), more.passes.begin(), more.passes.end());
  return both;
}

Plan converted(const Plan& plan, const ColourSpace* space, Depth depth, Fusion fusion) {
  Graph graph(plan);
  const Stage& last = plan.passes.back().stages.back();
  // The copy of an empty chain is needed only if nothing follows it.
  const Node result{last.name == "copy" ? last.inputs.front().key : last.result, plan.output()};
  if (result.shape.format.space == space && result.shape.format.depth == depth) return plan;
  Lowering lowering(graph, graph.unrounded(result), {.name = "output"});
  // A space that is a table can be kept, though nothing can be converted to it.
  if (ColourSpace::of(space).table) {
    lowering.convert(depth);
  } else {
    lowering.convert(space, depth);
  }
  return graph.plan(lowering.node(), fusion);
}

}  // namespace warplight
