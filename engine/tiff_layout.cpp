#include "engine/tiff_layout.h"

#include <tiffio.h>

#include "core/error.h"
#include "core/text.h"

namespace warplight {
namespace {

using vips::VImage;
using Tiff = std::unique_ptr<TIFF, decltype(&TIFFClose)>;

Tiff open_tiff(const std::string& path) { return {TIFFOpen(path.c_str(), "rm"), TIFFClose}; }

int field(const Tiff& tiff, std::uint32_t tag) {
  std::uint16_t value = 0;
  TIFFGetFieldDefaulted(tiff.get(), tag, &value);
  return value;
}

}  // namespace

bool needs_own_tiff_reader(const std::string& path) {
  const Tiff tiff = open_tiff(path);
  if (!tiff) return false;
  const auto refuse = [&](const std::string& layout) {
    throw Error(concat("cannot read ", path, ": ", layout,
                       " are not supported; save it as an ordinary 16-bit or float TIFF"));
  };
  const int bits = field(tiff, TIFFTAG_BITSPERSAMPLE);
  const int samples = field(tiff, TIFFTAG_SAMPLESPERPIXEL);
  const int meaning = field(tiff, TIFFTAG_PHOTOMETRIC);
  if (bits > 8 && bits % 8 != 0) refuse(concat(bits, "-bit samples"));
  if (bits == 16 && field(tiff, TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_IEEEFP) refuse("half floats");
  if (samples == 1 || field(tiff, TIFFTAG_PLANARCONFIG) != PLANARCONFIG_SEPARATE) return false;
  if (TIFFIsTiled(tiff.get()) != 0) refuse("tiles in separate planes");
  if (meaning == PHOTOMETRIC_RGB || meaning == PHOTOMETRIC_SEPARATED) return false;
  if (meaning != PHOTOMETRIC_MINISBLACK || bits < 8) refuse("separate planes of this kind");
  return true;
}

VImage read_gray_planes(const std::string& path, const VImage& header) {
  const Tiff tiff = open_tiff(path);
  std::vector<VImage> planes;
  for (int band = 0; band < header.bands(); ++band) {
    const VImage plane =
        VImage::black(header.width(), header.height()).cast(header.format()).copy_memory();
    const auto row_bytes = static_cast<tmsize_t>(VIPS_IMAGE_SIZEOF_LINE(plane.get_image()));
    if (!tiff || TIFFScanlineSize(tiff.get()) != row_bytes) throw vips::VError("");
    for (int y = 0; y < header.height(); ++y) {
      if (TIFFReadScanline(tiff.get(), plane.get_image()->data + y * row_bytes, y, band) < 0)
        throw vips::VError("");
    }
    planes.push_back(plane);
  }
  VImage pixels = VImage::bandjoin(planes);
  std::uint16_t count = 0;
  const std::uint16_t* extras = nullptr;
  TIFFGetFieldDefaulted(tiff.get(), TIFFTAG_EXTRASAMPLES, &count, &extras);
  if (count == 0 || extras[0] != EXTRASAMPLE_ASSOCALPHA) return pixels;
  const bool whole = vips_band_format_isint(header.format()) != 0;
  const double opaque = whole ? vips_image_get_format_max(header.format()) : 1;
  const VImage straight = pixels.unpremultiply(VImage::option()->set("max_alpha", opaque));
  return (whole ? straight.rint() : straight).cast(header.format());
}

}  // namespace warplight
