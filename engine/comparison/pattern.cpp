#include "engine/comparison/pattern.h"

#include <regex>

#include "core/text.h"
#include "engine/comparison/comparison.h"
#include "engine/comparison/levels.h"
#include "engine/comparison/slips.h"
#include "engine/comparison/words.h"

namespace warplight {
namespace {

/// Dropping a fraction takes one step off about half of the samples, and never adds one. A filter
/// of two passes can do it twice.
std::string truncation_slip(const Rows& result, const Rows& file, const Discrepancy& difference) {
  const Format format = file.shape.format;
  if (format.depth == Depth::f32 || difference.max_error > 2.001 * levels_per_unit(format.depth))
    return {};
  const double rounding = rounding_between(result.shape.format, format);
  std::vector<double> ours(file.window.width);
  std::vector<double> theirs(file.window.width);
  double lower = 0;
  double higher = 0;
  double all = 0;
  for (int y = 0; y < file.window.height; y += divide_up(file.window.height, 256)) {
    for (int channel = 0; channel < (format.colour ? 3 : 1); ++channel) {
      load_levels(result, 0, y, channel, ours);
      load_levels(file, 0, y, channel, theirs);
      for (std::size_t x = 0; x < ours.size(); ++x, ++all) {
        lower += theirs[x] < ours[x] - rounding ? 1 : 0;
        higher += theirs[x] > ours[x] + rounding ? 1 : 0;
      }
    }
  }
  const bool is_offset = result.shape.format.depth == format.depth && lower > 0.97 * all;
  if (lower < 0.05 * all || higher > 0.02 * lower || is_offset) return {};
  return concat("The file is a little lower in ", share_text(lower / all), " of samples, and ",
                higher == 0 ? "never" : "hardly ever",
                " higher. It may truncate where the result is rounded to the nearest.");
}

}  // namespace

std::string pattern_of(const Image& result, const Image& file, const Discrepancy& difference,
                       const std::stop_token& stop) {
  if (difference.differing == 0) return {};
  const auto has_one_value = [](const Rows& rows) {
    return std::equal(rows.data + rows.pixel_bytes(), rows.data + rows.bytes(), rows.data);
  };
  if (has_one_value(file.rows()) && !has_one_value(result.rows()))
    return "The file has one value throughout, as if nothing was written.";
  if (difference.by_channel[3] > 0 && difference.max_error > 1 &&
      discrepancy_of(with_only(Channels::colours, result).rows(),
                     with_only(Channels::colours, file).rows(), {1}, stop)
              .past_bound == 0) {
    return "Only alpha differs by more than 1 level. If it means nothing here, ignore it "
           "(--ignore-alpha).";
  }
  std::string text = place_slip(result.rows(), file.rows(), stop);
  if (text.empty()) text = truncation_slip(result.rows(), file.rows(), difference);
  return text.empty() ? layout_slip(result.rows(), file.rows(), difference, stop) : text;
}

std::string kernel_slip_of(const Image& like, const Image& output, const Discrepancy& difference,
                           const std::stop_token& stop) {
  // The sentences hold no text of the user's, so their subject can be renamed.
  static const std::regex subject(R"(\bfile\b)");
  static const std::regex advice(R"( If it means nothing here.*)");
  const std::string text = pattern_of(like, output, difference, stop);
  return std::regex_replace(std::regex_replace(text, advice, ""), subject, "output");
}

}  // namespace warplight
