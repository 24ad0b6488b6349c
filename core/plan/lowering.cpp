#include "core/plan/lowering.h"

namespace warplight {

const float* Lowering::with_constants(std::vector<float> constants) {
  constants_ = std::make_shared<const std::vector<float>>(std::move(constants));
  return constants_->data();
}

void Lowering::set_operand(const File& file, Lowering preparation) {
  Operand operand{file.content, std::move(preparation.stages_), {}};
  operand.key = operand.file_key();
  for (Stage& stage : operand.preparation) {
    stage.name = "second image";
    const std::size_t kind =
        std::visit([](const auto& work) { return work.index(); }, stage.computation->work);
    operand.key +=
        concat(" ", kind, " ", to_text(stage.output), " ", key_of(stage.output.format.space));
  }
  // The depth of the image that it will meet decides the units of a float one.
  if (!operand.preparation.empty()) operand.key += concat(" for ", to_text(format().depth));
  operand_ = std::make_shared<const Operand>(std::move(operand));
}

void Lowering::need_gray() {
  if (format().colour) add(Gray{format().depth}, format().in_gray());
}

void Lowering::need_colour() {
  if (!format().colour) add(Copy{}, format().in_colour());
}

void Lowering::make_data() {
  shape_.format = format().as_data();
  stages_.back().output = shape_;
}

void Lowering::leave_table(Depth depth) {
  const ColourSpace& space = ColourSpace::of(format().space);
  if (!space.table) return;
  if (depth > format().depth) ChangeDepth::convert(depth, *this);
  Lut::apply({"", space.table}, format().in_space(space.with_srgb_curve), *this);
}

void Lowering::convert(const ColourSpace* space, Depth depth) {
  leave_table(Depth::f32);
  const ColourSpace& from = ColourSpace::of(format().space);
  const ColourSpace& to = ColourSpace::of(space);
  const Format output = format().in_space(space).at_depth(depth);
  if (from.curve != to.curve || (format().colour && from.to_srgb != to.to_srgb)) {
    return add(ConvertColours(format(), output), output);
  }
  ChangeDepth::convert(depth, *this);
  shape_.format = output;
  if (!stages_.empty()) stages_.back().output = shape_;
}

void Lowering::scale_light(const Matrix3& gains) {
  const Depth depth = format().depth;
  leave_table(Depth::f32);
  add(ConvertColours(format(), format().at_depth(depth), gains), format().at_depth(depth));
}

void Lowering::lower_in_srgb(const Step& step) {
  const Format own = format();
  const ColourSpace& space = ColourSpace::of(own.space);
  Lowering as_it_is(shape_);
  step.operation().lower(step, as_it_is);
  if (as_it_is.stages_.empty()) return;
  // Gray has only a curve, unless the step makes colour of it.
  const bool stays_gray = !own.colour && !as_it_is.format().colour;
  if (space.is_srgb() || (stays_gray && !space.table && space.curve == srgb_curve)) {
    return step.operation().lower(step, *this);
  }
  convert(nullptr, Depth::f32);
  converted_ = true;
  step.operation().lower(step, *this);
  converted_ = false;
  convert(space.table ? space.with_srgb_curve : own.space, own.depth);
}

}  // namespace warplight
