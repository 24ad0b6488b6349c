#include "engine/image_open.h"

#include <algorithm>
#include <array>

#include "core/error.h"
#include "core/text.h"
#include "engine/file_bytes.h"
#include "engine/tiff_layout.h"

namespace warplight {
namespace {

using vips::VImage;

struct Loader {
  std::string_view format;
  const char* operation;
  /// For one that cannot read a source, and so cannot be asked whether it knows one.
  std::string_view signature = {};
};

// libvips's own search would show the file to every loader that is installed, ImageMagick's too.
constexpr std::array<Loader, 8> loaders = {{{"JPEG", "jpegload_source"},
                                            {"PNG", "pngload_source"},
                                            {"TIFF", "tiffload_source"},
                                            {"WebP", "webpload_source"},
                                            {"PNM", "ppmload_source"},
                                            {"HEIF or AVIF", "heifload_source"},
                                            {"BMP", "magickload_buffer", "BM"},
                                            {"EXR", "openexrload", "\x76\x2F\x31\x01"}}};

bool knows(const Loader& loader, VipsSource* source) {
  if (loader.signature.empty()) return vips_foreign_is_a_source(loader.operation, source) != 0;
  const unsigned char* start = vips_source_sniff(source, loader.signature.size());
  return start != nullptr && std::equal(loader.signature.begin(), loader.signature.end(), start);
}

}  // namespace

OpenedImage open_image(const std::string& path, int jpeg_shrink) {
  check_readable(path);
  const vips::VSource source = vips::VSource::new_from_file(path.c_str());
  const auto* loader = std::ranges::find_if(
      loaders, [&](const Loader& each) { return knows(each, source.get_source()); });
  vips_error_clear();
  if (loader == loaders.end()) {
    throw Error(
        concat("cannot read ", path,
               ": it is not an image in JPEG, PNG, TIFF, WebP, BMP, PNM, HEIF, AVIF or EXR"));
  }
  OpenedImage opened{{}, loader->format};
  // A pipe cannot be read twice.
  if (loader->format == "TIFF" && std::filesystem::is_regular_file(path)) {
    opened.has_gray_planes = needs_own_tiff_reader(path);
  }
  // Loaders are called by name, and ImageMagick is given no name at all, so that brackets in the
  // path are not taken for options.
  std::shared_ptr<VipsBlob> bytes;
  if (loader->format == "BMP") {
    bytes.reset(vips_source_map_blob(source.get_source()), [](VipsBlob* blob) {
      if (blob != nullptr) vips_area_unref(&blob->area);
    });
    if (!bytes) throw vips::VError("");
  }
  vips::VOption* options = bytes ? VImage::option()->set("buffer", bytes.get())
                           : loader->signature.empty()
                               ? VImage::option()->set("source", source)
                               : VImage::option()->set("filename", path.c_str());
  if (jpeg_shrink > 1) options->set("shrink", jpeg_shrink);
  // Without fail_on, a truncated file loads as a success, filled with gray.
  VImage::call(loader->operation, options->set("fail_on", VIPS_FAIL_ON_TRUNCATED)
                                      ->set("access", VIPS_ACCESS_SEQUENTIAL)
                                      ->set("out", &opened.image));
  return opened;
}

}  // namespace warplight
