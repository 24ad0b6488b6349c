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
  lowering.add(SwapRedAndBlue{});
  return lowering.node();
}

Plan at_depth(const Plan& plan, std::optional<Depth> depth) {
  return depth ? converted(plan, plan.output().format.space, *depth) : plan;
}

/// Empty for any other step.
std::string code_of(const Step& step) {
  return step.operation().name == "convert" ? step.text("code") : "";
}

/// What the three channels of an image are.
struct Channels {
  enum class Kind { none, colours, numbers };

  Kind kind = Kind::none;
  std::optional<int> input = {};  ///< The one whose channels they still are.
};

}  // namespace

ColourEnds colour_ends(const Chain& chain, const Shape& input) {
  using enum Channels::Kind;
  const Links links(chain);
  Graph graph(input);
  const std::map<int, Node> nodes = lower_chain(graph, chain, links);
  std::map<int, Channels> known;
  for (const auto& [index, node] : nodes) {
    if (index < 0 && node.shape.format.colour) known[index] = {colours, index};
  }
  std::set<std::optional<int>> inputs_of_numbers;
  for (const int index : links.used()) {
    Channels own = known[links.steps[index].picture];
    for (const auto& [parameter, maker] : links.steps[index].named) {
      const Channels other = parameter == "mask" ? Channels() : known[maker];
      if (own.kind == numbers && other.input != Links::source)
        inputs_of_numbers.insert(other.input);
      if (own.kind == none) own = other;
    }
    const std::string code = code_of(chain[index]);
    if (contains(code, "bgr")) {
      throw Error(
          concat("with the order bgr the chain still sees RGB, so code=", code,
                 " would swap the colours again; leave the order out, and the chain sees the "
                 "channels as they lie"));
    }
    if (!code.empty()) {
      if (!code.starts_with("rgb")) inputs_of_numbers.insert(own.input);
      own = {contains(code, "2rgb") ? colours : numbers};
    }
    if (nodes.at(index).shape.format.colour) known[index] = own;
  }
  const auto is_colours = [&](int index) {
    return known[index].kind == colours && !inputs_of_numbers.contains(index);
  };
  const Channels result = known[links.result];
  ColourEnds ends{is_colours(Links::source),
                  result.kind != numbers && (!result.input || is_colours(*result.input))};
  int index = Links::first_given;
  for (const auto& [name, content] : chain.given) {
    if (is_colours(index--)) ends.given.insert(name);
  }
  return ends;
}

Plan plan_in_order(const Chain& chain, const Shape& input, std::optional<Depth> depth,
                   const ColourEnds& blue_first) {
  Plan plan = at_depth(plan_chain(chain, input), depth);
  if (blue_first.input && blue_first.output && plan.sources.size() == 1 &&
      std::ranges::all_of(plan.passes, treats_colours_alike))
    return plan;
  std::set<Key> to_swap;
  if (blue_first.input) to_swap.insert(plan.sources.front().node.key);
  for (const std::string& name : blue_first.given) to_swap.insert(given_key(name));
  if (!to_swap.empty()) {
    Graph graph(input);
    const Links links(chain);
    const auto entering = [&](const Node& image) {
      return to_swap.contains(image.key) ? swapped(graph, image) : image;
    };
    const Node result = lower_chain(graph, chain, links, entering).at(links.result);
    plan = at_depth(graph.plan(result, Fusion::on), depth);
  }
  if (!blue_first.output || !plan.output().format.colour) return plan;
  Graph graph(plan);
  const Node result = swapped(graph, {plan.key(), plan.output()});
  return graph.plan(result, Fusion::on);
}

}  // namespace warplight
