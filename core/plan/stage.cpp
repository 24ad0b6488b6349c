#include "core/plan/stage.h"

#include "core/plan/instruction.h"

namespace warplight {

std::string key_of(const ColourSpace* space) {
  return concat(reinterpret_cast<std::uintptr_t>(space));
}

std::shared_ptr<const Computation> computation_of(const std::variant<PixelOp, Filter>& work) {
  return std::make_shared<const Computation>(Computation{work});
}

bool Stage::is_filter() const { return std::holds_alternative<Filter>(computation->work); }

bool Stage::is_per_sample() const {
  const auto* op = std::get_if<PixelOp>(&computation->work);
  return op != nullptr && std::visit([]<class Op>(const Op&) { return PerSample<Op>; }, *op);
}

bool Stage::reads_second_image() const {
  const auto* op = std::get_if<PixelOp>(&computation->work);
  return op != nullptr && std::visit([]<class Op>(const Op&) { return ReadsSecondImage<Op>; }, *op);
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
          {}};
}

}  // namespace warplight
