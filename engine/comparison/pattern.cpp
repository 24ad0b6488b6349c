#include "engine/comparison/pattern.h"

#include "cpu/parallel.h"
#include "engine/comparison/levels.h"
#include "engine/comparison/words.h"

namespace warplight {
namespace {

/// A slip explains a difference if undoing it leaves no more than this share of the squared error.
/// Rounding, or a lossy format, may lie on top of it.
constexpr double unexplained_share = 0.05;

/// What may have been done to the result on its way into the file.
struct Slip {
  bool swapped = false;
  bool mirrored = false;
  bool upside_down = false;
  int right = 0;
  int down = 0;

  /// The file's pixel that stands for this one of the result.
  [[nodiscard]] Pixel undone(const Rows& file, int x, int y) const {
    Pixel pixel = load_pixel(file, mirrored ? file.window.width - 1 - x : x + right,
                             upside_down ? file.window.height - 1 - y : y + down);
    if (swapped) std::swap(pixel.r, pixel.b);
    return pixel;
  }
  /// The result's pixels that are still in the file.
  [[nodiscard]] Rect kept(Rect all) const {
    return all.overlap({-right, -down, all.width, all.height});
  }
  [[nodiscard]] std::string text() const {
    std::vector<std::string> parts;
    if (swapped) parts.emplace_back("has red and blue swapped");
    if (mirrored) parts.emplace_back("is flipped left to right");
    if (upside_down) parts.emplace_back("is flipped top to bottom");
    if (right != 0 || down != 0) {
      parts.push_back(concat("is shifted one pixel",
                             right == 0  ? ""
                             : right > 0 ? " right"
                                         : " left",
                             right != 0 && down != 0 ? " and" : "",
                             down == 0  ? ""
                             : down > 0 ? " down"
                                        : " up"));
    }
    return join(parts, " and ");
  }
};

/// The simplest first. The very first is no slip at all.
std::vector<Slip> slips() {
  std::vector<Slip> moves = {{}, {.mirrored = true}, {.upside_down = true}, {false, true, true}};
  for (const int down : {0, 1, -1}) {
    for (const int right : {0, 1, -1}) {
      if (right != 0 || down != 0) moves.push_back({.right = right, .down = down});
    }
  }
  std::vector<Slip> all = moves;
  for (Slip& move : moves) move.swapped = true;
  all.insert(all.end(), moves.begin(), moves.end());
  return all;
}

/// On a grid of at most 256 pixels a side.
double mean_square(const Rows& result, const Rows& file, const Slip& slip, Rect region) {
  constexpr int most = 256;
  region = region.overlap(slip.kept(file.window));
  double sum = 0;
  int count = 0;
  for (int y = region.y; y < region.bottom(); y += divide_up(region.height, most)) {
    for (int x = region.x; x < region.right(); x += divide_up(region.width, most), ++count) {
      const Pixel a = load_pixel(result, x, y);
      const Pixel b = slip.undone(file, x, y);
      for (int channel = 0; channel < 4; ++channel) {
        const double error =
            error_between(a.channel(channel) * levels_per_unit(result.shape.format.depth),
                          b.channel(channel) * levels_per_unit(file.shape.format.depth));
        sum += std::pow(std::min(error, 255.), 2);
      }
    }
  }
  return count == 0 ? std::numeric_limits<double>::infinity() : sum / count;
}

std::string slip_pattern(const Rows& result, const Rows& file, const Discrepancy& difference,
                         const std::stop_token& stop) {
  const std::vector<Slip> all = slips();
  std::vector<double> squares(all.size());
  for_each_band(std::vector(all.size(), difference.extent), stop, [&](std::size_t i, Rect extent) {
    squares[i] = mean_square(result, file, all[i], extent);
  });
  const auto best = std::ranges::min_element(squares);
  if (best == squares.begin() || *best > unexplained_share * squares.front()) return {};

  const Slip& slip = all[best - squares.begin()];
  const Rect kept = slip.kept(file.window);
  const Image undone(file.shape);
  for_each_band(strips_of(kept, 64), stop, [&](std::size_t /*index*/, Rect band) {
    for_each_pixel(
        band, [&](int x, int y) { store_pixel(undone.rows(), x, y, slip.undone(file, x, y)); });
  });
  const Discrepancy left = discrepancy_of(result, undone.rows().part(kept), 0, stop);
  if (left.non_finite > 0 || left.squared_sum > unexplained_share * difference.squared_sum) {
    return {};
  }
  return concat("The file ", slip.text(), ". With that undone, the two ",
                left.differing == 0 ? "are identical" : "differ by " + extent_text(left), ".");
}

std::string border_pattern(const Rows& result, const Rows& file, const std::stop_token& stop) {
  const Rect all = file.window;
  const int widest = std::min(64, (std::min(all.width, all.height) + 1) / 4);
  for (const double rounding : {0., 1.}) {
    const Discrepancy difference = discrepancy_of(result, file, rounding, stop);
    const auto [outermost, innermost] = difference.depths;
    if (difference.past_bound == 0 || outermost > 1 || innermost > widest) continue;
    return concat(rounding == 0 ? "The" : "Apart from errors of up to 1 level, the",
                  " difference lies only along the border, within ", counted(innermost, "pixel"),
                  " of the edge. The two may treat the edge by different rules.");
  }
  return {};
}

}  // namespace

std::string pattern_of(const Image& result, const Image& file, const Discrepancy& difference,
                       const std::stop_token& stop) {
  if (difference.differing == 0) return {};
  const std::string border = border_pattern(result.rows(), file.rows(), stop);
  return border.empty() ? slip_pattern(result.rows(), file.rows(), difference, stop) : border;
}

}  // namespace warplight
