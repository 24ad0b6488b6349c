#include "core/image/colour_space.h"
#include "core/text.h"
#include "engine/colour/conversion.h"
#include "engine/files/image_file.h"
#include "engine/files/metadata/iptc.h"
#include "engine/files/output_formats.h"
#include "engine/files/raw_layout.h"
#include "engine/run/host_memory.h"

namespace warplight {
namespace {

namespace fs = std::filesystem;
using vips::VImage;

/// The highest, up to the encoding's own, at which the file takes no more than `max_kb`.
int quality_that_fits(Encoding encoding, const FileFormat& file, int max_kb) {
  int fits = 0;
  int too_high = encoding.quality.value_or(SaveOptions::usual_quality) + 1;
  std::size_t bytes = 0;
  for (int quality = too_high - 1; quality > fits; quality = (fits + too_high) / 2) {
    OutputFile trial;
    encoding.quality = quality;
    file.write(encoding, trial);
    bytes = trial.take_bytes().size();
    (bytes <= std::size_t{1000} * max_kb ? fits : too_high) = quality;
  }
  if (fits > 0) return fits;
  throw Error(concat("even at quality 1 it takes ", divide_up<std::size_t>(bytes, 1000),
                     " kB, and the limit is ", max_kb,
                     " kB; make it smaller with resize long-edge=, or leave out its metadata"));
}

/// The pixels as the file format can hold them, with a notice for each loss.
VImage fitted(VImage pixels, Format format, const FileFormat& file,
              std::vector<std::string>& notices) {
  const bool widens = file.colours == Colours::rgb && !format.colour;
  if (!format.colour && format.alpha && !widens) pixels = pixels[0].bandjoin(pixels[3]);
  if (widens && !format.alpha) pixels = VImage::bandjoin({pixels, pixels, pixels});
  if (format.depth > file.deepest) {
    notices.push_back(concat(file.extension, " cannot hold ", to_text(format.depth),
                             " samples, so they were written as ",
                             file.write == write_avif ? "10-bit" : to_text(file.deepest)));
    pixels = (pixels * (double{full_scale(file.deepest)} / format.full()))
                 .rint()
                 .cast(band_format(file.deepest));
    format.depth = file.deepest;
  }
  // The savers convert from whatever this says, so it must name what they already have.
  const bool colour = pixels.bands() > 2;
  VipsInterpretation meaning = colour ? VIPS_INTERPRETATION_sRGB : VIPS_INTERPRETATION_B_W;
  if (format.depth == Depth::u16)
    meaning = colour ? VIPS_INTERPRETATION_RGB16 : VIPS_INTERPRETATION_GREY16;
  return pixels.copy(VImage::option()->set("interpretation", meaning));
}

/// An image, ready for its format's writer.
struct Outgoing {
  VImage pixels;
  Shape shape;
  std::shared_ptr<const Metadata> metadata;
  JpegCodec* codec = nullptr;
  Rows rows = {};
};

OutgoingMetadata metadata_for(const Outgoing& image, const FileFormat& file,
                              const SaveOptions& options, std::vector<std::string>& notices) {
  OutgoingMetadata metadata;
  if (image.metadata && !options.strip_metadata)
    metadata = outgoing_metadata(*image.metadata, image.shape, options.keep_private);
  if (file.holds == Holds::all_but_iptc) fill_from_iptc(metadata.exif, metadata.iptc);
  std::vector<std::string_view> lost;
  if (file.holds == Holds::pixels_only && !metadata.exif.empty()) lost.emplace_back("EXIF");
  if (file.holds == Holds::pixels_only && !metadata.xmp.empty()) lost.emplace_back("XMP");
  if (file.holds == Holds::pixels_only && !metadata.iptc.empty()) lost.emplace_back("IPTC");
  if (file.holds == Holds::all_but_iptc && !metadata.iptc.empty())
    notices.push_back(concat(file.extension,
                             " is written without IPTC, so only its artist, copyright, date, title "
                             "and caption were kept, as EXIF"));
  if (file.is_array() && !ColourSpace::of(image.shape.format.space).is_srgb())
    notices.push_back(concat(file.extension,
                             " has no colour profile, so its numbers are in the source's own "
                             "colours; --color-space srgb converts them"));
  if (!lost.empty())
    notices.push_back(concat(file.extension, " is written without ", alternatives(lost),
                             ", so that was left out"));
  if (metadata.lost_xmp) notices.emplace_back("the XMP is damaged, so it was left out");
  if (metadata.was_private && file.holds != Holds::pixels_only)
    notices.emplace_back(private_notice);
  if (!options.label.empty())
    metadata.exif.main[Exif::description] = TiffField::text(options.label);
  return metadata;
}

Encoding encoding_of(const Outgoing& image, const FileFormat& file, const SaveOptions& options,
                     std::vector<std::string>& notices) {
  VImage pixels = fitted(image.pixels, image.shape.format, file, notices);
  const ColourSpace& space = ColourSpace::of(image.shape.format.space);
  OutgoingMetadata metadata = metadata_for(image, file, options, notices);
  // PNG's saver always states a resolution, so where there is none it is given the customary one.
  const auto stated = [](double per_mm) { return per_mm > 0 ? std::min(per_mm, 1e5) : 72 / 25.4; };
  pixels = pixels.copy(VImage::option()
                           ->set("xres", stated(metadata.x_pixels_per_mm))
                           ->set("yres", stated(metadata.y_pixels_per_mm)));
  const bool stays_lossless =
      file.loss == Loss::optional && image.metadata && image.metadata->lossless;
  return {pixels,
          pixels.bands() > 2 ? space.rgb_profile : space.gray_profile,
          std::move(metadata),
          options.quality || stays_lossless ? options.quality : SaveOptions::usual_quality,
          options.label,
          options.stop,
          image.codec,
          image.rows,
          options.planar ? options.planes : 0};
}

/// In the colours and at the depth that the file is to have, and with alpha only if that holds it.
Image storable(const Image& image, const fs::path& path, const SaveOptions& options,
               const RowProgress* progress, std::vector<std::string>& notices) {
  const FileFormat& file = format_of(path);
  const Format format = image.shape().format;
  check_holds(file, image.shape(), path, options);
  const bool is_lossless =
      image.metadata && image.metadata->lossless && !options.quality && !options.max_kb;
  const ColourSpace* space = space_to_store(format, file, options);
  const Depth depth = depth_to_store(format.depth, file, options, !is_lossless);
  const bool flattens = format.alpha && !file.alpha;
  if (progress != nullptr &&
      (file.is_array() || flattens || space != format.space || depth != format.depth))
    progress->wait_for(image.shape().size.height);
  Image stored = converted(image, space, depth, options.stop);
  if (file.write == write_avif && depth == Depth::u16 && (options.depth || is_lossless))
    notices.emplace_back("avif holds 10 bits, so the 16-bit samples were rounded to those");
  if (flattens) {
    notices.push_back(concat(file.extension, " has no alpha, so the image was laid on white"));
    stored = laid_on_white(stored, options.stop);
  }
  check_room_for_codec(file.working_bytes * image.shape().size.area(), "writing " + path.string());
  return stored;
}

void write_image(const std::function<Outgoing()>& image, const fs::path& path,
                 const SaveOptions& options, OutputFile& output,
                 std::vector<std::string>& notices) try {
  const FileFormat& file = format_of(path);
  start_vips();
  take_vips_warnings();
  Encoding encoding = encoding_of(image(), file, options, notices);
  encoding.blue_first = file.write == write_raw && has_blue_first(path, options.blue_first);
  if (options.max_kb) {
    const int quality = quality_that_fits(encoding, file, *options.max_kb);
    constexpr int poor_quality = 40;
    if (std::exchange(encoding.quality, quality) != quality)
      notices.push_back(
          concat("it was written at quality ", quality, " to fit in ", *options.max_kb, " kB",
                 quality < poor_quality ? "; it may look better made smaller with resize long-edge="
                                        : ""));
  }
  file.write(encoding, output);
  for (const std::string& warning : take_vips_warnings())
    notices.push_back(concat("it was written with a warning: ", trimmed(warning)));
} catch (const Error& error) {
  const bool is_the_devices = error.blame() == Blame::backend;
  if (is_the_devices || std::string_view(error.what()).starts_with("cannot write")) throw;
  throw Error(concat("cannot write ", path.string(), ": ", error.what()));
} catch (const vips::VError&) {
  throw CodecError(concat("cannot write ", path.string(), ": ", vips_cause()));
}

Outgoing outgoing(const Image& stored, const RowProgress* progress) {
  const VImage pixels = vips_image_over(stored.rows());
  return {progress != nullptr ? as_rows_come(pixels, *progress) : pixels, stored.shape(),
          stored.metadata, nullptr, stored.rows()};
}

void commit(OutputFile& output, const SaveOptions& options) {
  throw_if_stopped(options.stop);
  if (options.before_replacing) options.before_replacing(output.flushed());
  output.commit();
}

}  // namespace

std::vector<std::string> save_image(const Image& image, const fs::path& path,
                                    const SaveOptions& options, const RowProgress* progress) {
  std::vector<std::string> notices;
  const Image stored = storable(image, path, options, progress, notices);
  OutputFile output(path);
  write_image([&] { return outgoing(stored, progress); }, path, options, output, notices);
  // libvips can report success although one of its threads was refused a row.
  if (progress != nullptr) progress->wait_for(image.shape().size.height);
  commit(output, options);
  return notices;
}

EncodedImage encode_image(const Image& image, const fs::path& path, const SaveOptions& options) {
  std::vector<std::string> notices;
  const Image stored = storable(image, path, options, nullptr, notices);
  OutputFile output;
  write_image([&] { return outgoing(stored, nullptr); }, path, options, output, notices);
  return {output.take_bytes(), notices};
}

EncodedImage encode_image(JpegCodec& codec, const Rows& image,
                          const std::shared_ptr<const Metadata>& metadata, const fs::path& path,
                          const SaveOptions& options) {
  check_holds(format_of(path), image.shape, path, options);
  const Image stand_in({{16, 16}, image.shape.format});
  std::fill_n(stand_in.rows().data, stand_in.rows().bytes(), std::byte{});
  std::vector<std::string> notices;
  OutputFile output;
  write_image(
      [&] {
        return Outgoing{vips_image_over(stand_in.rows()), image.shape, metadata, &codec, image};
      },
      path, options, output, notices);
  return {output.take_bytes(), notices};
}

void save_bytes(std::string_view bytes, const fs::path& path, const SaveOptions& options) {
  OutputFile output(path);
  output.write(bytes);
  commit(output, options);
}

}  // namespace warplight
