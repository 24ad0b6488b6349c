#include "core/plan/lowering.h"

namespace warplight {
namespace {

/// A colour space is made once and never freed, so its address tells it from any other.
std::string exact_text(const Shape& shape) {
  return concat(to_text(shape), " ", reinterpret_cast<std::uintptr_t>(shape.format.space), " ",
                static_cast<int>(shape.format.referred));
}

}  // namespace

void Lowering::push(std::shared_ptr<const Computation> computation, Shape output, Given given) {
  const std::size_t kind =
      std::visit([](const auto& work) { return work.index(); }, computation->work);
  Stage stage{.computation = std::move(computation),
              .input = node_.shape,
              .output = output,
              .inputs = std::move(given.images),
              .constants = std::move(given.constants),
              .step = origin_.step,
              .name = std::string(origin_.name)};
  stage.prepares = origin_.prepares || (stage.inputs.empty() && stage.is_filter());
  stage.rounds = origin_.rounds;
  std::string text = concat(origin_.key, " ", stage_count_++, stage.is_filter() ? " filter " : " ",
                            kind, " ", exact_text(output));
  for (const Node& input : stage.inputs) text += concat(" ", exact_text(input.shape));
  stage.key = key_of(text);
  node_ = graph_.add(std::move(stage));
}

Lowering Lowering::branch(const Node& input, std::string_view text) const {
  return {graph_, input, {origin_.step, origin_.name, key_of(text), origin_.named}};
}

Lowering Lowering::second_image(const Node& input) const {
  // The depth of the image that it will meet decides the units of a float one.
  Lowering second = branch(input, concat("second image for ", to_text(format().depth)));
  second.origin_.name = "second image";
  second.origin_.prepares = std::ranges::any_of(graph_.sources, [&](const Source& source) {
    return source.node.key == input.key && !source.image.empty() && !source.is_given;
  });
  return second;
}

Node Lowering::image(const Step& step, std::string_view parameter, bool as_stored) {
  if (std::holds_alternative<Name>(step.value(parameter))) return origin_.named->at(parameter);
  if (!step.has(parameter))
    throw Error(concat("no image is chosen; give ", parameter, "=PATH or ", parameter, "=@NAME"));
  const FileContent& content = *step.file(parameter).content;
  return source_of(as_stored && content.as_stored ? *content.as_stored : content);
}

Node Lowering::source_of(const FileContent& content, bool is_table) {
  const Node node{key_of(concat("file ", content.serial)), content.image.shape()};
  const auto is_it = [&](const Source& source) { return source.node.key == node.key; };
  if (std::ranges::none_of(graph_.sources, is_it))
    graph_.sources.push_back({node, content.image, is_table});
  return node;
}

void Lowering::need_gray() {
  if (format().colour) add(Gray{format().depth}, format().in_gray());
}

void Lowering::need_colour() {
  if (!format().colour) add(Copy{}, format().in_colour());
}

void Lowering::drop_alpha() {
  Format opaque = format();
  if (std::exchange(opaque.alpha, false)) add(Copy{}, opaque);
}

void Lowering::make_data() { node_.shape.format = format().as_data(); }

void Lowering::leave_table(Depth depth) {
  const ColourSpace& space = ColourSpace::of(format().space);
  if (!space.table) return;
  if (depth > format().depth) convert(depth);
  Lut::apply({"", space.table}, format().in_space(space.with_srgb_curve), *this);
}

template <class Work>
void Lowering::add_conversion(const Work& work, Format output) {
  Lowering conversion(graph_, node_, origin_);
  conversion.origin_.key = key_of(origin_.rounds ? "rounding" : "conversion");
  conversion.add(work, output);
  node_ = conversion.node_;
}

void Lowering::convert(Depth depth) {
  if (format().depth != depth)
    add_conversion(ChangeDepth::between(format().depth, depth), format().at_depth(depth));
}

void Lowering::convert(const ColourSpace* space, Depth depth, bool as_light) {
  leave_table(Depth::f32);
  const ColourSpace& from = ColourSpace::of(format().space);
  const ColourSpace& to = ColourSpace::of(space);
  const TransferCurve none;
  const TransferCurve from_curve = format().linear ? none : from.curve;
  const TransferCurve to_curve = as_light ? none : to.curve;
  // Gray is gray in any primaries.
  const bool mixes = format().colour && from.to_srgb != to.to_srgb;
  if (mixes || from_curve != to_curve) {
    convert(Depth::f32);
    if (from_curve != none)
      add_conversion(ApplyCurve{from_curve}, format().in_space(format().space, true));
    if (mixes)
      add_conversion(ChangePrimaries(to.to_srgb.inverse() * from.to_srgb),
                     format().in_space(space, true));
    if (to_curve != none) add_conversion(ApplyCurve{to_curve.inverse()}, format().in_space(space));
  }
  node_.shape.format = format().in_space(space, as_light);
  convert(depth);
}

void Lowering::add_film() {
  if (format().referred != Referred::scene) return;
  convert(nullptr, Depth::f32);
  add_conversion(FilmCurve{}, format().referred_to(Referred::film));
}

void Lowering::undo_film() {
  if (format().referred == Referred::film)
    add_conversion(UndoFilmCurve{}, format().referred_to(Referred::scene));
}

void Lowering::round_to(const ColourSpace* space, Depth depth) {
  origin_.rounds = true;
  add_film();
  convert(space, depth);
  origin_.rounds = false;
}

void Lowering::lower_in_srgb(const Step& step) {
  const Format own = format();
  const ColourSpace& space = ColourSpace::of(own.space);
  Graph trial(node_.shape);
  Lowering as_it_is(trial, node_, origin_);
  step.operation().lower(step, as_it_is);
  if (trial.entries.empty()) return;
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
