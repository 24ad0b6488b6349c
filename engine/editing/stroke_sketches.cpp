// What is painted: a brush's mask, and healing.

#include <utility>

#include "engine/editing/sketch.h"

namespace warplight {
namespace {

class StrokeSketch : public Sketch {
 protected:
  [[nodiscard]] Strokes strokes() const {
    return step && step->has("strokes") ? std::get<Strokes>(step->value("strokes")) : Strokes();
  }
  [[nodiscard]] Stroke stroke_at(Position at) const {
    return {.path = {spot_of(at)},
            .size = rounded_share(brush.size),
            .softness = rounded_share(brush.softness)};
  }
  void add(std::string_view operation, const Stroke& stroke) {
    Strokes all = strokes();
    all.push_back(stroke);
    if (!step) step.emplace(operation_named(operation));
    step->set("strokes", all);
  }
  /// Points closer than a part of the brush would lengthen the chain, and change nothing to see.
  bool extend(Stroke& stroke, Position to) const {
    constexpr double spacing = 0.1;
    if (std::abs(to - position_of(stroke.path.back())) < spacing * brush.size * longer_side())
      return false;
    stroke.path.push_back(spot_of(to));
    return true;
  }
};

class BrushSketch final : public StrokeSketch {
 public:
  void press(Position at, double /*reach*/) override {
    Stroke stroke = stroke_at(at);
    stroke.erases = brush.erases;
    if (step || !brush.erases) add("mask-brush", stroke);
  }
  void drag(Position to) override {
    Strokes all = strokes();
    if (!all.empty() && extend(all.back(), to)) step->set("strokes", all);
  }
  [[nodiscard]] std::string_view hint() const override {
    return step ? "Move any slider to adjust this part, or paint on."
                : "Paint over what you want to adjust.";
  }
};

/// Each stroke has two handles: its start, and where that is taken from.
class HealingSketch final : public StrokeSketch {
 public:
  void press(Position at, double reach) override {
    Strokes all = strokes();
    handle_ = handle_near(at, brush.erases ? std::max(reach, brush.size * longer_side()) : reach);
    paints_ = !handle_ && !brush.erases;
    if (paints_) {
      Stroke stroke = stroke_at(at);
      choose_source(stroke);
      add("heal", stroke);
    } else if (handle_ && brush.erases) {
      all.erase(all.begin() + *std::exchange(handle_, std::nullopt) / 2);
      step->set("strokes", all.empty() ? Value() : Value(all));
    }
  }
  void drag(Position to) override {
    Strokes all = strokes();
    if (paints_ && !all.empty() && extend(all.back(), to)) {
      choose_source(all.back());
    } else if (handle_ && *handle_ / 2 < std::ssize(all)) {
      Stroke& stroke = all[*handle_ / 2];
      const Position moved = to - position_of(stroke.path.front());
      if (*handle_ % 2 == 1) set_offset(stroke, moved);
      for (Spot& spot : stroke.path)
        spot = spot_of(position_of(spot) + (*handle_ % 2 == 0 ? moved : 0));
    } else {
      return;
    }
    step->set("strokes", all);
  }
  [[nodiscard]] Outline outline() const override {
    Outline outline;
    for (const Stroke& stroke : strokes()) {
      const Position start = position_of(stroke.path.front());
      const auto offset = [&](std::optional<double> own, const char* name) {
        return own.value_or(step->has(name) ? step->number(name) : 0);
      };
      const Position source_start =
          start + position_of({offset(stroke.dx, "dx"), offset(stroke.dy, "dy")});
      const double radius = stroke.size.value_or(step->number("size")) * longer_side() / 2;
      outline.handles.insert(outline.handles.end(), {start, source_start});
      outline.lines.push_back(ellipse_line(start, radius, {0, radius}));
      outline.lines.push_back({start, source_start});
    }
    return outline;
  }
  [[nodiscard]] std::string_view hint() const override {
    return brush.erases ? "Click a healed spot to bring it back."
           : step ? "Click more spots. The handle beside each is where its texture comes from."
                  : "Click a spot, or drag along a wire, with a circle that covers it.";
  }

 private:
  void set_offset(Stroke& stroke, Position offset) const {
    stroke.dx = rounded_share(std::clamp(offset.real() / size.width, -1., 1.));
    stroke.dy = rounded_share(std::clamp(offset.imag() / size.height, -1., 1.));
  }
  /// Just beside the stroke, on the side of the picture's middle.
  void choose_source(Stroke& stroke) const {
    const Position start = position_of(stroke.path.front());
    const Position chord = position_of(stroke.path.back()) - start;
    const Position aside =
        stroke.path.size() == 1 ? 1 : std::polar(1., std::arg(chord)) * Position(0, 1);
    const auto distance = [&](Spot spot) { return ((position_of(spot) - start) / aside).real(); };
    const auto [least, most] = std::ranges::minmax(stroke.path, {}, distance);
    const double clear = distance(most) - distance(least) + 1.25 * brush.size * longer_side();
    set_offset(stroke, aside * std::copysign(clear, distance({0.5, 0.5})));
  }

  std::optional<int> handle_;
  bool paints_ = false;
};

}  // namespace

std::unique_ptr<Sketch> make_brush_sketch() { return std::make_unique<BrushSketch>(); }
std::unique_ptr<Sketch> make_healing_sketch() { return std::make_unique<HealingSketch>(); }

}  // namespace warplight
