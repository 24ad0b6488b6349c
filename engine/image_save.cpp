#include <array>

#include "core/error.h"
#include "core/text.h"
#include "engine/file_bytes.h"
#include "engine/image_file.h"
#include "engine/vips.h"

namespace warplight {
namespace {

namespace fs = std::filesystem;
using vips::VImage;

enum class Channels { any, no_alpha, gray, rgb };

struct FileFormat {
  std::string_view extension;
  const char* saver;
  Depth deepest;
  Channels channels;
  bool lossy;
};

constexpr std::array<FileFormat, 10> file_formats = {{
    {"png", "pngsave_target", Depth::u16, Channels::any, false},
    {"jpg", "jpegsave_target", Depth::u8, Channels::no_alpha, true},
    {"jpeg", "jpegsave_target", Depth::u8, Channels::no_alpha, true},
    {"tif", "tiffsave_target", Depth::f32, Channels::any, false},
    {"tiff", "tiffsave_target", Depth::f32, Channels::any, false},
    {"webp", "webpsave_target", Depth::u8, Channels::any, true},
    {"avif", "heifsave_target", Depth::u8, Channels::any, true},
    {"pnm", nullptr, Depth::u16, Channels::no_alpha, false},
    {"ppm", nullptr, Depth::u16, Channels::rgb, false},
    {"pgm", nullptr, Depth::u16, Channels::gray, false},
}};

const FileFormat& format_of(const fs::path& path) {
  const std::string extension = lower_case(path.extension().string());
  for (const FileFormat& format : file_formats) {
    if (extension == concat('.', format.extension)) return format;
  }
  throw Error(concat("cannot write ", path.string(), ": the name must end in ",
                     alternatives(writable_extensions())));
}

/// The pixels as the file format can hold them, with a notice for each loss.
VImage fitted(const Image& image, const FileFormat& file, std::vector<std::string>& notices) {
  const Rows& rows = image.rows();
  Format format = rows.shape.format;
  VImage pixels =
      VImage::new_from_memory(rows.data, rows.bytes(), rows.window.width, rows.window.height,
                              rows.channels, band_format(format.depth));
  if (!format.colour && format.alpha) pixels = pixels[0].bandjoin(pixels[3]);
  const auto rounded_to = [&](Depth depth) {
    pixels = (pixels * (double{full_scale(depth)} / format.full())).rint().cast(band_format(depth));
    format.depth = depth;
  };
  if (format.alpha && file.channels != Channels::any) {
    notices.push_back(concat(file.extension, " has no alpha, so the image was laid on white"));
    const VImage alpha = pixels[pixels.bands() - 1] / format.full();
    pixels = pixels.extract_band(0, VImage::option()->set("n", pixels.bands() - 1)) * alpha +
             (1 - alpha) * format.full();
    if (format.depth != Depth::f32) rounded_to(format.depth);
  }
  if (format.depth > file.deepest) {
    notices.push_back(concat(file.extension, " cannot hold ", to_text(format.depth),
                             " samples, so they were written as ", to_text(file.deepest)));
    rounded_to(file.deepest);
  }
  if (file.channels == Channels::rgb && !format.colour) {
    pixels = VImage::bandjoin({pixels, pixels, pixels});
    format.colour = true;
  }
  // The savers convert from whatever this says, so it must name what they already have.
  VipsInterpretation meaning = format.colour ? VIPS_INTERPRETATION_sRGB : VIPS_INTERPRETATION_B_W;
  if (format.depth == Depth::u16) {
    meaning = format.colour ? VIPS_INTERPRETATION_RGB16 : VIPS_INTERPRETATION_GREY16;
  }
  return pixels.copy(VImage::option()->set("interpretation", meaning));
}

bool holds(const FileFormat& file, const std::string& blob, std::string_view bytes) {
  if (file.saver == nullptr) return false;
  const bool is_tiff = file.extension.starts_with("tif");
  // JPEG wraps it in Photoshop's resources and TIFF does not, and libvips copies it as it is.
  if (blob == VIPS_META_IPTC_NAME)
    return bytes.starts_with("Photoshop") ? file.extension.starts_with("jp") : is_tiff;
  return blob != VIPS_META_EXIF_NAME || !is_tiff;
}

VImage with_metadata(const VImage& pixels, const Metadata& metadata, const FileFormat& file,
                     std::vector<std::string>& notices) {
  VImage image = pixels.copy(VImage::option()
                                 ->set("xres", metadata.x_pixels_per_mm)
                                 ->set("yres", metadata.y_pixels_per_mm));
  for (const auto& [name, bytes] : metadata.blobs) {
    // A profile's header names its colour space at byte 16, and it is wrong for any other.
    const std::string_view space = image.bands() > 2 ? "RGB " : "GRAY";
    const bool profile = name == VIPS_META_ICC_NAME;
    if (profile && bytes.find(space, 16) != 16) {
      notices.emplace_back("the ICC profile is for another colour space, so it was left out");
    } else if (!holds(file, name, bytes)) {
      const char* what = profile                       ? "an ICC profile"
                         : name == VIPS_META_EXIF_NAME ? "EXIF"
                         : name == VIPS_META_XMP_NAME  ? "XMP"
                                                       : "IPTC";
      notices.push_back(
          concat(file.extension, " is written without ", what, ", so it was left out"));
    } else {
      vips_image_set_blob_copy(image.get_image(), name.c_str(), bytes.data(), bytes.size());
    }
  }
  // The pixels were turned upright when they were read.
  image.set(VIPS_META_ORIENTATION, 1);
  for (const auto& [name, text] : metadata.texts) image.set(name.c_str(), text.c_str());
  return image;
}

void write_encoded(const VImage& image, const FileFormat& file, const SaveOptions& options,
                   const fs::path& path) {
  const vips::VTarget target = vips::VTarget::new_to_memory();
  vips::VOption* settings = VImage::option()->set("in", image)->set("target", target);
  if (file.lossy) settings->set("Q", options.quality);
  // The default level takes more than twice as long, for a file that is a little smaller.
  if (file.extension == "png") settings->set("compression", 2);
  if (file.extension == "avif") settings->set("compression", VIPS_FOREIGN_HEIF_COMPRESSION_AV1);
  if (file.saver == nullptr) {
    settings->set("format",
                  image.bands() == 1 ? VIPS_FOREIGN_PPM_FORMAT_PGM : VIPS_FOREIGN_PPM_FORMAT_PPM);
  }
  // A PNM header would otherwise carry the time of writing.
  settings->set("strip", options.strip_metadata || file.saver == nullptr);
  VImage::call(file.saver != nullptr ? file.saver : "ppmsave_target", settings);
  std::size_t size = 0;
  const void* bytes = vips_blob_get(target.get_target()->blob, &size);
  throw_if_stopped(options.stop);
  write_file(path, {static_cast<const char*>(bytes), size});
}

}  // namespace

std::vector<std::string_view> writable_extensions() {
  std::vector<std::string_view> extensions(file_formats.size());
  std::ranges::transform(file_formats, extensions.begin(), &FileFormat::extension);
  return extensions;
}

bool is_lossy(std::string_view extension) { return format_of(concat("any.", extension)).lossy; }

void check_output_path(const fs::path& path) {
  format_of(path);
  check_folder_of(path);
}

std::vector<std::string> save_image(const Image& image, const fs::path& path,
                                    const SaveOptions& options) {
  const FileFormat& file = format_of(path);
  if (file.channels == Channels::gray && image.shape().format.colour) {
    throw Error(concat("cannot write ", path.string(),
                       ": pgm holds only gray; end the chain with gray, or write ppm"));
  }
  start_vips();
  std::vector<std::string> notices;
  try {
    VImage pixels = fitted(image, file, notices);
    if (image.metadata && !options.strip_metadata)
      pixels = with_metadata(pixels, *image.metadata, file, notices);
    write_encoded(pixels, file, options, path);
  } catch (const vips::VError&) {
    throw CodecError(concat("cannot write ", path.string(), ": ", vips_cause()));
  }
  return notices;
}

}  // namespace warplight
