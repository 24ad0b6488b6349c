#include "engine/editing/lens_change.h"

#include <complex>

#include "core/ops/warps/lens.h"
#include "engine/editing/geometry.h"
#include "engine/editing/preset_layer.h"
#include "engine/raw/developing.h"

namespace warplight {
namespace {

/// In pixels, from the centre of the first.
using Point = std::complex<double>;

/// What a chain's first geometry does, if that is a `lens`.
struct Correction {
  Correction(const Chain& chain, const Image& image) {
    const Chain geometry = geometry_of(chain);
    if (!geometry.empty() && geometry.front().operation().name == "lens")
      lens = Lens::of(fitted_to({geometry.front()}, image).back(), picture_shape(image));
  }
  [[nodiscard]] Point origin_of(Point at) const {
    if (!lens) return at;
    const auto [x, y] =
        lens->origin_of(static_cast<float>(at.real()), static_cast<float>(at.imag())).green;
    return {x, y};
  }

  std::optional<Lens> lens;
};

class Move {
 public:
  Move(const Chain& before, const Chain& after, const Image& image)
      : from_(before, image), to_(after, image), size_(picture_shape(image).size) {}

  /// A spot outside the picture has no subject, and stays.
  [[nodiscard]] Spot operator()(Spot spot) const {
    const Point start(spot.x * size_.width - 0.5, spot.y * size_.height - 0.5);
    const Point subject = from_.origin_of(start);
    const auto is_inside = [](double place, int side) { return place > -1 && place < side; };
    if (!is_inside(subject.real(), size_.width) || !is_inside(subject.imag(), size_.height))
      return spot;
    // A correction is near enough to no change for each miss to be the next step.
    constexpr int most_steps = 100;
    constexpr double close = 0.005;
    Point place = start;
    for (int i = 0; i < most_steps && std::abs(subject - to_.origin_of(place)) > close; ++i)
      place += 0.7 * (subject - to_.origin_of(place));
    if (place == start) return spot;
    return {tidy((place.real() + 0.5) / size_.width), tidy((place.imag() + 0.5) / size_.height)};
  }

  /// How many times as large something small at a spot becomes.
  [[nodiscard]] double growth_at(Spot spot) const {
    constexpr double reach = 0.02;
    const Spot middle{std::clamp(spot.x, 2 * reach, 1 - 2 * reach),
                      std::clamp(spot.y, 2 * reach, 1 - 2 * reach)};
    const auto moved = [&](double dx, double dy) {
      return (*this)({middle.x + dx, middle.y + dy});
    };
    const double area =
        (moved(reach, 0).x - moved(-reach, 0).x) * (moved(0, reach).y - moved(0, -reach).y);
    return std::sqrt(std::abs(area)) / (2 * reach);
  }

  static double tidy(double share) { return std::clamp(std::round(share * 1e6) / 1e6, -1., 2.); }

 private:
  Correction from_, to_;
  Size size_;
};

void move_strokes(Step& step, const Move& move) {
  Strokes strokes = std::get<Strokes>(step.value("strokes"));
  for (Stroke& stroke : strokes) {
    const Spot first = stroke.path.front();
    const double size = stroke.size.value_or(step.number("size"));
    if (const double grown = Move::tidy(size * move.growth_at(first)); grown != size)
      stroke.size = std::min(grown, 1.);
    std::ranges::transform(stroke.path, stroke.path.begin(), std::cref(move));
    if (!stroke.dx || !stroke.dy) continue;
    const Spot source = move({first.x + *stroke.dx, first.y + *stroke.dy});
    stroke.dx = std::min(Move::tidy(source.x - stroke.path.front().x), 1.);
    stroke.dy = std::min(Move::tidy(source.y - stroke.path.front().y), 1.);
  }
  step.set("strokes", strokes);
}

void move_drawing(Step& step, const Move& move) {
  const auto move_pair = [&](std::string_view x, std::string_view y) {
    const Spot spot = move({step.number(x), step.number(y)});
    step.set(x, spot.x);
    step.set(y, spot.y);
  };
  const std::string_view name = step.operation().name;
  if (step.operation().find_parameter("strokes") && step.has("strokes")) move_strokes(step, move);
  if (name == "mask-linear") {
    move_pair("x1", "y1");
    move_pair("x2", "y2");
  }
  if (name == "mask-radial") {
    const double growth = move.growth_at({step.number("x"), step.number("y")});
    for (const char* side : {"width", "height"})
      step.set(side, std::clamp(std::round(step.number(side) * growth * 1e6) / 1e6, 1e-4, 4.));
    move_pair("x", "y");
  }
  if (name == "mask-polygon") {
    Grid points = step.grid("points");
    for (std::size_t i = 0; i < points.cells.size(); i += 2) {
      const Spot spot = move({points.cells[i], points.cells[i + 1]});
      points.cells[i] = spot.x;
      points.cells[i + 1] = spot.y;
    }
    step.set("points", points);
  }
}

}  // namespace

Chain with_drawings_in_place(const Chain& before, Chain after, const Image& image) {
  const Move move(before, after, image);
  const auto is_framing = [](const Step& step) {
    return is_geometry(step) && step.operation().name != "lens";
  };
  // A chain that has lost its lens says where that was by the one that had it.
  const bool has_lens = first_to_draw_on(after) > 0;
  const int first = has_lens ? first_to_draw_on(after) : std::max(first_to_draw_on(before) - 1, 0);
  for (auto step = after.begin() + first; step != after.end() && !is_framing(*step); ++step) {
    if (!is_of_preset(*step)) move_drawing(*step, move);
  }
  return after;
}

}  // namespace warplight
