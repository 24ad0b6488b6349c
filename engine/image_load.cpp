#include <cmath>

#include "core/colour.h"
#include "core/error.h"
#include "core/text.h"
#include "engine/host_memory.h"
#include "engine/image_file.h"
#include "engine/image_open.h"
#include "engine/plain_pnm.h"
#include "engine/sample_image.h"

namespace warplight {
namespace {

using vips::VImage;

/// A codec's own words seldom say so.
CodecError unreadable(const std::string& path, const std::string& cause) {
  return CodecError(
      concat("cannot read ", path, ": it is cut short, damaged or of a rare kind (", cause, ")"));
}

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

std::vector<std::string> notices_of(const OpenedImage& file, const std::string& path) {
  const VImage& stored = file.image;
  std::vector<std::string> notices;
  if (const int pages = vips_image_get_n_pages(stored.get_image()); pages > 1) {
    notices.push_back(concat(path, " has ", pages, " pages, and only the first was read"));
  }
  const VipsBandFormat format = stored.format();
  if (!is_rgb_or_gray(stored)) {
    notices.push_back(concat(
        path, " was converted to sRGB from ",
        stored.interpretation() == VIPS_INTERPRETATION_CMYK ? "CMYK" : "a CIE colour space"));
  } else if (file.format == "EXR") {
    notices.push_back(concat(path, " was read as half floats, and given the sRGB curve"));
  } else if (format == VIPS_FORMAT_UINT || format == VIPS_FORMAT_INT ||
             format == VIPS_FORMAT_DOUBLE) {
    notices.push_back(
        concat(path, " has finer samples than the 32-bit floats that they were read as"));
  }
  return notices;
}

std::shared_ptr<Metadata> metadata_of(const VImage& image, bool keep_profile) {
  auto metadata = std::make_shared<Metadata>();
  const std::unique_ptr<gchar*, decltype(&g_strfreev)> fields(
      vips_image_get_fields(image.get_image()), g_strfreev);
  for (gchar** field = fields.get(); *field != nullptr; ++field) {
    const std::string name = *field;
    if (name == VIPS_META_EXIF_NAME || name == VIPS_META_XMP_NAME || name == VIPS_META_IPTC_NAME ||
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

/// Still to be turned upright. Nothing is decoded until its pixels are asked for.
VImage in_model(VImage image, const std::string& path) {
  const VipsBandFormat format = image.format();
  if (!is_rgb_or_gray(image)) {
    image = image.colourspace(format == VIPS_FORMAT_UCHAR ? VIPS_INTERPRETATION_sRGB
                                                          : VIPS_INTERPRETATION_RGB16);
  }
  if (image.get_typeof(pnm_white_field) != 0) {
    const double gain =
        vips_image_get_format_max(format) / std::max(image.get_double(pnm_white_field), 1.);
    if (gain != 1) image = (image * gain).rint().cast(format);
  }
  if (image.bands() > 4) {
    throw Error(
        concat("cannot read ", path, ": it has ", image.bands(), " channels; the most is 4"));
  }
  return with_model_samples(image);
}

Shape upright_shape(const VImage& image, const std::string& path) {
  Size size = checked_size(image.width(), image.height(), path);
  if (vips_image_get_orientation_swap(image.get_image()) != 0) size = {size.height, size.width};
  const Depth depth = image.format() == VIPS_FORMAT_UCHAR    ? Depth::u8
                      : image.format() == VIPS_FORMAT_USHORT ? Depth::u16
                                                             : Depth::f32;
  return {size, {depth, image.bands() > 2, image.bands() % 2 == 0}};
}

/// Pulls the rows on this thread. libvips's own pool can report success while one of its threads is
/// still failing, which would let a truncated file through now and then.
VImage decoded_into(std::byte* memory, const VImage& image, const std::stop_token& stop) {
  const VImage result =
      VImage::new_from_memory(memory, VIPS_IMAGE_SIZEOF_IMAGE(image.get_image()), image.width(),
                              image.height(), image.bands(), image.format());
  using Region = std::unique_ptr<VipsRegion, decltype(&g_object_unref)>;
  const Region from(vips_region_new(image.get_image()), g_object_unref);
  const Region to(vips_region_new(result.get_image()), g_object_unref);
  constexpr int rows_at_once = 16;
  for (int y = 0; y < image.height(); y += rows_at_once) {
    throw_if_stopped(stop);
    const VipsRect strip{0, y, image.width(), std::min(rows_at_once, image.height() - y)};
    if (vips_region_image(to.get(), &strip) != 0 ||
        vips_region_prepare_to(from.get(), to.get(), &strip, 0, y) != 0) {
      throw vips::VError("");
    }
  }
  return result;
}

void encode_for_display(const Rows& linear) {
  // Before 8.15, libvips scales EXR's alpha to 255.
  const float opaque = vips_version(0) == 8 && vips_version(1) < 15 ? 255 : 1;
  for_each_pixel(linear.window, [&](int x, int y) {
    Pixel pixel = load_pixel(linear, x, y).map(linear_to_srgb);
    pixel.a /= opaque;
    store_pixel(linear, x, y, pixel);
  });
}

}  // namespace

struct ImageReader::Opened {
  OpenedImage file;
  VImage pixels;

  Opened(const std::string& path, JpegReading jpeg)
      : file(open_image(path, jpeg)), pixels(in_model(file.image, path)) {}
  void decode(const std::string& path, const Rows& rows, const std::stop_token& stop) const;
};

void ImageReader::Opened::decode(const std::string& path, const Rows& rows,
                                 const std::stop_token& stop) const {
  VImage image = file.own_pixels ? in_model(file.own_pixels(), path) : pixels;
  const int orientation = vips_image_get_orientation(pixels.get_image());
  if (image.bands() == 2) image = VImage::bandjoin({image[0], image[0], image});
  if (orientation == 1) {
    decoded_into(rows.data, image, stop);
  } else {
    // The file is read once, from the top, so turning it needs a copy to work from.
    const Buffer as_stored = allocate_host_memory(rows.bytes());
    VImage copy = decoded_into(as_stored.get(), image, stop);
    copy.set(VIPS_META_ORIENTATION, orientation);
    copy.autorot().write(VImage::new_from_memory(rows.data, rows.bytes(), rows.window.width,
                                                 rows.window.height, rows.channels, copy.format()));
  }
  if (file.format == "EXR") encode_for_display(rows);
}

ImageReader::ImageReader(std::string source, bool roughly) : source_(std::move(source)) {
  if (source_.starts_with(sample_prefix)) {
    shape_ = {sample_size(source_), {Depth::u8, true, false}};
    check_fits_in_memory(Image::bytes_of(shape_), source_);
    return;
  }
  start_vips();
  try {
    opened_ = std::make_unique<Opened>(source_, JpegReading{});
    if (roughly && opened_->file.format == "JPEG") {
      const bool large = std::min(opened_->pixels.width(), opened_->pixels.height()) >= 1000;
      opened_ = std::make_unique<Opened>(source_, JpegReading{large ? 8 : 1, true});
    }
    shape_ = upright_shape(opened_->pixels, source_);
    pages_ = vips_image_get_n_pages(opened_->file.image.get_image());
    const int copies = vips_image_get_orientation(opened_->pixels.get_image()) == 1 ? 1 : 2;
    check_fits_in_memory(copies * Image::bytes_of(shape_),
                         concat(source_, ", at ", to_text(shape_), ","));
  } catch (const vips::VError&) {
    throw unreadable(source_, vips_cause());
  }
}

ImageReader::~ImageReader() = default;

Image ImageReader::decode_into(Image image, const std::stop_token& stop) try {
  const Rows& rows = image.rows();
  if (source_.starts_with(sample_prefix)) {
    draw_sample(rows);
    return image;
  }
  const std::unique_ptr<Opened> opened = std::move(opened_);
  const std::shared_ptr<Metadata> metadata =
      metadata_of(opened->pixels, is_rgb_or_gray(opened->file.image));
  metadata->notices = notices_of(opened->file, source_);
  image.metadata = metadata;
  try {
    opened->decode(source_, rows, stop);
  } catch (const vips::VError&) {
    if (opened->file.format != "JPEG" || !std::filesystem::is_regular_file(source_)) throw;
    // Some cameras write files that libjpeg warns about and reads well.
    const std::string cause = vips_cause();
    if (lower_case(cause).find("premature end") != std::string::npos) {
      throw unreadable(source_, cause);
    }
    const Opened again(source_, {.tolerant = true});
    if (upright_shape(again.pixels, source_) != shape_) throw;
    again.decode(source_, rows, stop);
    metadata->notices.push_back(concat(source_, " may be damaged: ", cause));
  }
  return image;
} catch (const vips::VError&) {
  throw unreadable(source_, vips_cause());
}

Image load_image(const std::string& source, const std::stop_token& stop) {
  ImageReader reader(source);
  return reader.decode_into(Image(reader.shape()), stop);
}

std::vector<std::string> reading_notices(const Image& image) {
  return image.metadata ? image.metadata->notices : std::vector<std::string>();
}

}  // namespace warplight
