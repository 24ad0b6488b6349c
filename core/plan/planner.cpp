// From steps to a graph of stages.

#include "core/chain/chain_text.h"
#include "core/chain/links.h"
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
  return key_of(operation_text(step));
}

Node lower_step(Graph& graph, const Step& step, int index, const Node& input,
                const NamedImages& named) {
  const Operation& operation = step.operation();
  Lowering lowering(graph, input, {index, operation.name, values_key(step), &named});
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
  mix_with(before, step, lowering);
  return lowering.node();
}

/// Every step is lowered, used or not, so that a slip in any of them is reported.
Node lower_chain(Graph& graph, const Chain& chain, const Node& source) {
  const Links links(chain);
  std::map<int, Node> made = {{Links::source, source}};
  for (int index = 0; index < std::ssize(chain); ++index) {
    if (!makes_an_image(chain[index])) continue;
    const Links::Reads& reads = links.steps[index];
    NamedImages named;
    for (const auto& [parameter, maker] : reads.named) named[parameter] = made.at(maker);
    blaming_step(chain, index, [&] {
      made[index] = lower_step(graph, chain[index], index, made.at(reads.picture), named);
    });
  }
  return made.at(links.result);
}

}  // namespace

Plan plan_chain(const Chain& chain, const Shape& input, Fusion fusion) {
  Graph graph(input);
  return graph.plan(lower_chain(graph, chain, Node(graph.sources.front().node)), fusion);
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
  const Plan more = graph.plan(lower_chain(graph, chain, {plan.key(), plan.output()}), Fusion::on);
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
  Lowering lowering(graph, result, {.name = "output"});
  if (space == result.shape.format.space) {
    ChangeDepth::convert(depth, lowering);
  } else {
    lowering.convert(space, depth);
  }
  return graph.plan(lowering.node(), fusion);
}

}  // namespace warplight
