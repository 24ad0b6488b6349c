#pragma once

#include <tuple>
#include <utility>
#include <variant>

#include "core/ops/list.h"
#include "core/plan/stage.h"

namespace warplight {

/// Passes a pixel on as it is: an empty chain, or a change of layout alone.
struct Copy {
  static constexpr int cost = 0;
  WL_HD Pixel operator()(Pixel pixel, const Site& /*site*/) const { return pixel; }
};

namespace detail {

template <class Op>
using IfPointwise = std::conditional_t<PerSample<Op> || PerPixel<Op>, std::tuple<Op>, std::tuple<>>;

template <class... Ops>
std::variant<Copy, Ops...> as_variant(std::tuple<Ops...>);

template <class... Ops, class... More>
auto pointwise(TypeList<Ops...>, TypeList<More...>)
    -> decltype(as_variant(std::tuple_cat(IfPointwise<Ops>{}..., std::tuple<More...>{})));

/// Finds the alternative, from `First` to before `End`, by halving.
template <std::size_t First, std::size_t End, class Variant, class Function>
WL_HD void visit(const Variant& variant, Function& function) {
  if constexpr (End - First == 1) {
    const auto* op = std::get_if<First>(&variant);
    if (op == nullptr) __builtin_unreachable();
    function(*op);
  } else if (constexpr std::size_t middle = (First + End) / 2; variant.index() < middle) {
    visit<First, middle>(variant, function);
  } else {
    visit<middle, End>(variant, function);
  }
}

}  // namespace detail

/// Every per-sample and per-pixel operation in the list, with its values bound.
using PixelOp = decltype(detail::pointwise(OperationList{}, UnlistedPixelOps{}));

/// What a stage computes.
struct Computation {
  std::variant<PixelOp, Filter> work;
};

std::shared_ptr<const Computation> computation_of(const std::variant<PixelOp, Filter>& work);

struct Pass;
/// Null for a per-pixel pass.
const Filter* filter_of(const Pass& pass);
/// Null for any pass but a filter of that kind.
template <class Kind>
const Kind* filter_as(const Pass& pass) {
  return std::get_if<Kind>(filter_of(pass));
}

/// std::visit without its table of function pointers, which a kernel cannot use.
template <class Function>
WL_HD void visit_op(const PixelOp& op, Function function) {
  detail::visit<0, std::variant_size_v<PixelOp>>(op, function);
}

/// One step of a per-pixel program. It is plain data, so a program is a kernel's argument, and
/// moving a slider compiles nothing.
struct Instruction {
  PixelOp op;
  Format output;
  const float* constants = nullptr;
  Table table;
  Wiring wiring;

  [[nodiscard]] WL_HD Site site(int x, int y, int channel = 0) const {
    return {x, y, channel, {}, 0, constants, table};
  }
};

static_assert(std::is_trivially_copyable_v<Instruction>);

/// A definition applied to a pixel, before rounding. Gray stays three equal colours.
template <class Op>
WL_HD Pixel apply_op(const Op& op, Pixel pixel, Site site, bool colour) {
  if constexpr (PerSample<Op>) {
    const auto sample = [&](float value, int channel) {
      site.channel = channel;
      return op(value, site);
    };
    if constexpr (std::is_same_v<Op, ChangeDepth>) pixel.a = op.alpha(pixel.a);
    if (!colour) return pixel.with_gray(sample(pixel.r, 0));
    return {sample(pixel.r, 0), sample(pixel.g, 1), sample(pixel.b, 2), pixel.a};
  } else {
    return op(pixel, site);
  }
}

/// One entry of a table: a run of per-sample instructions on one value, rounded after each.
WL_HD float table_entry(const Instruction* run, int count, float value, int channel) {
  for (int i = 0; i < count; ++i) {
    const Site site = run[i].site(0, 0, channel);
    visit_op(run[i].op, [&]<class Op>(const Op& op) {
      if constexpr (PerSample<Op>) value = op(value, site);
    });
    value = quantize(value, run[i].output.depth);
  }
  return value;
}

}  // namespace warplight
