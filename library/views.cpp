#include "library/views.h"

#include <Imath/half.h>

#include <cstring>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "cpu/parallel.h"

namespace warplight {
namespace {

std::byte* bytes_at(const wl::ConstView& view) {
  return static_cast<std::byte*>(const_cast<void*>(view.data));
}

/// The first of its bytes, and the one after its last.
std::pair<const std::byte*, const std::byte*> extent_of(const wl::ConstView& view) {
  std::pair extent(bytes_at(view), bytes_at(view) + wl::bytes_of(view.shape.type));
  for (const std::ptrdiff_t reach :
       {view.strides.row * (view.shape.height - 1), view.strides.pixel * (view.shape.width - 1),
        view.strides.channel * (view.shape.channels - 1)})
    (reach < 0 ? extent.first : extent.second) += reach;
  return extent;
}

Strided strided_of(const Rows& rows) {
  const std::ptrdiff_t sample = sample_bytes(rows.shape.format.depth);
  return {rows.data,
          rows.pitch,
          rows.pixel_bytes(),
          {0, sample, 2 * sample, 3 * sample},
          rows.shape.format.depth};
}

Strided strided_of(const wl::ConstView& view, Depth depth) {
  const std::ptrdiff_t next = view.strides.channel;
  return {bytes_at(view),
          view.strides.row,
          view.strides.pixel,
          {0, next, 2 * next, 3 * next},
          depth,
          view.shape.type == wl::Type::float16};
}

template <class From, class To>
void repack_row(const Repacking& work, int y) {
  const auto is_packed = [&](const Strided& side) {
    bool packed = std::cmp_equal(side.pixel, work.channels * sizeof(To));
    for (int c = 0; c < work.channels; ++c)
      packed &= std::cmp_equal(side.channels.at(c), c * sizeof(To));
    return packed;
  };
  if (std::is_same_v<From, To> && is_packed(work.from) && is_packed(work.to)) {
    std::memcpy(&work.to.at<std::byte>(0, y, 0), &work.from.at<std::byte>(0, y, 0),
                work.to.pixel * work.size.width);
    return;
  }
  for (int c = 0; c < work.channels; ++c) {
    const std::byte* from = &work.from.at<std::byte>(0, y, c);
    std::byte* to = &work.to.at<std::byte>(0, y, c);
    const std::ptrdiff_t from_step = work.from.pixel;
    const std::ptrdiff_t to_step = work.to.pixel;
    for (std::ptrdiff_t x = 0, width = work.size.width; x < width; ++x)
      *reinterpret_cast<To*>(to + x * to_step) =
          *reinterpret_cast<const From*>(from + x * from_step);
  }
}

}  // namespace

Shape shape_of(const wl::Shape& shape, const std::string& what) {
  if (shape.channels < 1 || shape.channels > 4) {
    throw Error(concat(what, " has ", shape.channels,
                       " channels; give 1 for gray, 2 for gray with alpha, 3 for colour or 4 for "
                       "colour with alpha"));
  }
  if (shape.width < 1 || shape.height < 1)
    throw Error(concat(what, " is ", shape.width, "×", shape.height, "; give at least one pixel"));
  const Depth depth = shape.type == wl::Type::uint8    ? Depth::u8
                      : shape.type == wl::Type::uint16 ? Depth::u16
                                                       : Depth::f32;
  return {checked_size(shape.width, shape.height, what),
          {depth, shape.channels >= 3, shape.channels % 2 == 0}};
}

wl::Shape public_shape(const Shape& shape) {
  constexpr std::array types = {wl::Type::uint8, wl::Type::uint16, wl::Type::float32};
  return {shape.size.width, shape.size.height, shape.format.planes(),
          types.at(static_cast<std::size_t>(shape.format.depth))};
}

void check_view(const wl::ConstView& view, const std::string& what) {
  shape_of(view.shape, what);
  if (view.data == nullptr) throw Error(what + " has no data");
  const auto all = reinterpret_cast<std::intptr_t>(view.data) | view.strides.row |
                   view.strides.pixel | view.strides.channel;
  if (const std::ptrdiff_t bytes = wl::bytes_of(view.shape.type); all % bytes != 0) {
    throw Error(concat(what,
                       " is not aligned; its address and its strides, which count bytes, "
                       "must be multiples of ",
                       bytes));
  }
}

std::string place_text(int device) {
  return device == wl::host ? "host memory" : concat("CUDA device ", device);
}

bool overlap(const wl::ConstView& a, const wl::ConstView& b) {
  const auto [first, end] = extent_of(a);
  const auto [other_first, other_end] = extent_of(b);
  return std::less()(first, other_end) && std::less()(other_first, end);
}

std::optional<Rows> as_rows(const wl::ConstView& view) {
  const wl::Strides packed = wl::interleaved(view.shape);
  if (view.shape.type == wl::Type::float16 || view.shape.channels == 2 ||
      view.strides.pixel != packed.pixel || view.strides.row < packed.row ||
      (view.shape.channels > 1 && view.strides.channel != packed.channel))
    return std::nullopt;
  const Shape shape = shape_of(view.shape, {});
  return Rows{bytes_at(view), view.strides.row, shape.bounds(), shape, view.shape.channels};
}

std::optional<Rows> as_stacked_planes(const wl::ConstView& view) {
  if (view.shape.channels == 1 || view.strides.channel != view.strides.row * view.shape.height)
    return std::nullopt;
  wl::ConstView plane = view;
  plane.shape.channels = 1;
  std::optional<Rows> rows = as_rows(plane);
  if (rows) rows->window.height = rows->shape.size.height *= view.shape.channels;
  return rows;
}

Repacking into_rows(const wl::ConstView& view, const Rows& rows) {
  Strided from = strided_of(view, rows.shape.format.depth);
  if (view.shape.channels == 2) from.channels = {0, 0, 0, view.strides.channel};
  return {from, strided_of(rows), rows.shape.size, rows.shape.format.channels()};
}

Repacking out_of_rows(const Rows& rows, const wl::View& view) {
  Strided from = strided_of(rows);
  if (view.shape.channels == 2) from.channels[1] = from.channels[3];
  return {from, strided_of(view, from.depth), rows.shape.size, view.shape.channels};
}

void repack_on_host(const Repacking& work) {
  constexpr std::int64_t band_pixels = 1 << 16;
  const Rect all = Rect::of(work.size);
  with_sample_types<Imath::half>(work, [&]<class From, class To>() {
    for_each_band(strips_of(all, divide_up(work.size.area(), band_pixels)), {},
                  [&](std::size_t /*index*/, Rect band) {
                    for (int y = band.y; y < band.bottom(); ++y) repack_row<From, To>(work, y);
                  });
  });
}

Image image_of(const wl::ConstView& view, bool may_share) {
  const std::optional<Rows> rows = as_rows(view);
  if (may_share && rows && std::cmp_equal(rows->pitch, rows->row_bytes()))
    return {rows->shape, Buffer(rows->data, [](std::byte* /*callers*/) {})};
  Image image(shape_of(view.shape, {}));
  repack_on_host(into_rows(view, image.rows()));
  return image;
}

Image swapped_image_of(const wl::ConstView& view) {
  Image image(shape_of(view.shape, {}));
  Repacking work = into_rows(view, image.rows());
  if (view.shape.channels >= 3) std::swap(work.from.channels[0], work.from.channels[2]);
  repack_on_host(work);
  return image;
}

}  // namespace warplight
