#include "engine/image_open.h"

#include <algorithm>
#include <array>

#include "core/error.h"
#include "core/text.h"
#include "engine/file_bytes.h"
#include "engine/plain_pnm.h"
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

std::string_view first_bytes(const vips::VSource& source, std::size_t count) {
  const auto* start = reinterpret_cast<const char*>(vips_source_sniff(source.get_source(), count));
  return start != nullptr ? std::string_view(start, count) : std::string_view();
}

bool knows(const Loader& loader, const vips::VSource& source) {
  // PNM's loader takes PFM too, and turns it upside down.
  if (lower_case(first_bytes(source, 2)) == "pf") return false;
  return loader.signature.empty()
             ? vips_foreign_is_a_source(loader.operation, source.get_source()) != 0
             : first_bytes(source, loader.signature.size()) == loader.signature;
}

std::shared_ptr<VipsBlob> all_bytes(const vips::VSource& source) {
  VipsBlob* blob = vips_source_map_blob(source.get_source());
  if (blob == nullptr) throw vips::VError("");
  return {blob, [](VipsBlob* done) { vips_area_unref(&done->area); }};
}

}  // namespace

OpenedImage open_image(const std::string& path, JpegReading jpeg) {
  check_readable(path);
  const vips::VSource source = vips::VSource::new_from_file(path.c_str());
  const auto* loader =
      std::ranges::find_if(loaders, [&](const Loader& each) { return knows(each, source); });
  vips_error_clear();
  if (loader == loaders.end()) {
    const std::string_view start = first_bytes(source, 3);
    if (start == "II*" || start == std::string_view("MM\0", 3)) {
      throw Error(
          concat("cannot read ", path, ": it starts as a TIFF, but is cut short or damaged"));
    }
    throw Error(
        concat("cannot read ", path,
               ": it is not an image in JPEG, PNG, TIFF, WebP, BMP, PNM, HEIF, AVIF or EXR"));
  }
  // A pipe cannot be read twice.
  const bool has_gray_planes = loader->format == "TIFF" && std::filesystem::is_regular_file(path) &&
                               needs_own_tiff_reader(path);
  const bool is_plain_pnm = loader->format == "PNM" && first_bytes(source, 2) < "P5";
  // Loaders are called by name, and ImageMagick is given no name at all, so that brackets in the
  // path are not taken for options.
  const std::shared_ptr<VipsBlob> bytes = loader->format == "BMP" ? all_bytes(source) : nullptr;
  vips::VOption* options = bytes ? VImage::option()->set("buffer", bytes.get())
                           : loader->signature.empty()
                               ? VImage::option()->set("source", source)
                               : VImage::option()->set("filename", path.c_str());
  if (jpeg.shrink > 1) options->set("shrink", jpeg.shrink);
  // Without fail_on, a truncated file loads as a success, filled with gray. To libjpeg, a cut that
  // is followed by an end marker is only worth a warning.
  const bool strict = loader->format == "JPEG" && !jpeg.tolerant;
  VImage image;
  VImage::call(loader->operation,
               options->set("fail_on", strict ? VIPS_FAIL_ON_WARNING : VIPS_FAIL_ON_TRUNCATED)
                   ->set("access", VIPS_ACCESS_SEQUENTIAL)
                   ->set("out", &image));
  OpenedImage opened{image, loader->format};
  if (has_gray_planes) opened.own_pixels = [=] { return read_gray_planes(path, image); };
  if (is_plain_pnm) {
    opened.own_pixels = [=] {
      const std::shared_ptr<VipsBlob> all = all_bytes(source);
      return read_plain_pnm({static_cast<const char*>(all->area.data), all->area.length}, image,
                            path);
    };
  }
  return opened;
}

}  // namespace warplight
