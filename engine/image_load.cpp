#include <cmath>

#include "core/colour.h"
#include "core/error.h"
#include "core/text.h"
#include "engine/file_bytes.h"
#include "engine/image_file.h"
#include "engine/sample_image.h"
#include "engine/vips.h"

namespace warplight {
namespace {

using vips::VImage;

Size sample_size(const std::string& source) {
  const std::string text = lower_case(source.substr(sample_prefix.size()));
  const std::vector<std::string_view> sides = split(text, 'x');
  const double width = read_number(sides.front()).value_or(0);
  const double height = read_number(sides.back()).value_or(0);
  if (sides.size() != 2 || width < 1 || height < 1 || width != std::floor(width) ||
      height != std::floor(height)) {
    throw Error(concat(cite(source), " is not a size; write it as in sample:6000x4000"));
  }
  return checked_size(width, height, source);
}

struct Opened {
  VImage image;
  std::string loader;
};

/// Calls the loader by name, so that brackets in the path are not taken for options.
Opened open_image(const std::string& path) {
  check_readable(path);
  const vips::VSource source = vips::VSource::new_from_file(path.c_str());
  vips::VOption* options = nullptr;
  const char* loader = vips_foreign_find_load_source(source.get_source());
  // Some formats, EXR among them, have a loader for files only.
  const bool by_source =
      loader != nullptr && !std::string_view(loader).starts_with("VipsForeignLoadMagick");
  if (!by_source) loader = vips_foreign_find_load(path.c_str());
  vips_error_clear();
  if (loader == nullptr)
    throw Error(concat("cannot read ", path, ": it is not an image in a known format"));
  Opened opened{{}, lower_case(loader)};
  options = by_source ? VImage::option()->set("source", source)
                      : VImage::option()->set("filename", path.c_str());
  // Without fail_on, a truncated file loads as a success, filled with gray.
  VImage::call(loader, options->set("fail_on", VIPS_FAIL_ON_TRUNCATED)
                           ->set("memory", true)
                           ->set("out", &opened.image));
  return opened;
}

bool is_rgb_or_gray(const VImage& image) {
  switch (image.interpretation()) {
    case VIPS_INTERPRETATION_CMYK:
    case VIPS_INTERPRETATION_LAB:
    case VIPS_INTERPRETATION_LABQ:
    case VIPS_INTERPRETATION_LABS:
    case VIPS_INTERPRETATION_XYZ:
      return false;
    default:
      return true;
  }
}

/// Signed integers are shifted to unsigned, and 32-bit ones become float on their own full scale.
VImage with_model_samples(const VImage& image) {
  constexpr double wide_scale = 1 / 4294967295.;
  switch (image.format()) {
    case VIPS_FORMAT_UCHAR:
    case VIPS_FORMAT_USHORT:
      return image;
    case VIPS_FORMAT_CHAR:
      return (image + 128).cast(VIPS_FORMAT_UCHAR);
    case VIPS_FORMAT_SHORT:
      return (image + 32768).cast(VIPS_FORMAT_USHORT);
    case VIPS_FORMAT_UINT:
      return image.linear(wide_scale, 0).cast(VIPS_FORMAT_FLOAT);
    case VIPS_FORMAT_INT:
      return image.linear(wide_scale, 0.5).cast(VIPS_FORMAT_FLOAT);
    default:
      return image.cast(VIPS_FORMAT_FLOAT);
  }
}

std::shared_ptr<const Metadata> metadata_of(const VImage& image, bool keep_profile) {
  auto metadata = std::make_shared<Metadata>();
  const std::unique_ptr<gchar*, decltype(&g_strfreev)> fields(
      vips_image_get_fields(image.get_image()), g_strfreev);
  for (gchar** field = fields.get(); *field != nullptr; ++field) {
    const std::string name = *field;
    if (name == VIPS_META_EXIF_NAME || name == VIPS_META_XMP_NAME ||
        (name == VIPS_META_ICC_NAME && keep_profile)) {
      std::size_t size = 0;
      const void* bytes = image.get_blob(*field, &size);
      metadata->blobs[name].assign(static_cast<const char*>(bytes), size);
    } else if (name.starts_with("exif-ifd") && !name.ends_with("-Orientation")) {
      metadata->texts[name] = image.get_string(*field);
    }
  }
  metadata->x_pixels_per_mm = image.xres();
  metadata->y_pixels_per_mm = image.yres();
  return metadata;
}

Image decode(const std::string& path) {
  auto [decoded, loader] = open_image(path);
  checked_size(decoded.width(), decoded.height(), path);
  decoded = decoded.autorot();
  const bool converted = !is_rgb_or_gray(decoded);
  if (converted) decoded = decoded.colourspace(VIPS_INTERPRETATION_sRGB);
  const auto metadata = metadata_of(decoded, !converted);
  if (decoded.coding() == VIPS_CODING_RAD) decoded = decoded.rad2float();
  decoded = with_model_samples(decoded);

  const int bands = decoded.bands();
  if (bands > 4)
    throw Error(concat("cannot read ", path, ": it has ", bands, " channels; the most is 4"));
  if (bands == 2) decoded = VImage::bandjoin({decoded[0], decoded[0], decoded});
  const Depth depth = decoded.format() == VIPS_FORMAT_UCHAR    ? Depth::u8
                      : decoded.format() == VIPS_FORMAT_USHORT ? Depth::u16
                                                               : Depth::f32;
  Image image({{decoded.width(), decoded.height()}, {depth, bands > 2, bands % 2 == 0}});
  image.metadata = metadata;
  const Rows& rows = image.rows();
  decoded.write(VImage::new_from_memory(rows.data, rows.bytes(), decoded.width(), decoded.height(),
                                        rows.channels, decoded.format()));
  if (loader.find("exr") != std::string::npos || loader.find("loadrad") != std::string::npos) {
    // Before 8.15, libvips scales EXR's alpha to 255.
    const float opaque = vips_version(0) == 8 && vips_version(1) < 15 ? 255 : 1;
    for_each_pixel(rows.window, [&](int x, int y) {
      Pixel pixel = load_pixel(rows, x, y).map(linear_to_srgb);
      pixel.a /= opaque;
      store_pixel(rows, x, y, pixel);
    });
  }
  return image;
}

}  // namespace

Image load_image(const std::string& source) {
  if (source.starts_with(sample_prefix)) return draw_sample(sample_size(source));
  start_vips();
  try {
    return decode(source);
  } catch (const vips::VError&) {
    throw Error(concat("cannot read ", source, ": ", vips_cause()));
  }
}

}  // namespace warplight
