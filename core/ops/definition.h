#pragma once

#include <concepts>
#include <span>

#include "core/chain/chain.h"
#include "core/image/colour.h"
#include "core/ops/border.h"
#include "core/plan/node.h"

// What a header under core/ops is written with. docs/adding-an-operation.md walks through one.
namespace warplight {

template <class... Types>
struct TypeList {};

/// A window of a float image in which a definition looks values up, such as a .cube table.
struct Table {
  [[nodiscard]] WL_HD const float* at(int x, int y) const {
    return data + std::ptrdiff_t{y - top} * pitch + std::ptrdiff_t{x - left} * channels;
  }

  const float* data = nullptr;
  int pitch = 0;  ///< In floats.
  int channels = 0;
  int left = 0;
  int top = 0;
};

/// What a per-pixel definition may know besides the pixel itself.
struct Site {
  int x = 0;
  int y = 0;
  int channel = 0;  ///< The colour that a per-sample definition is being given.
  Pixel other;      ///< The second image's pixel at the same place.
  float mask = 0;   ///< The third image's gray there.
  /// The numbers that the stage was given, in the memory of the processor that runs it.
  const float* constants = nullptr;
  Table table = {};
};

/// Its result depends on one sample and its channel alone, so runs of them fold into a table.
template <class Op>
concept PerSample = requires(const Op op, float value, Site site) {
  { op(value, site) } -> std::same_as<float>;
};

template <class Op>
concept PerPixel = requires(const Op op, Pixel pixel, Site site) {
  { op(pixel, site) } -> std::same_as<Pixel>;
};

/// A per-sample definition that has `with_power`, in the form that runs between colour conversions.
template <class Op>
struct Portable {
  static constexpr int cost = Op::cost + 24;
  WL_HD float operator()(float value, const Site& /*site*/) const {
    return op.with_power(value, [](float base, float to) { return portable_power(base, to); });
  }

  Op op;
};

/// A per-pixel definition that reads `Site::other`.
template <class Op>
concept ReadsSecondImage = Op::reads_second_image;

/// One that also reads `Site::mask`.
template <class Op>
concept ReadsMask = Op::reads_mask;

/// One that reads `Site::table`, and says what part of it a region needs.
template <class Op>
concept ReadsTable = requires(const Op op, Rect region) {
  op.table_needs(region);
};

/// One that the kernel for 8-bit programs leaves out, since it is long or meets only floats.
template <class Op>
concept NotForBytes = Op::not_for_bytes;

/// One that never meets an image of just one channel.
template <class Op>
concept OnlyInColour = Op::only_in_colour;

/// A filter that reads more images than one. `needs(region, index)` is what it reads of each, and
/// `take(others)` tells it where they lie before it runs.
template <class Filter>
concept ReadsOthers = requires(Filter filter, std::span<const Rows> others) {
  filter.take(others);
};

/// The filter, ready to run beside a job's other inputs.
template <class Filter>
Filter beside(Filter filter, std::span<const Rows> others) {
  if constexpr (ReadsOthers<Filter>) filter.take(others);
  return filter;
}

/// A filter that reads no image, and gives the gray `share_at(constants, x, y)` of white.
template <class Filter>
concept Drawn = requires(const Filter filter, const float* constants) {
  { filter.share_at(constants, 0, 0) } -> std::same_as<float>;
};

/// A filter defined pixel by pixel: `at(source, x, y)`, where `source(x, y)` applies its `border`.
/// Any other filter has `define(input, output)`, which fills the window of `output`.
template <class Filter>
concept DefinedByPixel = requires(const Filter filter, BorderedRows source) {
  { filter.at(source, 0, 0) } -> std::same_as<Pixel>;
};

/// Runs a filter's definition on host rows.
template <class Filter>
void run_definition(const Filter& filter, const Rows& input, const Rows& output) {
  if constexpr (DefinedByPixel<Filter>) {
    const BorderedRows source{input, filter.border};
    for_each_pixel(output.window,
                   [&](int x, int y) { store_pixel(output, x, y, filter.at(source, x, y)); });
  } else if constexpr (Drawn<Filter>) {
    const float full = output.shape.format.full();
    for_each_pixel(output.window, [&](int x, int y) {
      store_pixel(output, x, y, {.r = full * filter.share_at(filter.constants, x, y)});
    });
  } else {
    filter.define(input, output);
  }
}

}  // namespace warplight
