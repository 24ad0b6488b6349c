// The masks that are placed by handles.

#include <numbers>

#include "engine/editing/sketch.h"

namespace warplight {
namespace {

constexpr Position quarter_turn{0, 1};
constexpr double degrees_per_radian = 180 / std::numbers::pi;

/// One that a drag draws anew, unless the drag starts on one of its handles.
class ShapeSketch : public Sketch {
 public:
  explicit ShapeSketch(std::string_view operation) : operation_(operation_named(operation)) {}

  void press(Position at, double reach) final {
    start_ = at;
    reach_ = reach;
    handle_ = handle_near(at, reach);
    held_ = outline().handles;
  }
  void drag(Position to) final {
    if (handle_) return move_handle(*handle_, held_, held_.at(*handle_) + to - start_);
    if (std::abs(to - start_) <= reach_) return;
    if (!step) step.emplace(operation_);
    draw(start_, to);
  }
  void enter(Position /*at*/) final {
    if (!step) step.emplace(operation_);
  }

 protected:
  virtual void draw(Position from, Position to) = 0;
  /// `held` are the handles as they were when the drag began.
  virtual void move_handle(int handle, const std::vector<Position>& held, Position to) = 0;

  [[nodiscard]] Position position(std::string_view x, std::string_view y) const {
    return position_of({step->number(x), step->number(y)});
  }
  void set_position(std::string_view x, std::string_view y, Position position) {
    step->set(x, spot_of(position).x);
    step->set(y, spot_of(position).y);
  }

 private:
  const Operation& operation_;
  Position start_;
  double reach_ = 0;
  std::optional<int> handle_;
  std::vector<Position> held_;
};

class GradientSketch final : public ShapeSketch {
 public:
  GradientSketch() : ShapeSketch("mask-linear") {}

  [[nodiscard]] Outline outline() const override {
    if (!step) return {};
    const Position full = position("x1", "y1");
    const Position none = position("x2", "y2");
    const Position along = std::polar(2 * longer_side(), std::arg(none - full)) * quarter_turn;
    return {{{full - along, full + along}, {none - along, none + along}, {full, none}},
            {full, none, (full + none) / 2.}};
  }
  [[nodiscard]] std::string_view hint() const override {
    return step ? "Move any slider to adjust this part. The handles move the gradient."
                : "Drag from where the effect should be full to where it should end.";
  }

 private:
  void draw(Position from, Position to) override {
    if (spot_of(from) == spot_of(to)) return;
    set_position("x1", "y1", from);
    set_position("x2", "y2", to);
  }
  void move_handle(int handle, const std::vector<Position>& held, Position to) override {
    const Position moved = to - held.at(handle);
    draw(held[0] + (handle == 1 ? 0 : moved), held[1] + (handle == 0 ? 0 : moved));
  }
};

class EllipseSketch final : public ShapeSketch {
 public:
  EllipseSketch() : ShapeSketch("mask-radial") {}

  [[nodiscard]] Outline outline() const override {
    if (!step) return {};
    const Position centre = position("x", "y");
    const Position radii = position("width", "height") / 2.;
    const Position turn = std::polar(1., step->number("degrees") / degrees_per_radian);
    const Position across = radii.real() * turn;
    const Position down = radii.imag() * turn * quarter_turn;
    const double inner = 1 - step->number("feather");
    return {
        {ellipse_line(centre, across, down), ellipse_line(centre, inner * across, inner * down)},
        {centre, centre + across, centre - across, centre + down, centre - down}};
  }
  [[nodiscard]] std::string_view hint() const override {
    return step
               ? "Move any slider to adjust this part. The handles move, size and turn the ellipse."
               : "Drag outwards from the middle of what you want to adjust.";
  }

 private:
  void set_radius(std::string_view side, double radius) {
    const int length = side == "width" ? size.width : size.height;
    step->set(side, std::clamp(rounded_share(2 * radius / length), 0.001, 4.));
  }
  void draw(Position from, Position to) override {
    // A drag along one axis still gives it some breadth.
    const double least = std::abs(to - from) / 2;
    set_position("x", "y", from);
    set_radius("width", std::max(std::abs((to - from).real()), least));
    set_radius("height", std::max(std::abs((to - from).imag()), least));
    step->set("degrees", 0.);
  }
  void move_handle(int handle, const std::vector<Position>& held, Position to) override {
    if (handle == 0) return set_position("x", "y", to);
    const Position radius = to - held[0];
    set_radius(handle <= 2 ? "width" : "height", std::abs(radius));
    const std::array<Position, 4> sides = {1, -1, quarter_turn, -quarter_turn};
    step->set(
        "degrees",
        std::round(10 * degrees_per_radian * std::arg(radius / sides.at(handle - 1))) / 10 + 0);
  }
};

class PolygonSketch final : public Sketch {
 public:
  void press(Position at, double reach) override {
    std::vector<Position> all = corners();
    held_ = handle_near(at, reach);
    if (held_) {
      if (step && *held_ == 0) is_open_ = false;
      return;
    }
    is_open_ |= !step;
    held_ = is_open_ ? static_cast<int>(all.size()) : nearest_side(all, at) + 1;
    all.insert(all.begin() + *held_, at);
    set_corners(all);
  }
  void drag(Position to) override {
    std::vector<Position> all = corners();
    if (!held_ || *held_ >= std::ssize(all)) return;
    all[*held_] = to;
    set_corners(all);
  }
  void enter(Position /*at*/) override {
    if (!step) step.emplace(operation_named("mask-polygon"));
    is_open_ = false;
  }
  [[nodiscard]] Outline outline() const override {
    std::vector<Position> line = corners();
    if (step && !is_open_) line.push_back(line.front());
    return {{line}, corners()};
  }
  [[nodiscard]] std::string_view hint() const override {
    return step && !is_open_
               ? "Move any slider to adjust this part. Drag a corner, or click to add one."
               : "Click each corner in turn, and then the first one again.";
  }

 private:
  /// The side that grows least by going through a place.
  static int nearest_side(const std::vector<Position>& all, Position at) {
    std::vector<double> detours;
    for (std::size_t i = 0; i < all.size(); ++i) {
      const Position next = all[(i + 1) % all.size()];
      detours.push_back(std::abs(at - all[i]) + std::abs(next - at) - std::abs(next - all[i]));
    }
    return static_cast<int>(std::ranges::min_element(detours) - detours.begin());
  }
  [[nodiscard]] std::vector<Position> corners() const {
    if (!step) return first_corners_;
    const Grid& points = step->grid("points");
    std::vector<Position> all;
    for (int i = 0; i < points.rows(); ++i)
      all.push_back(position_of({points.at(0, i), points.at(1, i)}));
    return all;
  }
  void set_corners(const std::vector<Position>& all) {
    if (all.size() < 3) {
      first_corners_ = all;
      return;
    }
    if (!step) step.emplace(operation_named("mask-polygon")).set("feather", 0.01);
    Grid points{2, {}};
    for (const Position corner : all)
      points.cells.insert(points.cells.end(), {spot_of(corner).x, spot_of(corner).y});
    step->set("points", points);
  }

  std::vector<Position> first_corners_;  ///< Too few for a step.
  std::optional<int> held_;
  bool is_open_ = false;  ///< A new corner then follows the last.
};

}  // namespace

std::unique_ptr<Sketch> make_gradient_sketch() { return std::make_unique<GradientSketch>(); }
std::unique_ptr<Sketch> make_ellipse_sketch() { return std::make_unique<EllipseSketch>(); }
std::unique_ptr<Sketch> make_polygon_sketch() { return std::make_unique<PolygonSketch>(); }

}  // namespace warplight
