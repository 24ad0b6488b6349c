#pragma once

#include <functional>
#include <stop_token>
#include <string>
#include <vector>
// Later versions otherwise define old names, such as Rect, as macros.
#define VIPS_DISABLE_COMPAT
#include <vips/vips8>

#include "core/image/rows.h"
#include "engine/files/row_progress.h"

// What the formats that go through libvips share.
namespace warplight {

/// Starts libvips once, with no cache of operations and with nothing printed by it.
void start_vips();

constexpr std::string_view unknown_cause = "the data is damaged";

/// A line of libvips's report of its failures, which it then forgets: the first that has the
/// `gravest` words, in lower case, or else the first of all. All threads share that report.
std::string vips_cause(std::string_view gravest = {});

/// What libvips has warned of on this thread since the last call, and on threads of its own.
std::vector<std::string> take_vips_warnings();

inline VipsBandFormat band_format(Depth depth) {
  return depth == Depth::u8    ? VIPS_FORMAT_UCHAR
         : depth == Depth::u16 ? VIPS_FORMAT_USHORT
                               : VIPS_FORMAT_FLOAT;
}

/// Shares the pixels of whole, packed rows.
vips::VImage vips_image_over(const Rows& rows);

/// The same image, of which no row is read before `progress` counts it.
vips::VImage as_rows_come(const vips::VImage& image, const RowProgress& progress);

/// Computes an image from the top down, and hands over each row. It does so on this thread, because
/// libvips's own pool can report success while one of its threads is still failing.
void for_each_row(const vips::VImage& image, const std::stop_token& stop,
                  const std::function<void(int y, std::string_view bytes)>& take);

}  // namespace warplight
