#include "library/channel_order.h"

#include "core/ops/list.h"
#include "core/plan/instruction.h"
#include "core/plan/lowering.h"
#include "core/plan/planner.h"

namespace warplight {
namespace {

template <class... Kinds>
bool is_one_of(const Pass& pass) {
  return ((filter_as<Kinds>(pass) != nullptr) || ...);
}

/// Such a pass gives the same result in any order of the colours, so it needs no swapping.
bool treats_colours_alike(const Pass& pass) {
  return is_one_of<Smoothing, Box, Convolve, Median, Morphology, Resize, Reorient, Rotate>(pass);
}

Node swapped(Graph& graph, const Node& image) {
  Lowering lowering(graph, image, {.name = "BGR"});
  if (image.shape.format.colour) lowering.add(SwapRedAndBlue{});
  return lowering.node();
}

Plan at_depth(const Plan& plan, std::optional<Depth> depth) {
  return depth ? converted(plan, plan.output().format.space, *depth) : plan;
}

}  // namespace

ColourEnds colour_ends(const Chain& chain) {
  for (const Step& step : chain) {
    if (!step.enabled || step.operation().name != "convert" || !contains(step.text("code"), "bgr"))
      continue;
    throw Error(concat("with the order bgr the chain still sees RGB, so code=", step.text("code"),
                       " would swap the colours again; use the rgb code, or leave the order out"));
  }
  const Links links(chain);
  std::vector<std::string> codes;
  for (const int index : links.main_line()) {
    if (chain[index].operation().name == "convert") codes.push_back(chain[index].text("code"));
  }
  if (codes.empty()) return {true, true};
  return {codes.front().starts_with("rgb") || codes.front().starts_with("gray"),
          contains(codes.back(), "2rgb") || codes.back().ends_with("2gray")};
}

Plan plan_in_order(const Chain& chain, const Shape& input, std::optional<Depth> depth,
                   ColourEnds blue_first) {
  Plan plan = at_depth(plan_chain(chain, input), depth);
  if (blue_first.input == blue_first.output &&
      (!blue_first.input ||
       (plan.sources.size() == 1 && std::ranges::all_of(plan.passes, treats_colours_alike))))
    return plan;
  if (blue_first.input) {
    Graph graph(input);
    const Links links(chain);
    const auto entering = [&](const Node& image) { return swapped(graph, image); };
    const Node result = lower_chain(graph, chain, links, entering).at(links.result);
    plan = at_depth(graph.plan(result, Fusion::on), depth);
  }
  if (!blue_first.output || !plan.output().format.colour) return plan;
  Graph graph(plan);
  const Node result = swapped(graph, {plan.key(), plan.output()});
  return graph.plan(result, Fusion::on);
}

}  // namespace warplight
