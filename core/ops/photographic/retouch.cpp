#include "core/ops/photographic/retouch.h"

#include <bit>
#include <numbers>

namespace warplight {
namespace {

using PatchNumbers = std::array<float, Retouch::patch_floats>;
using Point = std::array<float, 2>;

/// Pixels just outside a stroke, about evenly spaced, and only those inside the picture.
std::vector<Point> rim_of(std::span<const Line> lines, Size size) {
  constexpr float most_points = 384;
  constexpr float round_a_spot = 64;
  const float radius = lines.front().reach + 1;
  const float circle = 2 * std::numbers::pi_v<float> * radius;
  float length = circle;
  for (const Line& line : lines) length += 2 * std::hypot(line.x2 - line.x1, line.y2 - line.y1);
  const float spacing = std::max({1.F, circle / round_a_spot, length / most_points});

  std::vector<Point> rim;
  const auto offer = [&](float x, float y) {
    const Point point = {std::rint(x), std::rint(y)};
    const auto covers = [&](const Line& line) {
      return line.square_distance(point[0], point[1]) < line.reach * line.reach;
    };
    const auto is_near = [&](Point other) {
      return std::hypot(other[0] - point[0], other[1] - point[1]) < 0.75F * spacing;
    };
    if (Rect::of(size).contains(static_cast<int>(point[0]), static_cast<int>(point[1])) &&
        std::ranges::none_of(rim, is_near) && std::ranges::none_of(lines, covers))
      rim.push_back(point);
  };
  const auto offer_circle = [&](float x, float y) {
    const int count = std::max(static_cast<int>(circle / spacing), 4);
    for (int i = 0; i < count; ++i) {
      const float angle =
          2 * std::numbers::pi_v<float> * static_cast<float>(i) / static_cast<float>(count);
      offer(x + radius * std::cos(angle), y + radius * std::sin(angle));
    }
  };
  offer_circle(lines.front().x1, lines.front().y1);
  offer_circle(lines.back().x2, lines.back().y2);
  for (const Line& line : lines) {
    const float across = line.x2 - line.x1;
    const float down = line.y2 - line.y1;
    const float out = radius * std::sqrt(line.per_square);
    const auto count = static_cast<int>(std::ceil(std::hypot(across, down) / spacing));
    for (int i = 0; i < count; ++i) {
      const float along = static_cast<float>(i) / static_cast<float>(count);
      for (const float side : {-out, out})
        offer(line.x1 + along * across + side * down, line.y1 + along * down - side * across);
    }
  }
  return rim;
}

Retouch::Patch box_round(std::span<const Line> lines) {
  Retouch::Patch patch{0, 0, 0, 0, 1e9F, 1e9F, -1e9F, -1e9F};
  for (const Line& line : lines) {
    const float margin = line.reach + 3;
    patch.left = std::min(patch.left, std::min(line.x1, line.x2) - margin);
    patch.top = std::min(patch.top, std::min(line.y1, line.y2) - margin);
    patch.right = std::max(patch.right, std::max(line.x1, line.x2) + margin);
    patch.bottom = std::max(patch.bottom, std::max(line.y1, line.y2) + margin);
  }
  return patch;
}

/// Without an offset, the source lies just beside the stroke, on the side of the picture's middle.
void set_offset(Retouch::Patch& patch, std::span<const Line> lines, const Stroke& stroke,
                const Step& step, Size size) {
  if (stroke.dx || stroke.dy || step.has("dx") || step.has("dy")) {
    const auto offset = [&](std::optional<double> own, std::string_view name, int side) {
      return static_cast<float>(
          std::rint(own.value_or(step.has(name) ? step.number(name) : 0) * side));
    };
    patch.dx = offset(stroke.dx, "dx", size.width);
    patch.dy = offset(stroke.dy, "dy", size.height);
    return;
  }
  const Line& first = lines.front();
  const float across = lines.back().x2 - first.x1;
  const float down = lines.back().y2 - first.y1;
  const float length = std::hypot(across, down);
  const Point normal = length < 1 ? Point{1, 0} : Point{down / length, -across / length};
  const auto aside = [&](float x, float y) {
    return (x - first.x1) * normal[0] + (y - first.y1) * normal[1];
  };
  float least = 0;
  float most = 0;
  for (const Line& line : lines) {
    least = std::min(least, aside(line.x2, line.y2));
    most = std::max(most, aside(line.x2, line.y2));
  }
  const float middle =
      aside(static_cast<float>(size.width) / 2, static_cast<float>(size.height) / 2);
  const float distance =
      std::copysign(most - least + 2 * (first.reach + 3), middle - (most + least) / 2);
  patch.dx = std::rint(distance * normal[0]);
  patch.dy = std::rint(distance * normal[1]);
}

}  // namespace

std::vector<Parameter> Retouch::parameters() {
  std::vector<Parameter> all = brush_parameters("0.02");
  const auto offset = [](std::string_view name, std::string_view help, Unit unit) {
    return Parameter{
        .name = name, .help = help, .range = {-1, 1}, .usual = {-0.3, 0.3}, .unit = unit};
  };
  all.push_back(offset(
      "dx", "How far to the right the source lies; with no offset, it lies beside each stroke",
      of_width));
  all.push_back(offset("dy", "How far below it lies", of_height));
  return all;
}

Constants Retouch::bind(const Step& step, Size size, bool heals) {
  Strokes strokes = strokes_of(step);
  if (std::ranges::any_of(strokes, &Stroke::erases))
    throw Error("only the strokes of mask-brush can erase");
  std::erase_if(strokes, [](const Stroke& stroke) { return stroke.size == 0; });
  patch_count = static_cast<int>(strokes.size());
  std::vector<float> numbers(strokes.size() * patch_floats);
  for (std::size_t i = 0; i < strokes.size(); ++i) {
    const std::vector<Line> lines = lines_of({strokes[i]}, size);
    Patch patch = box_round(lines);
    set_offset(patch, lines, strokes[i], step, size);
    patch.rim_start = static_cast<float>(numbers.size());
    for (const Point point : heals ? rim_of(lines, size) : std::vector<Point>()) {
      numbers.insert(numbers.end(), point.begin(), point.end());
      ++patch.rim_count;
    }
    constexpr double cost_of_a_point = 40;
    const double share = double{patch.right - patch.left} * (patch.bottom - patch.top) /
                         static_cast<double>(size.area());
    healing_cost += cost_of_a_point * patch.rim_count * std::min(share, 1.);
    std::ranges::copy(std::bit_cast<PatchNumbers>(patch), &numbers[i * patch_floats]);
  }
  Constants laid_out = lay_out(lines_of(strokes, size), size, Touches::near, numbers);
  first_patch = constant_count - static_cast<int>(numbers.size());
  return laid_out;
}

Rect Retouch::needs(Rect region) const {
  Rect all = region;
  for (int i = 0; i < patch_count; ++i) {
    PatchNumbers numbers{};
    std::copy_n(constants + first_patch + std::ptrdiff_t{i} * patch_floats, patch_floats,
                numbers.begin());
    const auto patch = std::bit_cast<Patch>(numbers);
    Rect box = Rect::between(static_cast<int>(patch.left) - 1, static_cast<int>(patch.top) - 1,
                             static_cast<int>(patch.right) + 2, static_cast<int>(patch.bottom) + 2);
    if (box.overlap(region).size().area() == 0) continue;
    if (patch.rim_count == 0) box = box.overlap(region);
    all = all.united(box).united({box.x + static_cast<int>(patch.dx),
                                  box.y + static_cast<int>(patch.dy), box.width, box.height});
  }
  return all;
}

}  // namespace warplight
