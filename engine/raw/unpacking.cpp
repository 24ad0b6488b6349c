#include "engine/raw/unpacking.h"

#include "cpu/parallel.h"
#include "engine/colour/profiles.h"
#include "engine/raw/recognition.h"

namespace warplight {
namespace {

constexpr unsigned x_trans_code = 9;
constexpr int second_green = 3;

/// Nothing, if it is none that Warplight has a method for.
std::optional<Sensor::Layout> layout_of(RawFile& raw) {
  const libraw_iparams_t& camera = raw.imgdata.idata;
  if (raw.is_fuji_rotated() != 0 || camera.is_foveon != 0 || raw.needs_corrections())
    return std::nullopt;
  if (camera.colors == 1) return Sensor::Layout::monochrome;
  if (camera.colors != 3) return std::nullopt;
  if (camera.filters == 0) return Sensor::Layout::rgb;
  if (camera.filters == x_trans_code) return Sensor::Layout::x_trans;
  // Each byte of the code has the four colours of two rows, and green's are odd.
  const bool repeats = camera.filters == (camera.filters & 0xFF) * 0x01010101;
  const unsigned greens = camera.filters & 0x55;
  return repeats && (greens == 0x14 || greens == 0x41) ? std::optional(Sensor::Layout::bayer)
                                                       : std::nullopt;
}

/// Among the values that saw light.
Rect camera_crop(const RawFile& raw) {
  const libraw_image_sizes_t& sizes = raw.imgdata.sizes;
  const Rect all{0, 0, sizes.width, sizes.height};
#if LIBRAW_COMPILE_CHECK_VERSION_NOTLESS(0, 21)
  const auto& inset = sizes.raw_inset_crops[0];
#else
  const auto& inset = sizes.raw_inset_crop;
#endif
  // LibRaw 0.20 keeps a DNG's own to itself.
  Rect crop = raw.imgdata.idata.dng_version != 0
                  ? crop_of_dng(raw.file().bytes)
                  : Rect{inset.cleft, inset.ctop, inset.cwidth, inset.cheight};
  crop.x -= sizes.left_margin;
  crop.y -= sizes.top_margin;
  // Some makers state only the size.
  if (crop.x >= all.width || crop.y >= all.height)
    crop = {(all.width - crop.width) / 2, (all.height - crop.height) / 2, crop.width, crop.height};
  crop = crop.overlap(all);
  return 4 * crop.size().area() >= all.size().area() ? crop : all;
}

Rect developed_bounds(const InputFile& file) {
  // Asking changes the sizes that LibRaw unpacks by.
  const auto copy = std::make_unique<RawFile>(file);
  copy->imgdata.params.user_flip = 0;
  copy->require(copy->adjust_sizes_info_only());
  return {0, 0, copy->imgdata.sizes.iwidth, copy->imgdata.sizes.iheight};
}

int largest_value(const Rows& values, const std::stop_token& stop) {
  const std::vector<Rect> bands = strips_of(values.window, 32);
  std::vector<std::uint16_t> largest(bands.size());
  for_each_band(bands, stop, [&](std::size_t index, Rect band) {
    std::uint16_t most = 0;
    for (int y = band.y; y < band.bottom(); ++y) {
      const auto* row = values.at<const std::uint16_t>(0, y);
      for (int i = 0; i < band.width * values.channels; ++i) most = std::max(most, row[i]);
    }
    largest[index] = most;
  });
  return std::ranges::max(largest);
}

void fill_dead_samples(const Rows& values, const FilterPattern& pattern) {
  for_each_pixel(values.window, [&](int x, int y) {
    if (*values.at<std::uint16_t>(x, y) != 0) return;
    int sum = 0;
    int count = 0;
    for_each_pixel(Rect{x, y, 1, 1}.grown(2, 2).overlap(values.window), [&](int column, int row) {
      const int value = *values.at<std::uint16_t>(column, row);
      if (value == 0 || pattern.at(column, row) != pattern.at(x, y)) return;
      sum += value;
      ++count;
    });
    *values.at<std::uint16_t>(x, y) = static_cast<std::uint16_t>(sum / std::max(count, 1));
  });
}

/// In blocks, so that a quarter turn stays in the cache.
void copy_upright(const Rows& from, const Reorient& upright, const Rows& to,
                  const std::stop_token& stop) {
  constexpr int block = 64;
  const int width = upright.across.y == 0 ? to.window.width : block;
  const std::ptrdiff_t step = (from.at(upright.across.x, upright.across.y) - from.at(0, 0)) / 2;
  for_each_band(strips_of(to.window, to.window.height / block), stop,
                [&](std::size_t /*index*/, Rect band) {
                  for (int left = 0; left < band.width; left += width) {
                    for (int y = band.y; y < band.bottom(); ++y) {
                      const auto [column, row] = upright.source_of(left, y);
                      const auto* value = from.at<const std::uint16_t>(column, row);
                      auto* copy = to.at<std::uint16_t>(left, y);
                      for (int channel = 0; channel < to.channels; ++channel) {
                        for (std::ptrdiff_t x = 0; x < std::min(width, band.width - left); ++x)
                          copy[x * to.channels + channel] = value[x * step + channel];
                      }
                    }
                  }
                });
}

}  // namespace

Unpacking::Unpacking(RawFile& raw) : raw_(raw) {
  const std::optional<Sensor::Layout> layout = layout_of(raw);
  is_unusual_ = !layout;
  sensor_.layout = layout.value_or(Sensor::Layout::rgb);
  sensor_.linear_srgb = space_of(srgb_primaries, {});
  shape_.format =
      Format{Depth::u16, sensor_.layout == Sensor::Layout::rgb}.referred_to(Referred::sensor);
  turn_upright(is_unusual_ ? developed_bounds(raw.file()) : camera_crop(raw));
  if (is_unusual_) return;
  const double aspect = std::clamp(raw.imgdata.sizes.pixel_aspect, 0.25, 4.);
  // A camera's own picture ignores less than this.
  if (std::abs(aspect - 1) > 0.005)
    sensor_.pixel_aspect = upright_.across.y == 0 ? aspect : 1 / aspect;
  if (layout != Sensor::Layout::bayer && layout != Sensor::Layout::x_trans) return;
  for_each_pixel(Rect::of({FilterPattern::side, FilterPattern::side}), [&](int x, int y) {
    const auto [column, row] = upright_.source_of(x, y);
    sensor_.pattern.set(x, y, colour_at(column, row) == second_green ? 1 : colour_at(column, row));
  });
}

void Unpacking::turn_upright(Rect crop) {
  // LibRaw's bits mirror the columns, mirror the rows, and swap the two.
  const int flip = raw_.imgdata.sizes.flip;
  const bool from_right = (flip & 1) != 0;
  const bool from_bottom = (flip & 2) != 0;
  upright_ = {{from_right ? crop.right() - 1 : crop.x, from_bottom ? crop.bottom() - 1 : crop.y},
              {from_right ? -1 : 1, 0},
              {0, from_bottom ? -1 : 1}};
  shape_.size = checked_size(crop.width, crop.height, raw_.file().path);
  if ((flip & 4) == 0) return;
  std::swap(upright_.across, upright_.down);
  std::swap(shape_.size.width, shape_.size.height);
}

std::size_t Unpacking::working_bytes() const {
  const libraw_image_sizes_t& sizes = raw_.imgdata.sizes;
  const std::size_t each = is_unusual_ ? 18 : shape_.format.colour ? 8 : 2;
  return each * sizes.raw_width * sizes.raw_height;
}

bool Unpacking::has_white_balance() const {
  const float* gains = raw_.imgdata.color.cam_mul;
  return is_unusual_ || sensor_.layout == Sensor::Layout::monochrome ||
         std::all_of(gains, gains + 3,
                     [](float gain) { return gain > 1e-5F && std::isfinite(gain); });
}

int Unpacking::colour_at(int x, int y) const { return raw_.COLOR(y, x) % 4; }

int Unpacking::black_at(int x, int y, int channel) const {
  // After a level for each colour come the rows and the columns of a repeating block of levels.
  const libraw_colordata_t& levels = raw_.imgdata.color;
  const unsigned* more = levels.cblack;
  const unsigned of_block =
      more[4] == 0 || more[5] == 0 ? 0 : more[6 + y % more[4] * more[5] + x % more[5]];
  const bool has_filters = raw_.imgdata.idata.filters != 0;
  return static_cast<int>(levels.black + more[has_filters ? colour_at(x, y) : channel] + of_block);
}

void Unpacking::take_colours() {
  if (sensor_.layout == Sensor::Layout::monochrome) return;
  const libraw_colordata_t& colours = raw_.imgdata.color;
  const auto by_green = [](const float* gains, int colour) {
    const double gain = gains[colour] / gains[1];
    return gain > 0 ? std::clamp(gain, 1. / 64, 64.) : 1;
  };
  for (int colour = 0; colour < 3; ++colour) {
    // Some cameras balance their small RAWs themselves.
    const double shot = has_white_balance() ? by_green(colours.cam_mul, colour) : 1;
    const double applied = colours.as_shot_wb_applied != 0 ? shot : 1;
    sensor_.as_shot.at(colour) = shot / applied;
    sensor_.daylight.at(colour) = by_green(colours.pre_mul, colour) / applied;
    std::copy_n(colours.rgb_cam[colour], 3, sensor_.to_srgb.rows.at(colour).begin());
  }
}

Rows Unpacking::own_values() {
  const libraw_rawdata_t& data = raw_.imgdata.rawdata;
  const libraw_image_sizes_t& sizes = raw_.imgdata.sizes;
  const int channels = data.raw_image != nullptr ? 1 : data.color3_image != nullptr ? 3 : 4;
  void* first = channels == 1   ? static_cast<void*>(data.raw_image)
                : channels == 3 ? static_cast<void*>(data.color3_image)
                                : static_cast<void*>(data.color4_image);
  const Rect held{-sizes.left_margin, -sizes.top_margin, sizes.raw_width, sizes.raw_height};
  const Rect lit{0, 0, sizes.width, sizes.height};
  const auto is_lit = [&](int x, int y) {
    const auto [column, row] = upright_.source_of(x, y);
    return lit.overlap(held).contains(column, row);
  };
  if (first == nullptr || channels < shape_.format.channels() ||
      (channels > 1 && raw_.imgdata.idata.filters != 0) || !is_lit(0, 0) ||
      !is_lit(shape_.size.width - 1, shape_.size.height - 1))
    raw_.require(LIBRAW_DATA_ERROR);
  const Rows all{static_cast<std::byte*>(first), sizes.raw_pitch, held, shape_, channels};
  return all.part(lit.overlap(held));
}

Rows Unpacking::developed_by_libraw() {
  libraw_output_params_t& settings = raw_.imgdata.params;
  settings.use_camera_wb = 1;
  settings.user_flip = 0;
  raw_.require(raw_.dcraw_process());
  const Rect all{0, 0, raw_.imgdata.sizes.width, raw_.imgdata.sizes.height};
  if (all.size().area() != shape_.size.area()) raw_.require(LIBRAW_DATA_ERROR);
  return {reinterpret_cast<std::byte*>(raw_.imgdata.image), std::ptrdiff_t{8} * all.width, all,
          shape_, 4};
}

void Unpacking::even_out_black(const Rows& values) {
  const int channels = shape_.format.channels();
  const auto colour_of = [&](int x, int y, int channel) {
    const int colour = raw_.imgdata.idata.filters != 0 ? colour_at(x, y) : channel;
    return colour == second_green ? 1 : colour;
  };
  const auto each_black = [&](Rect part, auto visit) {
    for_each_pixel(part, [&](int x, int y) {
      for (int channel = 0; channel < channels; ++channel)
        visit(x, y, channel, sensor_.black.at(colour_of(x, y, channel)), black_at(x, y, channel));
    });
  };
  const libraw_colordata_t& levels = raw_.imgdata.color;
  const Rect block =
      Rect::of({FilterPattern::side * static_cast<int>(std::max(levels.cblack[5], 1U)),
                FilterPattern::side * static_cast<int>(std::max(levels.cblack[4], 1U))});
  sensor_.black.fill(std::numeric_limits<std::uint16_t>::max());
  each_black(block, [](int, int, int, double& least, double own) { least = std::min(least, own); });
  if (sensor_.layout == Sensor::Layout::monochrome)
    sensor_.black.fill(std::ranges::min(sensor_.black));
  // One level stands for each colour, so what some of its samples have more is taken off here.
  bool is_even = true;
  each_black(block, [&](int, int, int, double least, double own) { is_even &= own == least; });
  each_black(is_even ? Rect{} : values.window,
             [&](int x, int y, int channel, double least, double own) {
               std::uint16_t& value = values.at<std::uint16_t>(x, y)[channel];
               value = static_cast<std::uint16_t>(std::max(value - (own - least), 0.));
             });
}

void Unpacking::take_white(const Rows& values, const std::stop_token& stop) {
  const libraw_colordata_t& levels = raw_.imgdata.color;
  const double black = std::ranges::min(sensor_.black);
  sensor_.white = levels.maximum;
  if (sensor_.white < std::ranges::max(sensor_.black) + 1) raw_.require(LIBRAW_DATA_ERROR);
  // Many sensors clip short of the stated level. As in LibRaw, a largest value near it is white.
  constexpr double near = 0.75;
  const double share = (largest_value(values, stop) - black) / (sensor_.white - black);
  if (share > near && share < 1) {
    sensor_.white = black + share * (sensor_.white - black);
    sensor_.brightness = share;
  }
  const auto linear_to = static_cast<double>(levels.linear_max[0]);
  // At some ISO speeds that is far below white.
  const bool is_stated = linear_to - black > (sensor_.white - black) / 2;
  sensor_.clipping = is_stated ? std::min(linear_to, sensor_.white) : sensor_.white;
}

Image Unpacking::take_values(const std::stop_token& stop) {
  const Rows values = is_unusual_ ? developed_by_libraw() : own_values();
  if (!is_unusual_) {
    take_colours();
    even_out_black(values);
    take_white(values, stop);
  }
  Image upright(shape_);
  copy_upright(values, upright_, upright.rows(), stop);
  if (raw_.marks_dead_samples() && !shape_.format.colour)
    fill_dead_samples(upright.rows(), sensor_.pattern);
  return upright;
}

}  // namespace warplight
