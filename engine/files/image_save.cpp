#include <array>

#include "core/image/colour_space.h"
#include "core/plan/instruction.h"
#include "core/plan/plan.h"
#include "core/text.h"
#include "engine/colour/conversion.h"
#include "engine/colour/profiles.h"
#include "engine/files/file_bytes.h"
#include "engine/files/formats/writing.h"
#include "engine/files/image_file.h"
#include "engine/files/metadata/iptc.h"
#include "engine/files/raw_layout.h"
#include "engine/run/host_memory.h"

namespace warplight {
namespace {

namespace fs = std::filesystem;
using vips::VImage;

enum class Colours { any, gray, rgb };
enum class Loss { never, optional, always };
enum class Holds { pixels_only, all_but_iptc, all };

struct FileFormat {
  std::string_view extension;
  void (*write)(const Encoding&, OutputFile&);
  Depth deepest = Depth::u8;
  Colours colours = Colours::any;
  bool alpha = true;
  Loss loss = Loss::never;
  Holds holds = Holds::all_but_iptc;
  int longest_side = std::numeric_limits<int>::max();
  /// What its encoder takes for each pixel, where it needs them all at once.
  std::size_t working_bytes = 0;

  /// It holds the result's numbers for a program, and no picture to show.
  [[nodiscard]] constexpr bool is_array() const { return write == write_npy || write == write_raw; }
  [[nodiscard]] constexpr FileFormat named(std::string_view other,
                                           Colours only = Colours::any) const {
    FileFormat copy = *this;
    copy.extension = other;
    copy.colours = only;
    return copy;
  }
};

constexpr FileFormat jpeg{.extension = "jpg",
                          .write = write_jpeg,
                          .alpha = false,
                          .loss = Loss::always,
                          .holds = Holds::all,
                          .longest_side = longest_jpeg_side};
constexpr FileFormat tiff{
    .extension = "tif", .write = write_tiff, .deepest = Depth::f32, .holds = Holds::all};
constexpr FileFormat pnm{.extension = "pnm",
                         .write = write_pnm,
                         .deepest = Depth::u16,
                         .alpha = false,
                         .holds = Holds::pixels_only};

constexpr FileFormat raw{
    .extension = "raw", .write = write_raw, .deepest = Depth::f32, .holds = Holds::pixels_only};

constexpr std::array<FileFormat, 13> file_formats = {{
    {.extension = "png", .write = write_png, .deepest = Depth::u16},
    jpeg,
    jpeg.named("jpeg"),
    tiff,
    tiff.named("tiff"),
    {.extension = "webp",
     .write = write_webp,
     .colours = Colours::rgb,
     .loss = Loss::optional,
     .longest_side = 16383,
     .working_bytes = 8},
    {.extension = "avif",
     .write = write_avif,
     .deepest = Depth::u16,
     .colours = Colours::rgb,
     .loss = Loss::optional,
     .longest_side = 32767,
     .working_bytes = 100},
    pnm,
    pnm.named("ppm", Colours::rgb),
    pnm.named("pgm", Colours::gray),
    {.extension = "npy", .write = write_npy, .deepest = Depth::f32, .holds = Holds::pixels_only},
    raw,
    raw.named("bin"),
}};

const FileFormat& format_of(const fs::path& path) {
  const std::string extension = lower_case(path.extension().string());
  for (const FileFormat& format : file_formats) {
    if (extension == concat('.', format.extension)) return format;
  }
  throw Error(concat("cannot write ", path.string(), ": the name must end in ",
                     alternatives(writable_extensions())));
}

void check_holds(const FileFormat& file, const Shape& shape, const fs::path& path,
                 const SaveOptions& options) {
  if (options.max_kb && file.loss == Loss::never) {
    throw Error(concat("cannot write ", path.string(), ": ", file.extension,
                       " has no quality to lower to ", *options.max_kb,
                       " kB; write jpg, webp or avif"));
  }
  if (options.colours > OutputColours::srgb &&
      (options.strip_metadata || file.holds == Holds::pixels_only)) {
    throw Error(concat("cannot write ", path.string(), " in ",
                       output_colour_names.at(static_cast<std::size_t>(options.colours)),
                       ": it would have no profile to say so; choose srgb, or keep the metadata in "
                       "a format that holds it"));
  }
  if (options.planar && !file.is_array()) {
    throw Error(concat("cannot write ", path.string(), ": ", file.extension,
                       " has no planes; write npy or raw, or leave out --layout chw"));
  }
  if (file.colours == Colours::gray && shape.format.colour) {
    throw Error(concat("cannot write ", path.string(),
                       ": pgm holds only gray; end the chain with gray, or write ppm"));
  }
  if (std::max(shape.size.width, shape.size.height) > file.longest_side) {
    throw Error(concat("cannot write ", path.string(), ": the result is ", to_text(shape.size),
                       ", and ", file.extension, " holds ", file.longest_side,
                       " pixels a side; write png or tif"));
  }
}

void check_name_is_true(const Shape& shape, const fs::path& path, bool planar) {
  const std::optional<RawLayout> named = layout_named_in(path);
  if (!named ||
      (!planar && named->pitch == named->row_bytes() && to_text(named->shape()) == to_text(shape)))
    return;
  throw Error(concat("cannot write ", path.string(),
                     ": its name states another layout than the result's, which is ",
                     to_text(shape), planar ? " in planes" : " with no gaps",
                     "; give another name, or write npy"));
}

/// Integer samples end at 1, and would show every label and distance as the same white.
void check_keeps_numbers(const Plan& plan, Depth stored, const fs::path& path) {
  const auto* blobs = filter_as<Components>(plan.passes.back());
  const bool are_labels = blobs != nullptr && blobs->paints_labels;
  if (stored == Depth::f32 ||
      (!are_labels && filter_as<DistanceTransform>(plan.passes.back()) == nullptr))
    return;
  throw Error(concat("cannot write ", path.string(), ": ", are_labels ? "labels" : "distances",
                     " are floats above 1, which it would clip; write float as npy or tif, or end "
                     "the chain with normalize to see them"));
}

const ColourSpace* space_to_store(Format result, const FileFormat& file,
                                  const SaveOptions& options) {
  if (options.strip_metadata || (file.holds == Holds::pixels_only && !file.is_array()))
    return nullptr;
  if (options.colours == OutputColours::srgb) return nullptr;
  if (options.colours == OutputColours::p3) return space_of(display_p3_primaries, srgb_curve);
  if (options.colours == OutputColours::adobe_rgb)
    return space_of(adobe_rgb_primaries, adobe_rgb_curve);
  if (file.is_array()) return result.space;
  // Eight bits of nearly linear light would leave the shadows a few coarse steps.
  const ColourSpace& space = ColourSpace::of(result.space);
  const bool loses_shadows =
      result.depth != Depth::u8 &&
      std::min(options.depth.value_or(result.depth), file.deepest) == Depth::u8 &&
      space.curve(0.1F) > 0.03F;
  return loses_shadows ? space.with_srgb_curve : result.space;
}

/// A lossy AVIF has 10 bits even from 8, because its luma and chroma then round less.
Depth depth_to_store(Depth result, const FileFormat& file, const SaveOptions& options,
                     bool may_deepen) {
  return options.depth.value_or(
      file.write == write_avif && may_deepen ? std::max(result, Depth::u16) : result);
}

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

std::vector<std::string_view> writable_extensions() {
  std::vector<std::string_view> extensions(file_formats.size());
  std::ranges::transform(file_formats, extensions.begin(), &FileFormat::extension);
  return extensions;
}

bool is_lossy(std::string_view extension) {
  return format_of(concat("any.", extension)).loss != Loss::never;
}

void check_output_path(const fs::path& path) {
  format_of(path);
  check_folder_of(path);
}

Plan plan_for_file(const Plan& plan, const fs::path& path, const SaveOptions& options,
                   Fusion fusion) {
  const Format result = plan.output().format;
  check_holds(format_of(path), plan.output(), path, options);
  const bool has_floats = plan.passes.back().stages.back().rounds;
  Depth depth = depth_to_store(result.depth, format_of(path), options, has_floats);
  // A camera RAW's depth is nobody's choice, so a format that holds less is worth no notice.
  if (plan.input().format.is_raw() && !options.depth)
    depth = std::min(depth, format_of(path).deepest);
  const Plan stored =
      converted(plan, space_to_store(result, format_of(path), options), depth, fusion);
  check_keeps_numbers(plan, std::min(stored.output().format.depth, format_of(path).deepest), path);
  if (format_of(path).write == write_raw) check_name_is_true(stored.output(), path, options.planar);
  return options.planar ? in_planes(stored, fusion) : stored;
}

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

bool suits_codec(const Shape& shape, const fs::path& path, const SaveOptions& options) {
  const FileFormat& file = format_of(path);
  const Format format = shape.format;
  return file.write == write_jpeg && !format.alpha &&
         space_to_store(format, file, options) == format.space &&
         depth_to_store(format.depth, file, options, false) == format.depth;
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
