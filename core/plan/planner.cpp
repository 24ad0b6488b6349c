#include "core/plan/planner.h"

#include "core/chain/chain_text.h"
#include "core/code/user_code.h"
#include "core/ops/masks/joining.h"
#include "core/plan/lowering.h"

namespace warplight {
namespace {

/// Of the step's own values. What it reads is in the keys of its stages' inputs, under any name.
/// Two steps that measure alike still give a table each.
Key values_key(Step step, int index) {
  for (std::size_t i = 0; i < step.values().size(); ++i) {
    if (std::holds_alternative<Name>(step.values()[i])) step.set(i, Unset{});
  }
  // A mask is inverted by a stage of its own, so what was drawn can be kept.
  if (step.operation().makes_mask()) step.set("invert", false);
  return key_of(operation_text(step) + (step.code ? step.code->digest() : "") +
                (step.operation().measures() ? concat(" ", index) : ""));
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
  step.operation().before_film ? lowering.undo_film() : lowering.add_film();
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
    if (lowering.format().referred != Referred::scene) before.add_film();
    before.convert(space, Depth::f32);
    lowering.convert(space, Depth::f32);
    mix_with(before.node(), step, lowering);
  }
  lowering.round_to(space, own.depth);
}

Node lower_step(Graph& graph, const Step& step, int index, const Node& input,
                const NamedImages& named) {
  const Operation& operation = step.operation();
  Lowering lowering(graph, input, {index, operation.name, values_key(step, index), &named});
  if (input.shape.format.is_raw()) {
    if (!operation.develops())
      throw Error("a camera RAW is developed first; move develop to the front");
    operation.lower(step, lowering);
    return lowering.node();
  }
  if (operation.develops()) {
    if (graph.sources.front().node.shape.format.is_raw())
      throw Error("the picture has been developed already; keep only the first develop");
    return input;
  }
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
  if (operation.measures() && step.has("mix")) throw Error("a measurement cannot take a mix");
  if (is_mixed(step) && !operation.measures()) mix_with(before, step, lowering);
  // Even with values that change nothing, it ends the floats.
  if (has_floats(lowering.node())) lowering.add(Copy{});
  return lowering.node();
}

/// Without a closing copy, which is needed only if nothing follows it.
Node result_of(const Plan& plan) {
  const Stage& last = plan.passes.back().stages.back();
  return {last.name == closing_copy ? last.inputs.front().key : last.result, plan.output()};
}

Plan plan_on(Graph graph, const Chain& chain, Fusion fusion) {
  const Links links(chain);
  return graph.plan(lower_chain(graph, chain, links).at(links.result), fusion);
}

}  // namespace

std::map<int, Node> lower_chain(Graph& graph, const Chain& chain, const Links& links,
                                const std::function<Node(const Node&)>& entering) {
  std::map<int, Node> made = {{Links::source, entering(graph.sources.front().node)}};
  int next_given = Links::first_given;
  for (const auto& [name, content] : chain.given) {
    const Node node{given_key(name), content->image.shape()};
    graph.sources.push_back({.node = node, .image = content->image, .is_given = true});
    made[next_given--] = entering(node);
  }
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

Plan plan_frame(Chain chain, const Image& previous, Fusion fusion) {
  return plan_chain(with_previous(std::move(chain), previous), previous.shape(), fusion);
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
  const Node result = result_of(plan);
  if (result.shape.format.space == space && result.shape.format.depth == depth) return plan;
  Lowering lowering(graph, graph.unrounded(result), {.name = "output"});
  lowering.add_film();
  // A space that is a table can be kept, though nothing can be converted to it.
  if (ColourSpace::of(space).table) {
    lowering.convert(depth);
  } else {
    lowering.convert(space, depth);
  }
  return graph.plan(
      {lowering.node().key, {lowering.size(), lowering.format().referred_to(Referred::display)}},
      fusion);
}

Plan in_planes(const Plan& plan, Fusion fusion) {
  Graph graph(plan);
  Lowering lowering(graph, result_of(plan), {.name = "output"});
  Split::add(lowering);
  return graph.plan(lowering.node(), fusion);
}

int stacked_planes(const Plan& plan) {
  const Pass& last = plan.passes.back();
  const auto* split = filter_as<Split>(last.parts.empty() ? last : last.parts.back());
  return split != nullptr && last.stages.back().step < 0 ? split->planes : 1;
}

}  // namespace warplight
