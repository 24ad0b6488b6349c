#include "core/plan/stage.h"

#include "core/plan/instruction.h"

namespace warplight {

Key key_of(std::string_view text) { return std::hash<std::string_view>{}(text); }

std::shared_ptr<const Computation> computation_of(const std::variant<PixelOp, Filter>& work) {
  return std::make_shared<const Computation>(Computation{work});
}

bool Stage::is_filter() const { return std::holds_alternative<Filter>(computation->work); }

bool Stage::measures() const {
  const auto measures = []<class Kind>(const Kind&) {
    return requires { Kind::measures; };
  };
  return is_filter() && std::visit(measures, std::get<Filter>(computation->work));
}

bool Stage::can_be_tabulated() const {
  const auto* op = std::get_if<PixelOp>(&computation->work);
  if (op == nullptr) return false;
  const Depth from = input.format.depth;
  const Depth to = output.format.depth;
  // A table has no entries for alpha, which is scaled to floats and back or not at all.
  if (std::holds_alternative<ChangeDepth>(*op)) return (from == Depth::f32) != (to == Depth::f32);
  // The last bits of its power depend on the processor, and a float would keep them.
  if (std::holds_alternative<Gamma>(*op)) return from != Depth::f32;
  // So do those of these quotients.
  if (std::holds_alternative<FilmCurve>(*op) || std::holds_alternative<UndoFilmCurve>(*op))
    return false;
  return std::visit([]<class Op>(const Op&) { return PerSample<Op>; }, *op);
}

bool Stage::looks_up(std::size_t index) const {
  const auto* op = std::get_if<PixelOp>(&computation->work);
  return index == 1 && op != nullptr &&
         std::visit([]<class Op>(const Op&) { return ReadsTable<Op>; }, *op);
}

Rect Stage::needs(std::size_t index, Rect region) const {
  const auto of_filter = [&]<class Kind>(const Kind& filter) {
    if constexpr (ReadsOthers<Kind>) return filter.needs(region, index);
    return filter.needs(region);
  };
  const auto of_table = [&]<class Op>(const Op& op) {
    if constexpr (ReadsTable<Op>) return op.table_needs(region);
    return region;
  };
  if (is_filter()) {
    region = std::visit(of_filter, std::get<Filter>(computation->work));
  } else if (looks_up(index)) {
    region = std::visit(of_table, std::get<PixelOp>(computation->work));
  }
  return region.clamped(inputs.at(index).shape.bounds());
}

double Stage::cost() const {
  const int colours = output.format.colour ? 3 : 1;
  if (const auto* filter = std::get_if<Filter>(&computation->work)) {
    return colours * std::visit([](const auto& kind) { return kind.cost(); }, *filter);
  }
  return std::visit(
      [&]<class Op>(const Op&) -> double { return Op::cost * (PerSample<Op> ? colours : 1); },
      std::get<PixelOp>(computation->work));
}

Instruction Stage::instruction() const {
  return {std::get<PixelOp>(computation->work),
          output.format,
          constants ? constants->data() : nullptr,
          {},
          wiring};
}

}  // namespace warplight
