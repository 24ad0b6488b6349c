#include <cmath>
#include <numeric>

#include "core/text.h"
#include "engine/files/formats/tiff_samples.h"
#include "engine/files/metadata/binary.h"
#include "engine/files/metadata/exif.h"
#include "engine/files/metadata/iptc.h"

// What a TIFF's samples mean.
namespace warplight {
namespace {

using vips::VImage;

struct Page {
  std::uint64_t offset = 0;
  int index = 0;  ///< In the file's main list.
  int count = 1;  ///< Of the pages that are no preview or mask.
};

/// The first that is not marked as a smaller copy of another.
Page main_page(const InputFile& file, const TiffStructure& structure) {
  const std::vector<std::uint64_t> offsets = structure.pages();
  if (offsets.empty())
    throw Error(
        concat("cannot read ", file.path, ": it starts as a TIFF, but is cut short or damaged"));
  const auto is_whole = [&](std::uint64_t offset) {
    const TiffDirectory fields = structure.directory(offset);
    return !fields.empty() &&
           (static_cast<std::int64_t>(std::fmod(number_in(fields, TIFFTAG_SUBFILETYPE), 8)) &
            (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0;
  };
  const auto first = std::ranges::find_if(offsets, is_whole);
  if (first != offsets.end())
    return {*first, static_cast<int>(first - offsets.begin()),
            static_cast<int>(std::count_if(first, offsets.end(), is_whole))};
  const auto child = static_cast<std::uint64_t>(
      std::min(number_in(structure.directory(offsets[0]), TIFFTAG_SUBIFD), 1e18));
  return {is_whole(child) ? child : offsets[0]};
}

struct Channels {
  std::vector<int> picks;  ///< The colours, and then any alpha.
  bool alpha = false;
  bool associated = false;
  int left_out = 0;
};

Channels channels_of(const TiffDirectory& fields, int samples, int colours) {
  Channels channels{std::vector<int>(colours)};
  std::iota(channels.picks.begin(), channels.picks.end(), 0);
  // OpenCV, among others, writes alpha without the tag that says what it is.
  const TiffField extras =
      fields.contains(TIFFTAG_EXTRASAMPLES)
          ? fields.at(TIFFTAG_EXTRASAMPLES)
          : TiffField::of(TiffField::u16, {samples == colours + 1 ? EXTRASAMPLE_UNASSALPHA : 0U});
  // The tag describes a pixel's last samples.
  const int first =
      std::max(samples - static_cast<int>(std::min<std::size_t>(extras.count(), samples)), colours);
  for (int sample = first; sample < samples && !channels.alpha; ++sample) {
    const double meaning = extras.number(sample - first);
    channels.associated = meaning == EXTRASAMPLE_ASSOCALPHA;
    channels.alpha = channels.associated || meaning == EXTRASAMPLE_UNASSALPHA;
    if (channels.alpha) channels.picks.push_back(sample);
  }
  channels.left_out = samples - static_cast<int>(channels.picks.size());
  return channels;
}

/// The XYZ that libtiff makes of LogLuv, as light in sRGB's primaries.
Pixel light_of_xyz(Pixel xyz) {
  const auto mixed = [&](float x, float y, float z) { return x * xyz.r + y * xyz.g + z * xyz.b; };
  return {mixed(3.24097F, -1.53738F, -0.49861F), mixed(-0.96924F, 1.87597F, 0.04156F),
          mixed(0.05563F, -0.20398F, 1.05697F), xyz.a};
}

OpenedImage open_gray_or_rgb(const std::shared_ptr<TiffSamples>& tiff, const Channels& channels,
                             int meaning) {
  const bool colour = channels.picks.size() > 2;
  OpenedImage opened{{tiff->size(), {tiff->depth(), colour, channels.alpha}}};
  std::vector<int> picks = channels.picks;
  if (!colour && channels.alpha) picks.insert(picks.begin(), 2, 0);
  opened.decode = [=](const Rows& rows, std::vector<std::string>& /*notices*/,
                      const std::stop_token& stop) {
    tiff->read(rows, picks, stop);
    if (channels.associated) undo_associated_alpha(rows);
    if (meaning != PHOTOMETRIC_MINISWHITE && meaning != PHOTOMETRIC_LOGLUV) return;
    for_each_pixel(rows.window, [&](int x, int y) {
      const Pixel pixel = load_pixel(rows, x, y);
      store_pixel(
          rows, x, y,
          colour ? light_of_xyz(pixel) : pixel.with_gray(rows.shape.format.full() - pixel.r));
    });
  };
  return opened;
}

/// Samples as libvips's colour conversions take them.
VImage as_cmyk_or_lab(VImage samples, Depth depth, int meaning, const std::string& profile) {
  const double full = full_scale(depth);
  if (meaning == PHOTOMETRIC_SEPARATED) {
    if (depth == Depth::f32) samples = (samples * 65535).rint().cast(VIPS_FORMAT_USHORT);
    samples = samples.copy(VImage::option()->set("interpretation", VIPS_INTERPRETATION_CMYK));
    if (part_of(profile, 16, 4) == "CMYK")
      vips_image_set_blob_copy(samples.get_image(), VIPS_META_ICC_NAME, profile.data(),
                               profile.size());
    return samples;
  }
  std::vector<VImage> bands = samples.bandsplit();
  if (depth != Depth::f32) {
    // CIELab's a and b are signed, and ICCLab's are offset by half of their range.
    const double half = (full + 1) / 2;
    bands[0] = bands[0] * (100 / full);
    for (const int i : {1, 2})
      bands[i] =
          ((meaning == PHOTOMETRIC_CIELAB ? bands[i] ^ half : bands[i]) - half) * (128 / half);
    if (bands.size() > 3) bands[3] = bands[3] / full;
  }
  return VImage::bandjoin(bands)
      .cast(VIPS_FORMAT_FLOAT)
      .copy(VImage::option()->set("interpretation", VIPS_INTERPRETATION_LAB));
}

OpenedImage open_cmyk_or_lab(const InputFile& file, const std::shared_ptr<TiffSamples>& tiff,
                             const Channels& channels, int meaning, const std::string& profile) {
  const Depth depth = tiff->depth();
  Rows stored{.window = Rect::of(tiff->size()),
              .shape = {tiff->size(), {depth}},
              .channels = static_cast<int>(channels.picks.size())};
  stored.pitch = static_cast<std::ptrdiff_t>(stored.row_bytes());
  OpenedImage opened{
      {tiff->size(), {depth == Depth::u8 ? Depth::u8 : Depth::u16, true, channels.alpha}}};
  opened.notice(file.path, concat("was converted to sRGB from ",
                                  meaning == PHOTOMETRIC_SEPARATED ? "CMYK" : "Lab"));
  opened.working_bytes = stored.bytes();
  opened.decode = [=](const Rows& rows, std::vector<std::string>& /*notices*/,
                      const std::stop_token& stop) mutable {
    const Buffer memory = allocate_host_memory(stored.bytes());
    stored.data = memory.get();
    tiff->read(stored, channels.picks, stop);
    VImage samples = as_cmyk_or_lab(vips_image_over(stored), depth, meaning, profile);
    if (channels.associated && meaning == PHOTOMETRIC_SEPARATED) undo_associated_alpha(stored);
    if (channels.associated && meaning != PHOTOMETRIC_SEPARATED)
      samples = samples.unpremultiply(VImage::option()->set("max_alpha", 1.));
    copy_pixels(in_srgb(samples, rows.shape.format.depth), rows, stop);
  };
  return opened;
}

/// Palettes, and the YCbCr that libtiff's JPEG codec does not turn into RGB.
OpenedImage open_by_vips(const InputFile& file, const Page& page, const Channels& channels) {
  VImage image = vips_header(file, "tiffload_source", VImage::option()->set("page", page.index));
  if (channels.left_out > 0)
    image = image.extract_band(0, VImage::option()->set("n", image.bands() - channels.left_out));
  return opened_by_vips(file, image);
}

/// The curve that best fits a table of the light for each sample.
TransferCurve curve_of(const TiffField& table, std::size_t entries) {
  const auto light = [&](double sample) {
    return table.number(std::lround(sample * static_cast<double>(entries - 1))) / 65535;
  };
  const double middle =
      std::round(0.5 * static_cast<double>(entries - 1)) / static_cast<double>(entries - 1);
  if (entries < 4 || light(middle) <= 0 || light(middle) >= 1) return srgb_curve;
  const std::array curves = {
      srgb_curve, bt709_curve,
      gamma_curve(static_cast<float>(std::log(light(middle)) / std::log(middle)))};
  return std::ranges::min(curves, {}, [&](const TransferCurve& curve) {
    double error = 0;
    for (const float sample : {1.F / 15, 1.F / 5, 2.F / 5, 4.F / 5})
      error += std::abs(curve(sample) - light(sample));
    return error;
  });
}

/// Of a page that has no profile.
ColourStatement colours_of(TiffDirectory& fields, std::string_view file) {
  if (states_adobe_rgb(file)) return {space_of(adobe_rgb_primaries, adobe_rgb_curve)};
  Primaries primaries = srgb_primaries;
  for (std::size_t i = 0; i < 6 && fields.contains(TIFFTAG_PRIMARYCHROMATICITIES); ++i)
    primaries.at(i / 2).at(i % 2) = fields[TIFFTAG_PRIMARYCHROMATICITIES].number(i);
  if (fields.contains(TIFFTAG_WHITEPOINT) && fields.contains(TIFFTAG_PRIMARYCHROMATICITIES))
    primaries[3] = {fields[TIFFTAG_WHITEPOINT].number(0), fields[TIFFTAG_WHITEPOINT].number(1)};
  const TiffField& table = fields[TIFFTAG_TRANSFERFUNCTION];
  // It has a table for each colour, or one for all.
  const std::size_t entries = table.count() % 3 == 0 ? table.count() / 3 : table.count();
  if (entries == 0 && primaries == srgb_primaries) return {};
  return {space_of(primaries, entries == 0 ? srgb_curve : curve_of(table, entries))};
}

OpenedImage open_page(const InputFile& file, const Page& page, TiffDirectory& fields) {
  const auto tiff = std::make_shared<TiffSamples>(file, page.offset);
  const int samples = tiff->field(TIFFTAG_SAMPLESPERPIXEL);
  auto meaning =
      static_cast<int>(std::min(number_in(fields, TIFFTAG_PHOTOMETRIC,
                                          samples < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB),
                                65535.));
  const bool is_light = meaning == PHOTOMETRIC_LOGL || meaning == PHOTOMETRIC_LOGLUV;
  if (is_light) TIFFSetField(tiff->get(), TIFFTAG_SGILOGDATAFMT, SGILOGDATAFMT_FLOAT);
  if (meaning == PHOTOMETRIC_YCBCR && tiff->field(TIFFTAG_COMPRESSION) == COMPRESSION_JPEG &&
      tiff->field(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG) {
    TIFFSetField(tiff->get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    meaning = PHOTOMETRIC_RGB;
  }
  const auto is_any = [&](std::initializer_list<int> meanings) {
    return std::ranges::count(meanings, meaning) > 0;
  };
  const bool is_gray = is_any({PHOTOMETRIC_MINISWHITE, PHOTOMETRIC_MINISBLACK, PHOTOMETRIC_LOGL});
  const int colours = is_gray || meaning == PHOTOMETRIC_PALETTE ? 1
                      : meaning == PHOTOMETRIC_SEPARATED        ? 4
                                                                : 3;
  if (samples < colours)
    refuse_damaged(file.path,
                   concat("it has ", counted(samples, "channel"), " for ", colours, " colours"));
  const Channels channels = channels_of(fields, samples, colours);
  const std::string& profile = fields[TIFFTAG_ICCPROFILE].bytes;
  const bool is_foreign = is_any({PHOTOMETRIC_SEPARATED, PHOTOMETRIC_CIELAB, PHOTOMETRIC_ICCLAB});
  const bool is_direct = (is_gray || is_any({PHOTOMETRIC_RGB, PHOTOMETRIC_LOGLUV})) &&
                         TIFFIsCODECConfigured(tiff->field(TIFFTAG_COMPRESSION)) != 0;
  OpenedImage opened = is_foreign  ? open_cmyk_or_lab(file, tiff, channels, meaning, profile)
                       : is_direct ? open_gray_or_rgb(tiff, channels, meaning)
                                   : open_by_vips(file, page, channels);
  if (channels.left_out > 0)
    opened.notice(file.path, concat("has ", counted(channels.left_out, "extra channel"),
                                    " besides its colours and any alpha, which ",
                                    channels.left_out == 1 ? "was" : "were", " left out"));
  if (tiff->loses_precision())
    opened.notice(file.path, "has finer samples than the 32-bit floats that they were read as");
  opened.decode = [tiff, path = file.path, decode = opened.decode](
                      const Rows& rows, std::vector<std::string>& notices,
                      const std::stop_token& stop) {
    decode(rows, notices, stop);
    tiff->verify(stop);
    if (!tiff->warning().empty())
      notices.push_back(concat(path, " may be damaged: ", tiff->warning()));
  };
  if (is_light) {
    opened.colours = ColourStatement::of_light(srgb_primaries);
  } else if (!is_foreign && !take_profile(opened, file.path, profile)) {
    opened.state_colours(file.path, "chromaticities",
                         [&] { return colours_of(fields, file.bytes); });
  }
  return opened;
}

}  // namespace

OpenedImage open_tiff(const InputFile& file) {
  const TiffStructure structure(file.bytes);
  const Page page = main_page(file, structure);
  TiffDirectory fields = structure.directory(page.offset);
  OpenedImage opened = open_page(file, page, fields);
  opened.pages = page.count;
  opened.take_exif(file.bytes);
  opened.orientation = Exif{fields, {}, {}}.turn();
  opened.metadata.x_pixels_per_mm = pixels_per_mm(fields, Exif::x_resolution);
  opened.metadata.y_pixels_per_mm = pixels_per_mm(fields, Exif::y_resolution);
  opened.metadata.xmp = fields[TIFFTAG_XMLPACKET].bytes;
  // Photoshop calls IPTC's bytes 32-bit numbers, which a big-endian file has had turned round.
  TiffField& iptc = fields[TIFFTAG_RICHTIFFIPTC];
  for (auto word = iptc.bytes.begin();
       structure.is_big_endian() && iptc.type == TiffField::u32 && word != iptc.bytes.end();
       word += 4)
    std::reverse(word, word + 4);
  opened.metadata.iptc =
      iptc.bytes.empty() ? iptc_in_resources(fields[TIFFTAG_PHOTOSHOP].bytes) : iptc.bytes;
  return opened;
}

}  // namespace warplight
