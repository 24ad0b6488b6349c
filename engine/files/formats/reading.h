#pragma once

#include <functional>

#include "core/error.h"
#include "core/image/image.h"
#include "engine/colour/statement.h"
#include "engine/files/formats/vips.h"
#include "engine/files/raw_layout.h"

// What each format's reader is given, and what it gives back.
namespace warplight {

/// A file's bytes, mapped into memory. Copies share them.
struct InputFile {
  std::string path;
  std::string_view bytes;
  std::shared_ptr<VipsBlob> blob;
  /// Unless it is 0, a picture with this many on its shorter side will do, or a preview.
  int enough_pixels = 0;
  bool as_numbers = false;  ///< They need make no picture.
};

/// A file whose header has been read.
struct OpenedImage {
  /// Takes the colours that `state` gives. If it throws, they stay as they are, with a notice.
  void state_colours(const std::string& path, std::string_view what,
                     const std::function<ColourStatement()>& state);
  /// Takes an EXIF block as the file has it, with its orientation and any resolution.
  void take_exif(std::string_view block);
  void notice(const std::string& path, std::string_view what);
  void notice_gain_map(const std::string& path);

  Shape shape;  ///< As stored: not yet upright or recoded, and with no colour space.
  ColourStatement colours = {};
  int orientation = 1;
  int pages = 1;
  Metadata metadata = {};
  std::size_t working_bytes = 0;  ///< What decoding takes besides the rows, where that is much.
  /// For a camera RAW, whose metadata is complete only once its values have been measured. It is
  /// called once, before `decode`.
  std::function<void(Metadata& metadata, const std::stop_token& stop)> unpack = {};
  /// Fills packed rows of that shape, with straight alpha. It may add notices.
  std::function<void(const Rows& rows, std::vector<std::string>& notices,
                     const std::stop_token& stop)>
      decode = {};
  /// For a gray or RGB JPEG at its full size, which `decode_jpeg` or a JpegCodec reads instead.
  InputFile jpeg = {};
};

OpenedImage open_jpeg(const InputFile& file);
OpenedImage open_png(const InputFile& file);
OpenedImage open_tiff(const InputFile& file);
OpenedImage open_webp(const InputFile& file);
OpenedImage open_pnm(const InputFile& file);
OpenedImage open_heif(const InputFile& file);
OpenedImage open_bmp(const InputFile& file);
OpenedImage open_exr(const InputFile& file);
OpenedImage open_npy(const InputFile& file);
OpenedImage open_raw(const InputFile& file, const RawLayout& layout);
OpenedImage open_camera_raw(const InputFile& file);

/// Its EXIF block, or nothing.
std::string_view exif_in_jpeg(std::string_view bytes);

/// A codec's own words seldom say that the file is damaged.
[[noreturn]] void refuse_damaged(const std::string& path, std::string_view cause);

/// Divides the colours by alpha, which is the last of `rows.channels`.
void undo_associated_alpha(const Rows& rows);

/// A sample of fewer bits on the full scale of more, so that its largest value becomes white.
constexpr std::uint32_t stretched(std::uint32_t sample, std::uint32_t largest, std::uint32_t full) {
  return static_cast<std::uint32_t>((std::uint64_t{sample} * full + largest / 2) / largest);
}

// For the formats that libvips decodes.

/// Its header, from one named loader. libvips's own search would show the file to every loader that
/// is installed, ImageMagick's too.
vips::VImage vips_header(const InputFile& file, const char* loader,
                         vips::VOption* options = vips::VImage::option(),
                         VipsFailOn strictness = VIPS_FAIL_ON_TRUNCATED);
/// With its size, samples and resolution. CMYK and Lab become sRGB.
OpenedImage opened_by_vips(const InputFile& file, const vips::VImage& image);
/// CMYK or Lab as sRGB of 8 or 16 bits, with any alpha.
vips::VImage in_srgb(const vips::VImage& image, Depth depth);
void copy_pixels(const vips::VImage& image, const Rows& rows, const std::stop_token& stop);
/// One of libvips's blocks of metadata, or nothing.
std::string blob_of(const vips::VImage& image, const char* name);
/// Takes the ICC profile, if there is one, and returns whether there was.
bool take_profile(OpenedImage& opened, const std::string& path, const std::string& icc);

}  // namespace warplight
