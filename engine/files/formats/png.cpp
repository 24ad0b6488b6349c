#include <zlib.h>

#include <charconv>

#include "core/text.h"
#include "engine/files/formats/reading.h"
#include "engine/files/formats/writing.h"
#include "engine/files/metadata/binary.h"
#include "engine/files/metadata/iptc.h"

namespace warplight {
namespace {

using namespace std::string_view_literals;
using vips::VImage;

constexpr std::size_t signature_bytes = 8;
/// A chunk's length, type and checksum.
constexpr std::size_t chunk_frame = 12;
constexpr std::string_view xmp_keyword = "XML:com.adobe.xmp";

using Chunks = std::multimap<std::string_view, std::string_view>;

std::uint64_t checksum(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

struct Chunk {
  std::string_view type;
  std::string_view data;
  std::string_view stated_sum;

  [[nodiscard]] bool is_intact() const {
    return checksum({type.data(), type.size() + data.size()}) == read_whole(stated_sum);
  }
};

/// Those that are there to their end.
std::vector<Chunk> whole_chunks_in(std::string_view file) {
  std::vector<Chunk> chunks;
  for (std::string_view rest = part_of(file, signature_bytes); rest.size() >= chunk_frame;) {
    const std::uint64_t length = read_whole(rest.substr(0, 4));
    if (rest.substr(4, 4) == "IEND" || rest.size() < chunk_frame + length) break;
    chunks.push_back({rest.substr(4, 4), rest.substr(8, length), rest.substr(8 + length, 4)});
    rest.remove_prefix(chunk_frame + length);
  }
  return chunks;
}

/// All but the pixels, wherever they lie. libvips reads only those before the pixels.
Chunks chunks_of(std::string_view file) {
  Chunks chunks;
  for (const Chunk& chunk : whole_chunks_in(file)) {
    if (chunk.type != "IDAT" && chunk.is_intact()) chunks.emplace(chunk.type, chunk.data);
  }
  return chunks;
}

/// Many builds of libvips leave the checksums unread, and would give wrong pixels without a word.
void check_pixels_are_intact(const InputFile& file) {
  for (const Chunk& chunk : whole_chunks_in(file.bytes)) {
    if ((chunk.type == "IDAT" || chunk.type == "PLTE") && !chunk.is_intact())
      refuse_damaged(file.path, concat("the checksum of its ", chunk.type, " chunk is wrong"));
  }
}

std::string_view first_of(const Chunks& chunks, std::string_view type) {
  return chunks.contains(type) ? chunks.lower_bound(type)->second : "";
}

/// Nothing if it is damaged, or absurdly long.
std::string inflated(std::string_view packed) {
  constexpr std::size_t longest = std::size_t{64} << 20;
  for (std::size_t room = 8 * packed.size() + 64; room / 4 < longest; room *= 4) {
    std::string bytes(room, '\0');
    uLongf size = room;
    const int status = uncompress(reinterpret_cast<Bytef*>(bytes.data()), &size,
                                  reinterpret_cast<const Bytef*>(packed.data()), packed.size());
    if (status != Z_BUF_ERROR) return bytes.substr(0, status == Z_OK ? size : 0);
  }
  return {};
}

std::string deflated(std::string_view bytes) {
  uLongf size = compressBound(bytes.size());
  std::string packed(size, '\0');
  compress(reinterpret_cast<Bytef*>(packed.data()), &size,
           reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  return packed.substr(0, size);
}

std::string_view after_keyword(std::string_view data) {
  return part_of(data, std::min(data.find('\0'), data.size()) + 1);
}

std::string text_of(const Chunks& chunks, std::string_view keyword) {
  for (const auto& [type, data] : chunks) {
    if (!data.starts_with(concat(keyword, '\0'))) continue;
    const std::string_view rest = after_keyword(data);
    if (type == "tEXt") return std::string(rest);
    if (type == "zTXt") return inflated(part_of(rest, 1));
    // Two flags, a language and a translated keyword come first.
    const std::string_view text = after_keyword(after_keyword(part_of(rest, 2)));
    if (type == "iTXt") return rest.starts_with('\1') ? inflated(text) : std::string(text);
  }
  return {};
}

/// ImageMagick, GIMP and darktable keep a block as text: its name, its length, and lines of hex.
std::string raw_profile(const Chunks& chunks, std::string_view name) {
  const std::string text = text_of(chunks, concat("Raw profile type ", name));
  const std::vector<std::string_view> lines = split(trimmed(text), '\n');
  std::string bytes;
  for (std::size_t i = 2; i < lines.size(); ++i) {
    for (std::string_view rest = lines[i]; rest.size() >= 2; rest.remove_prefix(2)) {
      unsigned byte = 0;
      std::from_chars(rest.begin(), rest.begin() + 2, byte, 16);
      bytes += static_cast<char>(byte);
    }
  }
  return bytes;
}

void take_metadata(OpenedImage& opened, const Chunks& chunks) {
  const auto either = [](const std::string& first, const std::string& second) {
    return first.empty() ? second : first;
  };
  opened.take_exif(either(std::string(first_of(chunks, "eXIf")),
                          either(raw_profile(chunks, "exif"), raw_profile(chunks, "APP1"))));
  Exif exif = Exif::read(opened.metadata.exif);
  for (const auto& [keyword, tag] : {std::pair("Author", Exif::artist),
                                     {"Artist", Exif::artist},
                                     {"Copyright", Exif::copyright},
                                     {"Title", Exif::title},
                                     {"Description", Exif::description},
                                     {"Creation Time", Exif::date},
                                     {"exif:Artist", Exif::artist},
                                     {"exif:Copyright", Exif::copyright},
                                     {"exif:DateTime", Exif::date},
                                     {"exif:Make", Exif::make},
                                     {"exif:Model", Exif::model}}) {
    exif.fill(tag, text_of(chunks, keyword));
  }
  opened.metadata.exif = exif.bytes();
  opened.metadata.xmp = either(text_of(chunks, xmp_keyword), raw_profile(chunks, "xmp"));
  const std::string iptc = raw_profile(chunks, "iptc");
  opened.metadata.iptc = either(iptc_in_resources(iptc), iptc);
}

ColourStatement of_gamma_and_primaries(std::string_view gamma, std::string_view chromaticities) {
  const auto fraction = [](std::string_view data, std::size_t index) {
    return static_cast<double>(read_whole(part_of(data, 4 * index, 4))) / 1e5;
  };
  Primaries primaries = srgb_primaries;
  // The chunk has white first.
  for (std::size_t i = 0; i < 8 && !chromaticities.empty(); ++i)
    primaries.at((i / 2 + 3) % 4).at(i % 2) = fraction(chromaticities, i);
  const double stated = fraction(gamma, 0);
  // Programs write 1/2.2, or 0.45, for want of a way to say sRGB.
  const bool means_srgb = stated == 0 || (std::abs(2.2 * stated - 1) < 0.015 &&
                                          space_of(primaries, srgb_curve) == nullptr);
  return {
      space_of(primaries, means_srgb ? srgb_curve : gamma_curve(static_cast<float>(1 / stated)))};
}

/// The first of these that a file has is the one that counts, by PNG's specification.
void take_colours(OpenedImage& opened, const std::string& path, const Chunks& chunks) {
  if (const std::string_view codes = first_of(chunks, "cICP"); codes.size() == 4) {
    return opened.state_colours(path, "cICP chunk", [&] {
      return ColourStatement::of_code_points(static_cast<std::uint8_t>(codes[0]),
                                             static_cast<std::uint8_t>(codes[1]));
    });
  }
  if (chunks.contains("iCCP")) {
    return opened.state_colours(path, "ICC profile", [&] {
      return ColourStatement::of_profile(
          inflated(part_of(after_keyword(first_of(chunks, "iCCP")), 1)));
    });
  }
  if (chunks.contains("sRGB") || (!chunks.contains("gAMA") && !chunks.contains("cHRM"))) return;
  opened.state_colours(path, "gAMA and cHRM chunks", [&] {
    return of_gamma_and_primaries(first_of(chunks, "gAMA"), first_of(chunks, "cHRM"));
  });
}

/// Video's black is 16 and its white 235, times 256 at 16 bits.
VImage from_narrow_range(const VImage& image) {
  const double unit = image.format() == VIPS_FORMAT_UCHAR ? 1 : 256;
  const double gain = vips_image_get_format_max(image.format()) / (219 * unit);
  std::vector<double> gains(image.bands(), gain);
  std::vector<double> offsets(image.bands(), -16 * unit * gain);
  if (image.bands() % 2 == 0) std::tie(gains.back(), offsets.back()) = std::pair(1, 0);
  return image.linear(gains, offsets).rint().cast(image.format());
}

std::string chunk(std::string_view type, std::string_view data) {
  const std::string body = concat(type, data);
  return concat(whole_bytes(data.size(), 4), body, whole_bytes(checksum(body), 4));
}

}  // namespace

OpenedImage open_png(const InputFile& file) {
  const Chunks chunks = chunks_of(file.bytes);
  const VImage header = vips_header(file, "pngload_source");
  const std::string_view codes = first_of(chunks, "cICP");
  OpenedImage opened =
      opened_by_vips(file, codes.size() == 4 && codes[3] == 0 ? from_narrow_range(header) : header);
  opened.decode = [file, decode = opened.decode](auto&&... arguments) {
    check_pixels_are_intact(file);
    decode(arguments...);
  };
  if (!chunks.contains("pHYs"))
    opened.metadata.x_pixels_per_mm = opened.metadata.y_pixels_per_mm = 0;
  take_metadata(opened, chunks);
  take_colours(opened, file.path, chunks);
  if (chunks.contains("acTL"))
    opened.pages = static_cast<int>(
        std::clamp<std::uint64_t>(read_whole(first_of(chunks, "acTL").substr(0, 4)), 1, 1'000'000));
  if (chunks.contains("gmAP")) opened.notice_gain_map(file.path);
  if (header.get_typeof("interlaced") != 0) opened.working_bytes = Image::bytes_of(opened.shape);
  return opened;
}

void write_png(const Encoding& encoding, OutputFile& file) {
  const OutgoingMetadata& metadata = encoding.metadata;
  std::string chunks;
  if (!encoding.profile.empty())
    chunks += chunk("iCCP", concat("ICC profile\0\0"sv, deflated(encoding.profile)));
  if (!metadata.exif.empty()) chunks += chunk("eXIf", metadata.exif.bytes());
  if (!metadata.xmp.empty())
    chunks += chunk("iTXt", concat(xmp_keyword, "\0\0\0\0\0"sv, metadata.xmp));
  constexpr std::size_t after_header = signature_bytes + chunk_frame + 13;
  // The default level takes more than twice as long, for a file that is a little smaller.
  write_by_vips(encoding, "pngsave_target", VImage::option()->set("compression", 2), after_header,
                chunks, file);
}

}  // namespace warplight
