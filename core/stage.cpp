#include "core/stage.h"

namespace warplight {

bool Stage::is_per_sample() const {
  const auto* op = std::get_if<PixelOp>(&work);
  return op != nullptr && std::visit([]<class Op>(const Op&) { return PerSample<Op>; }, *op);
}

bool Stage::reads_second_image() const {
  const auto* op = std::get_if<PixelOp>(&work);
  return op != nullptr && std::visit([]<class Op>(const Op&) { return ReadsSecondImage<Op>; }, *op);
}

double Stage::arithmetic() const {
  const int colours = output.format.colour ? 3 : 1;
  if (const auto* filter = std::get_if<Filter>(&work)) {
    return colours * std::visit([](const auto& kind) { return kind.arithmetic(); }, *filter);
  }
  return std::visit(
      [&]<class Op>(const Op&) -> double { return Op::arithmetic * (PerSample<Op> ? colours : 1); },
      std::get<PixelOp>(work));
}

Instruction Stage::instruction() const {
  return {std::get<PixelOp>(work), output.format, constants ? constants->data() : nullptr, {}};
}

const float* Lowering::with_constants(std::vector<float> constants) {
  constants_ = std::make_shared<const std::vector<float>>(std::move(constants));
  return constants_->data();
}

void Lowering::set_operand(const File& file, Lowering preparation) {
  Operand operand{file.content, std::move(preparation.stages_), {}};
  operand.key = operand.file_key();
  for (Stage& stage : operand.preparation) {
    stage.name = "second image";
    const std::size_t kind = std::visit([](const auto& work) { return work.index(); }, stage.work);
    operand.key += concat(" ", kind, " ", to_text(stage.output));
  }
  operand_ = std::make_shared<const Operand>(std::move(operand));
}

void Lowering::need_gray() {
  if (format().colour) add(Gray{format().depth}, format().in_gray());
}

void Lowering::need_colour() {
  if (!format().colour) add(Copy{}, format().in_colour());
}

}  // namespace warplight
