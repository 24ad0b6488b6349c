#include <random>

#include "core/text.h"
#include "cpu/parallel.h"
#include "engine/comparison/levels.h"
#include "engine/comparison/slips.h"
#include "engine/comparison/words.h"

namespace warplight {
namespace {

/// A slip explains a difference if undoing it leaves no more than this share of the squared error.
/// Rounding, or a lossy format, may lie on top of it.
constexpr double unexplained_share = 0.05;

/// What may have been done to the result on its way into the file.
struct Move {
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
std::vector<Move> moves() {
  std::vector<Move> plain = {{}, {.mirrored = true}, {.upside_down = true}, {false, true, true}};
  for (const int down : {0, 1, -1}) {
    for (const int right : {0, 1, -1}) {
      if (right != 0 || down != 0) plain.push_back({.right = right, .down = down});
    }
  }
  std::vector<Move> all = plain;
  for (Move& move : plain) move.swapped = true;
  all.insert(all.end(), plain.begin(), plain.end());
  return all;
}

/// On a grid of at most 256 pixels a side.
double mean_square(const Rows& result, const Rows& file, const Move& move, Rect region) {
  constexpr int most = 256;
  region = region.overlap(move.kept(file.window));
  double sum = 0;
  int count = 0;
  for (int y = region.y; y < region.bottom(); y += divide_up(region.height, most)) {
    for (int x = region.x; x < region.right(); x += divide_up(region.width, most), ++count) {
      const Pixel a = load_pixel(result, x, y);
      const Pixel b = move.undone(file, x, y);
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

std::string move_slip(const Rows& result, const Rows& file, const Discrepancy& difference,
                      const std::stop_token& stop) {
  const std::vector<Move> all = moves();
  std::vector<double> squares(all.size());
  for_each_band(std::vector(all.size(), difference.extent), stop, [&](std::size_t i, Rect extent) {
    squares[i] = mean_square(result, file, all[i], extent);
  });
  const auto best = std::ranges::min_element(squares);
  if (best == squares.begin() || *best > unexplained_share * squares.front()) return {};

  const Move& move = all[best - squares.begin()];
  const Rect kept = move.kept(file.window);
  const Image undone(file.shape);
  for_each_band(strips_of(kept, 64), stop, [&](std::size_t /*index*/, Rect band) {
    for_each_pixel(
        band, [&](int x, int y) { store_pixel(undone.rows(), x, y, move.undone(file, x, y)); });
  });
  const Discrepancy left = discrepancy_of(result, undone.rows().part(kept), {}, stop);
  if (left.non_finite > 0 || left.squared_sum > unexplained_share * difference.squared_sum) {
    return {};
  }
  return concat("The file ", move.text(), ". With that undone, the two ",
                left.differing == 0 ? "are identical" : "differ by " + extent_text(left), ".");
}

/// An image's samples in the order of its memory, in levels.
struct Stream {
  [[nodiscard]] std::int64_t row() const { return std::int64_t{rows.window.width} * rows.channels; }
  [[nodiscard]] std::int64_t size() const { return row() * rows.window.height; }
  double operator[](std::int64_t index) const {
    const Depth depth = rows.shape.format.depth;
    const double sample = with_sample_type(depth, [&]<class Sample>() -> double {
      return rows.at<const Sample>(0, static_cast<int>(index / row()))[index % row()];
    });
    return std::isfinite(sample) ? sample * levels_per_unit(depth) : 0;
  }

  Rows rows;
};

/// How the picture lies in a stream: as planes, or as rows that start so many samples apart.
struct Layout {
  bool planar = false;
  std::int64_t pitch = 0;
};

/// The share of the error that is left if `stream` holds `picture` in that layout, at some places.
/// Flat parts agree in any layout, so it is a share of their variance where that is less.
double left_by(Layout layout, const Stream& picture, const Stream& stream, int places) {
  const int channels = picture.rows.channels;
  const std::int64_t pitch = layout.planar ? picture.row() : layout.pitch;
  const std::int64_t rows =
      std::min<std::int64_t>(picture.rows.window.height, stream.size() / pitch);
  if (rows < 2) return 1;
  std::minstd_rand random(places);
  double left = 0;
  double before = 0;
  double spread = 0;
  double last = 0;
  for (int i = 0; i < places; ++i) {
    const auto y = static_cast<std::int64_t>(random() % rows);
    const auto x = static_cast<std::int64_t>(random() % std::min(pitch, picture.row()));
    const std::int64_t own = y * picture.row() + x;
    const std::int64_t other = layout.planar
                                   ? own % channels * (stream.size() / channels) + own / channels
                                   : y * pitch + x;
    const double value = picture[own];
    left += std::pow(value - stream[other], 2);
    before += std::pow(value - stream[own], 2);
    spread += i == 0 ? 0 : std::pow(value - last, 2) / 2;
    last = value;
  }
  return std::min(before, spread) > 0 ? left / std::min(before, spread) : 1;
}

bool explains(Layout layout, const Stream& picture, const Stream& stream) {
  // Stricter than for a move, because one layout among thousands may fit loosely by chance.
  return left_by(layout, picture, stream, 20'000) < unexplained_share / 5;
}

/// From a count of pixels that was taken for one of bytes, to the reverse, with any padding.
std::optional<std::int64_t> pitch_of(const Stream& picture, const Stream& stream,
                                     const std::stop_token& stop) {
  const std::int64_t row = picture.row();
  const auto least = static_cast<int>(std::max<std::int64_t>(row / picture.rows.pixel_bytes(), 2));
  const Rect range = Rect::between(
      0, least, 1, static_cast<int>(std::min<std::int64_t>(4 * row + 1024, 1'000'000)));
  if (range.height == 0) return {};
  std::vector<double> left(range.height);
  for_each_band(strips_of(range, 64), stop, [&](std::size_t /*index*/, Rect band) {
    for (int pitch = band.y; pitch < band.bottom(); ++pitch)
      left[pitch - least] = left_by({.pitch = pitch}, picture, stream, 48);
  });
  const std::int64_t best = least + (std::ranges::min_element(left) - left.begin());
  return explains({.pitch = best}, picture, stream) ? std::optional(best) : std::nullopt;
}

std::string stream_slip(const Stream& result, const Stream& file, const std::stop_token& stop) {
  if (result.rows.channels != file.rows.channels) return {};
  if (file.rows.channels > 1 && explains({.planar = true}, result, file)) {
    return "The file holds the result's channels one after another: planar samples were taken for "
           "packed ones.";
  }
  if (file.rows.channels > 1 && explains({.planar = true}, file, result)) {
    return "Each of the file's channels is a stretch of the result's samples: packed samples were "
           "taken for planar ones.";
  }
  const int bytes = sample_bytes(file.rows.shape.format.depth);
  const auto text = [&](std::string_view how, std::int64_t pitch) {
    return concat("The pitch is wrong: the file's rows were ", how, " ", pitch * bytes,
                  " bytes apart, and a packed row has ", file.row() * bytes, ".");
  };
  if (const auto pitch = pitch_of(result, file, stop)) return text("written", *pitch);
  if (const auto pitch = pitch_of(file, result, stop)) return text("read", *pitch);
  return {};
}

}  // namespace

std::string layout_slip(const Rows& result, const Rows& file, const Discrepancy& difference,
                        const std::stop_token& stop) {
  const std::string moved = move_slip(result, file, difference, stop);
  return moved.empty() ? stream_slip({result}, {file}, stop) : moved;
}

}  // namespace warplight
