#include <bit>
#include <cmath>

#include "core/text.h"
#include "engine/comparison/levels.h"
#include "engine/comparison/slips.h"
#include "engine/comparison/words.h"

namespace warplight {
namespace {

constexpr int smallest_block = 4;
constexpr int largest_block = 1024;

/// The pixels whose error is more than `rounding`.
struct WrongPixels {
  WrongPixels(const Rows& result, const Rows& file, double rounding, const std::stop_token& stop)
      : size(file.window.size()),
        marks(size.area()),
        by_column(size.width),
        by_row(size.height),
        first_in_row(size.height, size.width) {
    const auto mark = [&](int x, int y, double /*error*/) {
      marks[std::int64_t{y} * size.width + x] = 1;
      return false;
    };
    difference = discrepancy_of(result, file, {rounding, mark}, stop);
    each([&](int x, int y) {
      ++by_column[x];
      if (++by_row[y] == 1) first_in_row[y] = x;
    });
  }

  template <class Visit>
  void each(Visit visit) const {
    for_each_pixel(Rect::of(size), [&](int x, int y) {
      if (marks[std::int64_t{y} * size.width + x] != 0) visit(x, y);
    });
  }
  [[nodiscard]] double count() const { return static_cast<double>(difference.past_bound); }
  /// In the order of memory.
  [[nodiscard]] std::int64_t first() const { return std::ranges::find(marks, 1) - marks.begin(); }
  /// Whether none lies in the top left part of this size.
  [[nodiscard]] bool spare(Size part) const {
    return std::all_of(first_in_row.begin(), first_in_row.begin() + part.height,
                       [&](int x) { return x >= part.width; });
  }

  Size size;
  std::vector<std::uint8_t> marks;
  std::vector<int> by_column;
  std::vector<int> by_row;
  std::vector<int> first_in_row;
  Discrepancy difference;
};

/// "32 columns and 1 row": what lies past the part that was written.
std::string rest_text(Size all, Size written) {
  std::vector<std::string> parts;
  if (written.width < all.width) parts.push_back(counted(all.width - written.width, "column"));
  if (written.height < all.height) parts.push_back(counted(all.height - written.height, "row"));
  return join(parts, " and ");
}

std::string unwritten_text(const std::string& rest, const std::string& content) {
  return concat("the difference lies only in the last ", rest, content,
                ". They may never have been written, as a last partial block is not if the number "
                "of blocks is rounded down.");
}

/// Where the file ends in one value, as memory does that was cleared and never written.
std::string cleared_end(const WrongPixels& wrong, const Rows& file) {
  const Size all = wrong.size;
  const std::byte* last = file.at(all.width - 1, all.height - 1);
  const auto is_fill = [&](int x, int y) {
    return std::memcmp(file.at(x, y), last, file.pixel_bytes()) == 0;
  };
  std::int64_t tail = all.area();
  while (tail > 0 && is_fill(static_cast<int>((tail - 1) % all.width),
                             static_cast<int>((tail - 1) / all.width)))
    --tail;
  Size written{0, static_cast<int>(divide_up<std::int64_t>(tail, all.width))};
  for (int y = 0; y < written.height; ++y) {
    int x = all.width;
    while (x > written.width && is_fill(x - 1, y)) --x;
    written.width = x;
  }
  if (tail == 0) return {};
  const Pixel fill = load_pixel(file, all.width - 1, all.height - 1);
  if (fill.with_gray(fill.r) != fill && !std::isnan(fill.r)) return {};
  const std::string content = ", where the file is all " + level_text(fill.r);
  // The picture may itself end in that value on one side.
  for (const Size part :
       {Size{written.width, all.height}, Size{all.width, written.height}, written}) {
    if (wrong.spare(part)) return unwritten_text(rest_text(all, part), content);
  }
  // A kernel that takes a sample a thread stops in the middle of a pixel.
  const std::int64_t rest = all.area() - std::min(tail, wrong.first());
  return wrong.first() >= tail - 1 && rest > 1 ? unwritten_text(counted(rest, "pixel"), content)
                                               : "";
}

/// Where nearly all is wrong past the last whole block, whatever the memory held.
std::string partial_block(const WrongPixels& wrong) {
  const Size all = wrong.size;
  const auto fills = [&](std::int64_t rest) {
    return wrong.count() >= 0.9 * static_cast<double>(rest);
  };
  // A block of one covers its side.
  const auto next = [](int block) { return std::max(2 * block, 2 * smallest_block); };
  for (int across = 1; across <= largest_block; across = next(across)) {
    for (int down = 1; down <= largest_block; down = next(down)) {
      const Size written{all.width / across * across, all.height / down * down};
      if (written.area() > 0 && wrong.spare(written) && fills(all.area() - written.area()))
        return unwritten_text(rest_text(all, written), "");
    }
    const std::int64_t rest = all.area() % across;
    if (rest > 1 && rest < all.area() && wrong.first() >= all.area() - rest && fills(rest))
      return unwritten_text(counted(rest, "pixel"), "");
  }
  return {};
}

/// The side of the tiles at whose seams these counts peak, or 0. A score that grows with the root
/// of their number prefers the true side to its fractions and its multiples.
int tile_side(const std::vector<int>& counts) {
  const auto length = static_cast<int>(counts.size());
  int best = 0;
  double best_score = 0;
  for (int side = smallest_block; side < length && side <= 4 * largest_block; ++side) {
    double excess = 0;
    int seams = 0;
    int peaks = 0;
    for (int at = side; at < length; at += side, ++seams) {
      const int on_seam = std::max(counts[at - 1], counts[at]);
      const int inside = counts[at - (side + 1) / 2];
      excess += on_seam - inside;
      peaks += on_seam > inside + 2 ? 1 : 0;
    }
    // One line is a seam only where a programmer would cut.
    const bool is_regular =
        3 * peaks >= 2 * seams &&
        (peaks > 1 || std::has_single_bit(static_cast<unsigned>(side)) || side == length / 2);
    const double score = is_regular ? excess / std::sqrt(seams) : 0;
    if (score > best_score) std::tie(best, best_score) = std::pair(side, score);
  }
  return best;
}

/// How far from the seams, or the edge, the wrong pixels lie. A side of 0 has no seams. It is the
/// largest int if a few lie apart from the rest, which no missing halo explains.
int reach_from_seams(const WrongPixels& wrong, Size tile) {
  const auto distance = [](int at, int side, int length) {
    const int from_edge = std::min(at + 1, length - at);
    return side == 0 ? from_edge : std::min({from_edge, at % side + 1, side - at % side});
  };
  std::vector<bool> met(std::max(wrong.size.width, wrong.size.height) + 1);
  int reach = 0;
  wrong.each([&](int x, int y) {
    const int own = std::min(distance(x, tile.width, wrong.size.width),
                             distance(y, tile.height, wrong.size.height));
    met[own] = true;
    reach = std::max(reach, own);
  });
  return std::ranges::count(met, true) == reach ? reach : std::numeric_limits<int>::max();
}

std::string seams(const WrongPixels& wrong) {
  const Size found{tile_side(wrong.by_column), tile_side(wrong.by_row)};
  const int from_edge = reach_from_seams(wrong, {});
  for (const Size tile : {Size{found.width, 0}, Size{0, found.height}, found}) {
    const int shortest =
        tile.area() == 0 ? tile.width + tile.height : std::min(tile.width, tile.height);
    const int reach = shortest == 0 ? from_edge : reach_from_seams(wrong, tile);
    if (reach == from_edge || reach > 3 * shortest / 8) continue;
    const std::string tiles =
        tile.area() > 0 ? "tiles of " + to_text(tile)
                        : "strips of " + counted(shortest, tile.width > 0 ? "column" : "row");
    return concat("the difference lies only along the seams between ", tiles, ", within ",
                  counted(reach, "pixel"),
                  " of them. Each may lack its halo, or be read before it is filled.");
  }
  return {};
}

std::string border(const WrongPixels& wrong) {
  const int widest = std::min(64, (std::min(wrong.size.width, wrong.size.height) + 1) / 4);
  const auto [outermost, innermost] = wrong.difference.depths;
  if (outermost > 1 || innermost > widest) return {};
  return concat("the difference lies only along the border, within ", counted(innermost, "pixel"),
                " of the edge. The two may treat the edge by different rules.");
}

}  // namespace

std::string place_slip(const Rows& result, const Rows& file, const std::stop_token& stop) {
  for (const double rounding : {0., 1.}) {
    const WrongPixels wrong(result, file, rounding, stop);
    if (wrong.count() == 0) return {};
    std::string text = cleared_end(wrong, file);
    for (const auto slip : {partial_block, border, seams}) {
      if (text.empty()) text = slip(wrong);
    }
    if (text.empty()) continue;
    if (rounding > 0) return "Apart from errors of up to 1 level, " + text;
    text.front() = static_cast<char>(std::toupper(text.front()));
    return text;
  }
  return {};
}

}  // namespace warplight
