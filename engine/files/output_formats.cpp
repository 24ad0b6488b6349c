#include "engine/files/output_formats.h"

#include <array>

#include "core/image/colour_space.h"
#include "core/plan/instruction.h"
#include "core/plan/plan.h"
#include "core/text.h"
#include "engine/colour/conversion.h"
#include "engine/colour/profiles.h"
#include "engine/files/file_bytes.h"
#include "engine/files/raw_layout.h"

namespace warplight {
namespace {

namespace fs = std::filesystem;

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

}  // namespace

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

Depth depth_to_store(Depth result, const FileFormat& file, const SaveOptions& options,
                     bool may_deepen) {
  return options.depth.value_or(
      file.write == write_avif && may_deepen ? std::max(result, Depth::u16) : result);
}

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

bool suits_codec(const Shape& shape, const fs::path& path, const SaveOptions& options) {
  const FileFormat& file = format_of(path);
  const Format format = shape.format;
  return file.write == write_jpeg && !format.alpha &&
         space_to_store(format, file, options) == format.space &&
         depth_to_store(format.depth, file, options, false) == format.depth;
}

}  // namespace warplight
