#include "engine/files/formats/reading.h"

#include <cstring>

#include "core/text.h"
#include "engine/files/image_file.h"
#include "engine/files/metadata/binary.h"
#include "engine/files/metadata/exif.h"

namespace warplight {
namespace {

using vips::VImage;

/// How many of its bands are colours, or 0 if they are gray or RGB.
int foreign_colours(const VImage& image) {
  switch (image.interpretation()) {
    case VIPS_INTERPRETATION_CMYK:
      return 4;
    case VIPS_INTERPRETATION_LAB:
      return 3;
    default:
      return 0;
  }
}

}  // namespace

void OpenedImage::state_colours(const std::string& path, std::string_view what,
                                const std::function<ColourStatement()>& state) {
  try {
    colours = state();
  } catch (const Error& error) {
    notice(path, concat("was taken for sRGB, and its ", what, " left out: ", error.what()));
  }
}

void OpenedImage::take_exif(std::string_view block) {
  if (block.starts_with("Exif")) block = part_of(block, 6);
  const Exif exif = Exif::read(block);
  metadata.exif = exif.bytes();
  orientation = exif.turn();
  const TiffStructure structure(block);
  const std::vector<std::uint64_t> found = structure.pages();
  if (found.empty()) return;
  const TiffDirectory first = structure.directory(found.front());
  if (pixels_per_mm(first, Exif::x_resolution) <= 0) return;
  metadata.x_pixels_per_mm = pixels_per_mm(first, Exif::x_resolution);
  metadata.y_pixels_per_mm = pixels_per_mm(first, Exif::y_resolution);
}

void OpenedImage::notice(const std::string& path, std::string_view what) {
  metadata.notices.push_back(concat(path, " ", what));
}

void OpenedImage::notice_gain_map(const std::string& path) {
  notice(path,
         "has an HDR gain map, which was left out, so its highlights are the ordinary picture's");
}

void refuse_damaged(const std::string& path, std::string_view cause) {
  throw CodecError(
      concat("cannot read ", path, ": it is cut short, damaged or of a rare kind (", cause, ")"));
}

void undo_associated_alpha(const Rows& rows) {
  with_sample_type(rows.shape.format.depth, [&]<class Sample>() {
    constexpr double full = full_scale(depth_of<Sample>);
    for_each_pixel(rows.window, [&](int x, int y) {
      auto* samples = rows.at<Sample>(x, y);
      const double alpha = samples[rows.channels - 1];
      for (int c = 0; c + 1 < rows.channels && alpha > 0; ++c) {
        samples[c] = static_cast<Sample>(
            quantize(static_cast<float>(samples[c] * full / alpha), depth_of<Sample>));
      }
    });
  });
}

VImage vips_header(const InputFile& file, const char* loader, vips::VOption* options,
                   VipsFailOn strictness) {
  // Without fail_on, a truncated file loads as a success, filled with gray.
  VImage image;
  if (std::string_view(loader).ends_with("_buffer")) {
    options->set("buffer", file.blob.get());
  } else {
    options->set("source", vips::VSource::new_from_blob(file.blob.get()));
  }
  VImage::call(loader, options->set("fail_on", strictness)
                           ->set("access", VIPS_ACCESS_SEQUENTIAL)
                           ->set("out", &image));
  return image;
}

VImage in_srgb(const VImage& image, Depth depth) {
  // Alpha goes round the conversion, which would scale it as one of the colours.
  const int colours = foreign_colours(image);
  VImage converted =
      image.extract_band(0, VImage::option()->set("n", colours))
          .colourspace(depth == Depth::u8 ? VIPS_INTERPRETATION_sRGB : VIPS_INTERPRETATION_RGB16);
  if (image.bands() == colours) return converted;
  const double opaque =
      image.format() == VIPS_FORMAT_FLOAT ? 1 : vips_image_get_format_max(image.format());
  return converted.bandjoin(
      (image[colours] * (full_scale(depth) / opaque)).rint().cast(band_format(depth)));
}

void copy_pixels(const VImage& image, const Rows& rows, const std::stop_token& stop) {
  if (VIPS_IMAGE_SIZEOF_LINE(image.get_image()) != rows.row_bytes() ||
      image.height() != rows.window.height)
    throw vips::VError("");
  for_each_row(image, stop, [&](int y, std::string_view row) {
    std::memcpy(rows.at(0, y), row.data(), row.size());
  });
}

OpenedImage opened_by_vips(const InputFile& file, const VImage& image) {
  const int colours = foreign_colours(image);
  VImage pixels = colours > 0
                      ? in_srgb(image, image.format() == VIPS_FORMAT_UCHAR ? Depth::u8 : Depth::u16)
                      : image;
  if (pixels.bands() > 4 ||
      (pixels.format() != VIPS_FORMAT_UCHAR && pixels.format() != VIPS_FORMAT_USHORT)) {
    refuse_damaged(file.path, "its samples are laid out in an unknown way");
  }
  const Format format{pixels.format() == VIPS_FORMAT_UCHAR ? Depth::u8 : Depth::u16,
                      pixels.bands() > 2, pixels.bands() % 2 == 0};
  if (pixels.bands() == 2) pixels = VImage::bandjoin({pixels[0], pixels[0], pixels});
  OpenedImage opened{{checked_size(image.width(), image.height(), file.path), format}};
  // That is what libvips says of a file that states no resolution.
  if (image.xres() != 1) {
    opened.metadata.x_pixels_per_mm = image.xres();
    opened.metadata.y_pixels_per_mm = image.yres();
  }
  if (colours > 0)
    opened.notice(file.path, concat("was converted to sRGB from ", colours == 4 ? "CMYK" : "Lab"));
  opened.decode = [pixels](const Rows& rows, std::vector<std::string>& /*notices*/,
                           const std::stop_token& stop) { copy_pixels(pixels, rows, stop); };
  return opened;
}

std::string blob_of(const VImage& image, const char* name) {
  if (image.get_typeof(name) == 0) return {};
  std::size_t size = 0;
  const void* bytes = image.get_blob(name, &size);
  return {static_cast<const char*>(bytes), size};
}

bool take_profile(OpenedImage& opened, const std::string& path, const std::string& icc) {
  if (!icc.empty())
    opened.state_colours(path, "ICC profile", [&] { return ColourStatement::of_profile(icc); });
  return !icc.empty();
}

}  // namespace warplight
