#include "ui/inspect/viewing.h"

#include <QFileInfo>

#include "engine/comparison/levels.h"
#include "engine/editing/geometry.h"
#include "engine/raw/developing.h"
#include "engine/run/chain_runner.h"
#include "ui/qt_text.h"

namespace warplight {

Viewing::Viewing(Canvas& canvas, Comparer& comparer) : canvas_(canvas), comparer_(comparer) {
  connect(&comparer, &Comparer::changed, this, [this] {
    if (choices_.mode < ViewMode::pair) return;
    show();
    if (seeks_worst_) go_to_worst();
  });
}

void Viewing::follow_choices() {
  if (choices_.mode < ViewMode::pair) seeks_worst_ = false;
  comparer_.set_needed(choices_.mode >= ViewMode::pair);
  show();
  emit chosen();
}

void Viewing::show_frame(const Frame& frame, const QString& caption) {
  frame_ = frame;
  caption_ =
      frame.is_draft ? (frame.detail ? "Draft of the part in view" : "Draft, reduced") : caption;
  if (frame.edit.source.rows().data != before_source_.rows().data) {
    background_.stop();
    before_source_ = {};
    before_.reset();
  }
  show(frame.repeats ? nullptr : &frame);
}

void Viewing::show_marked(const std::shared_ptr<const Pyramid>& picture) {
  if (std::exchange(marked_, picture) != picture) show();
}

void Viewing::show_preview(const Shape& shape, const std::shared_ptr<const Pyramid>& picture) {
  preview_ = {"The camera's preview, until the RAW is developed", shape, {nullptr, picture},
              {.colours = display_table_of(shape.format)},        {},    false};
  show();
  canvas_.fit();
}

void Viewing::drop_preview() {
  if (!std::exchange(preview_, std::nullopt)) return;
  show();
  canvas_.fit();
}

void Viewing::flicker() {
  if (choices_.mode == ViewMode::result) choices_.mode = ViewMode::before_after;
  if (choices_.mode == ViewMode::difference) choices_.mode = ViewMode::pair;
  choose(&Choices::split, Split::flicker);
  canvas_.flicker();
}

void Viewing::go_to_worst() {
  if (choices_.mode < ViewMode::pair) choose(&Choices::mode, ViewMode::difference);
  seeks_worst_ = !comparer_.is_current();
  if (seeks_worst_) return;
  const Discrepancy& whole = comparer_.compared()->comparison.whole;
  if (whole.differing > 0) canvas_.go_to({whole.worst.x, whole.worst.y});
}

void Viewing::prepare_before() {
  // It is cropped and turned as the result is, so that the two line up.
  const Chain geometry = geometry_of(frame_->edit.chain);
  if (!before_source_.empty() && geometry == before_geometry_) return;
  before_source_ = frame_->edit.source;
  before_geometry_ = geometry;
  before_shape_ = {frame_->result.size, picture_shape(before_source_).format};
  before_.reset();
  background_.stop();
  background_.queue([this, source = before_source_, geometry](const Background::Task& task) {
    const Image framed = geometry.empty()
                             ? developed(source, task.stop)
                             : ChainRunner(BackendKind::cpu).run(source, geometry, task.stop);
    task.report(
        [this, shape = framed.shape(), pyramid = std::make_shared<Pyramid>(framed, task.stop)] {
          before_ = pyramid;
          before_shape_ = shape;
          show();
        });
  });
}

Side Viewing::result_side(const QString& name) const {
  return {name.isEmpty() || caption_.isEmpty() ? name + caption_ : name + " · " + caption_,
          frame_->result,
          frame_->picture,
          {.colours = frame_->colours, .marks = choices_.marks},
          frame_->detail,
          !frame_->is_draft};
}

std::vector<Side> Viewing::pair_sides() const {
  const ComparedSides& sides_compared = comparer_.sides_compared();
  const Compared* compared = comparer_.compared();
  const bool current = comparer_.is_current();
  std::vector<Side> sides;
  for (std::size_t i = 0; i < 2; ++i) {
    const bool is_file = i == 1 && !sides_compared.file.isEmpty();
    const BackendKind kind =
        sides_compared.file.isEmpty() ? sides_compared.backends.at(i) : frame_->route.backend;
    const QString name = is_file ? QFileInfo(sides_compared.file).fileName() : to_qt(name_of(kind));
    Side& side = sides.emplace_back(result_side(name));
    if (!current && !is_file && kind == frame_->route.backend) continue;
    const bool fits = compared != nullptr && compared->errors->size() == frame_->result.size;
    if (fits) side.shape = compared->comparison.shapes.at(i);
    side.look.colours = display_table_of(side.shape.format);
    side.picture = {nullptr, fits ? compared->pictures.at(i) : nullptr};
    side.detail.reset();
    side.look.stale = !current || !fits;
    if (side.look.stale) side.label = name + (fits ? " · out of date" : " · not compared yet");
  }
  return sides;
}

Side Viewing::difference_side(const std::vector<Side>& pair) const {
  const Compared* compared = comparer_.compared();
  if (compared == nullptr || compared->errors->size() != frame_->result.size) {
    return {"Difference · " + comparer_.status(), frame_->result, {}, {.stale = true}};
  }
  const Comparison& comparison = compared->comparison;
  HeatScale scale = HeatScale::fitted_to(comparison.whole);
  scale = {choices_.gain.value_or(scale.gain), choices_.is_signed, choices_.channel};
  const bool stale = !comparer_.is_current();
  const QString state = stale                             ? "out of date"
                        : comparison.whole.differing == 0 ? "identical"
                                                          : caption_;
  Side side{to_qt(join(comparison.names, " − ")) + (state.isEmpty() ? "" : " · " + state),
            {frame_->result.size, common_format(pair[0].shape.format, pair[1].shape.format)},
            {nullptr, compared->errors},
            {.heat = scale, .stale = stale}};
  if (comparison.whole.differing > 0)
    side.worst = QPoint(comparison.whole.worst.x, comparison.whole.worst.y);
  return side;
}

void Viewing::show(const Frame* arrived) {
  if (preview_) return canvas_.show_content({{*preview_}}, nullptr);
  if (!frame_) return;
  CanvasContent content{{}, choices_.split};
  if (choices_.mode == ViewMode::result && marked_) {
    content.sides = {{"The kernel's faults",
                      {marked_->size(), {}},
                      {nullptr, marked_},
                      {.colours = display_table_of({})}}};
  } else if (choices_.mode == ViewMode::result) {
    content.sides = {result_side({})};
  } else if (choices_.mode == ViewMode::before_after) {
    prepare_before();
    const Side after = result_side("After");
    Look look = after.look;
    look.colours = display_table_of(before_shape_.format);
    content.sides = {{"Before", before_shape_, {nullptr, before_}, look}, after};
  } else {
    content.sides = pair_sides();
    if (choices_.mode == ViewMode::difference) content.difference = difference_side(content.sides);
  }
  canvas_.show_content(std::move(content), arrived);
}

}  // namespace warplight
