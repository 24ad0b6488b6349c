#include "core/ops/masks/lines.h"

#include <bit>
#include <numeric>

namespace warplight {
namespace {

using LineNumbers = std::array<float, sizeof(Line) / sizeof(float)>;

/// The cells that a line can touch. It may be empty.
Rect cells_of(const Line& line, Size size, int bits, LineGrid::Touches touches) {
  const auto before = [&](float a, float b) {
    return static_cast<int>(std::min(a, b) - line.reach) - 2;
  };
  const auto after = [&](float a, float b) {
    return static_cast<int>(std::max(a, b) + line.reach) + 3;
  };
  const Rect box =
      Rect::between(touches == LineGrid::Touches::near ? before(line.x1, line.x2) : 0,
                    before(line.y1, line.y2), after(line.x1, line.x2), after(line.y1, line.y2))
          .overlap(Rect::of(size));
  if (box.size().area() == 0) return {};
  return Rect::between(box.x >> bits, box.y >> bits, ((box.right() - 1) >> bits) + 1,
                       ((box.bottom() - 1) >> bits) + 1);
}

}  // namespace

std::vector<Parameter> brush_parameters(std::string_view size) {
  return {{.name = "strokes",
           .help = "Each is the points of its path, as x,y",
           .kind = ParameterKind::strokes},
          {.name = "size",
           .help = "The brush's diameter",
           .initial = size,
           .range = {0, 1},
           .usual = {0.002, 0.3},
           .unit = of_longer_side},
          share_parameter("softness", "The share of its radius that fades", "0.5"),
          share_parameter("opacity", "How much one stroke covers", "1")};
}

Strokes strokes_of(const Step& step) {
  Strokes strokes = step.has("strokes") ? std::get<Strokes>(step.value("strokes")) : Strokes();
  for (Stroke& stroke : strokes) {
    stroke.size = stroke.size.value_or(step.number("size"));
    stroke.softness = stroke.softness.value_or(step.number("softness"));
    stroke.opacity = stroke.opacity.value_or(step.number("opacity"));
  }
  return strokes;
}

std::vector<Line> lines_of(const Strokes& strokes, Size size) {
  std::vector<Line> lines;
  for (std::size_t index = 0; index < strokes.size(); ++index) {
    const Stroke& stroke = strokes[index];
    const double radius = stroke.size.value_or(0) * std::max(size.width, size.height) / 2;
    const std::size_t last = stroke.path.size() - 1;
    for (std::size_t i = 0; radius > 0 && i < std::max<std::size_t>(last, 1); ++i) {
      Line& line = lines.emplace_back(
          Line::between(stroke.path[i], stroke.path[std::min(i + 1, last)], size));
      // The hardest edge still fades over one pixel, centred on it, and so shows no stairs.
      line.reach = static_cast<float>(radius + 0.5);
      line.per_fade = static_cast<float>(1 / (stroke.softness.value_or(0) * radius + 1));
      line.opacity = static_cast<float>(stroke.opacity.value_or(1) * (stroke.erases ? -1 : 1));
      line.stroke = static_cast<float>(index);
    }
  }
  return lines;
}

Constants LineGrid::lay_out(std::span<const Line> lines, Size size, Touches touches,
                            std::span<const float> more) {
  // The lists are sent to the GPU beside the lines, and are made again at every edit.
  const std::int64_t most_entries = 32768 + 16 * std::ssize(lines);
  const auto count = [&](int side) { return ((side - 1) >> cell_bits) + 1; };
  const auto entries = [&] {
    std::int64_t sum = std::int64_t{count(size.width)} * count(size.height);
    for (const Line& line : lines) sum += cells_of(line, size, cell_bits, touches).size().area();
    return sum;
  };
  // Cells much finer than the narrowest line would spare a pixel few visits.
  constexpr int least_bits = 5;
  const float narrowest = lines.empty() ? 0 : std::ranges::min(lines, {}, &Line::reach).reach;
  cell_bits = std::max(least_bits, std::ilogb(narrowest + 1));
  while (entries() > most_entries) ++cell_bits;
  columns = count(size.width);

  const std::size_t cells = std::size_t{1} * columns * count(size.height);
  const auto side = static_cast<float>(1 << cell_bits);
  std::vector<std::pair<std::size_t, int>> lines_and_cells;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    for_each_pixel(cells_of(lines[i], size, cell_bits, touches), [&](int x, int y) {
      const auto centre = [&](int cell) { return (static_cast<float>(cell) + 0.5F) * side; };
      const float within = lines[i].reach + 0.75F * side;  // More than half of a cell's diagonal.
      if (touches != Touches::near ||
          lines[i].square_distance(centre(x), centre(y)) < within * within)
        lines_and_cells.emplace_back(i, y * columns + x);
    });
  }
  std::vector<std::size_t> starts(cells + 1);
  starts[0] = starts.size();
  for (const auto& [line, cell] : lines_and_cells) ++starts[cell + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<float> numbers(starts.begin(), starts.end());
  const std::size_t first_line = starts.back();
  numbers.resize(first_line);
  for (const auto& [line, cell] : lines_and_cells)
    numbers[starts[cell]++] = static_cast<float>(first_line + line * LineNumbers().size());
  for (const Line& line : lines)
    std::ranges::copy(std::bit_cast<LineNumbers>(line), std::back_inserter(numbers));

  numbers.insert(numbers.end(), more.begin(), more.end());

  lines_in_a_cell = static_cast<double>(first_line - cells - 1) / static_cast<double>(cells);
  Constants laid_out = constants_of(std::move(numbers));
  constants = laid_out->data();
  constant_count = static_cast<int>(laid_out->size());
  return laid_out;
}

}  // namespace warplight
