#include <cmath>

#include "core/jpeg/codec.h"
#include "core/text.h"
#include "engine/files/formats/reading.h"
#include "engine/files/formats/writing.h"
#include "engine/files/metadata/binary.h"
#include "engine/files/metadata/iptc.h"
#include "engine/files/metadata/xmp.h"

namespace warplight {
namespace {

using namespace std::string_view_literals;
using vips::VImage;

/// A kind of application segment: its marker, and the words that it starts with.
struct Segment {
  char marker;
  std::string_view signature;

  [[nodiscard]] constexpr std::size_t room() const { return 65533 - signature.size(); }
  [[nodiscard]] std::string holding(std::string_view data) const {
    return concat('\xFF', marker, whole_bytes(2 + signature.size() + data.size(), 2), signature,
                  data);
  }
};

constexpr Segment jfif{'\xE0', "JFIF\0"sv};
constexpr Segment exif{'\xE1', "Exif\0\0"sv};
constexpr Segment xmp{'\xE1', "http://ns.adobe.com/xap/1.0/\0"sv};
constexpr Segment extended_xmp{'\xE1', "http://ns.adobe.com/xmp/extension/\0"sv};
constexpr Segment icc{'\xE2', "ICC_PROFILE\0"sv};
constexpr Segment more_pictures{'\xE2', "MPF\0"sv};
constexpr Segment photoshop{'\xED', "Photoshop 3.0\0"sv};

/// Each piece of extended XMP starts with its digest, the whole length, and its own offset.
constexpr std::size_t digest_bytes = 32;
constexpr std::size_t extension_head = digest_bytes + 8;

/// What follows the signature, in each segment of that kind before the pixels.
std::vector<std::string_view> segments_of(std::string_view file, const Segment& kind) {
  constexpr char start_of_scan = '\xDA';
  std::vector<std::string_view> found;
  for (std::size_t at = 2;
       (at = file.find_first_not_of('\xFF', file.find('\xFF', at))) < file.size();) {
    if (file[at] == start_of_scan) break;
    const std::size_t length = std::max<std::size_t>(read_whole(part_of(file, at + 1, 2)), 2);
    const std::string_view data = part_of(file, at + 3, length - 2);
    if (file[at] == kind.marker && data.starts_with(kind.signature))
      found.push_back(data.substr(kind.signature.size()));
    at += 1 + length;
  }
  return found;
}

std::string_view first_of(std::string_view file, const Segment& kind) {
  const std::vector<std::string_view> found = segments_of(file, kind);
  return found.empty() ? "" : found.front();
}

std::string xmp_of(std::string_view file) {
  const std::string standard(first_of(file, xmp));
  std::map<std::uint64_t, std::string_view> pieces;
  for (const std::string_view piece : segments_of(file, extended_xmp)) {
    if (contains(standard, piece.substr(0, digest_bytes)))
      pieces[read_whole(part_of(piece, digest_bytes + 4, 4))] = part_of(piece, extension_head);
  }
  std::string extended;
  for (const auto& [offset, piece] : pieces) extended += piece;
  return joined_xmp(standard, extended);
}

/// Apple, Google, Adobe and ISO 21496 all append it as a further picture, which names itself.
bool has_gain_map(std::string_view file, std::string_view packet) {
  if (contains(packet, "hdr-gain-map")) return true;
  return !segments_of(file, more_pictures).empty() &&
         std::ranges::any_of(std::array{"hdr-gain-map", "hdrgainmap", "HDRGainMap", "iso:ts:21496"},
                             [&](const char* name) { return contains(file, name); });
}

/// To libjpeg, a cut that is followed by an end marker is only worth a warning.
VImage header_of(const InputFile& file, int shrink, bool tolerant) {
  return vips_header(file, "jpegload_source", VImage::option()->set("shrink", shrink),
                     tolerant ? VIPS_FAIL_ON_TRUNCATED : VIPS_FAIL_ON_WARNING);
}

std::string xmp_segments(const std::string& packet) {
  const SplitXmp parts = split_xmp(packet, xmp.room());
  std::string segments = parts.standard.empty() ? "" : xmp.holding(parts.standard);
  constexpr std::size_t room = extended_xmp.room() - extension_head;
  for (std::size_t at = 0; at < parts.extended.size(); at += room) {
    segments += extended_xmp.holding(concat(parts.digest, whole_bytes(parts.extended.size(), 4),
                                            whole_bytes(at, 4), part_of(parts.extended, at, room)));
  }
  return segments;
}

std::string segments_for(const Encoding& encoding) {
  const OutgoingMetadata& metadata = encoding.metadata;
  const auto per_inch = [](double per_mm) {
    return whole_bytes(std::llround(std::clamp(per_mm * 25.4, 1., 65535.)), 2);
  };
  std::string segments = jfif.holding(concat("\1\1", metadata.x_pixels_per_mm > 0 ? '\1' : '\0',
                                             per_inch(metadata.x_pixels_per_mm),
                                             per_inch(metadata.y_pixels_per_mm), "\0\0"sv));
  if (!metadata.exif.empty()) segments += exif.holding(metadata.exif.for_jpeg().bytes(exif.room()));
  segments += xmp_segments(metadata.xmp);
  constexpr std::size_t icc_room = icc.room() - 2;
  const std::size_t pieces = divide_up(encoding.profile.size(), icc_room);
  for (std::size_t i = 0; i < pieces; ++i) {
    segments += icc.holding(concat(whole_bytes(i + 1, 1), whole_bytes(pieces, 1),
                                   part_of(encoding.profile, i * icc_room, icc_room)));
  }
  const std::string resources = metadata.iptc.empty() ? "" : iptc_as_resources(metadata.iptc);
  for (std::size_t at = 0; at < resources.size(); at += photoshop.room())
    segments += photoshop.holding(part_of(resources, at, photoshop.room()));
  return segments;
}

}  // namespace

std::string_view exif_in_jpeg(std::string_view bytes) { return first_of(bytes, exif); }

OpenedImage open_jpeg(const InputFile& file) {
  VImage header = header_of(file, 1, file.enough_pixels > 0);
  const int side = std::min(header.width(), header.height());
  int shrink = file.enough_pixels > 0 ? 8 : 1;
  while (shrink > 1 && side < shrink * file.enough_pixels) shrink /= 2;
  if (shrink > 1) header = header_of(file, shrink, true);
  OpenedImage opened = opened_by_vips(file, header);
  const std::string_view block = exif_in_jpeg(file.bytes);
  opened.take_exif(block);
  opened.metadata.xmp = xmp_of(file.bytes);
  opened.metadata.iptc = iptc_in_resources(join(segments_of(file.bytes, photoshop), ""));
  if (header.interpretation() != VIPS_INTERPRETATION_CMYK &&
      !take_profile(opened, file.path, blob_of(header, VIPS_META_ICC_NAME)) &&
      states_adobe_rgb(block)) {
    opened.colours = {space_of(adobe_rgb_primaries, adobe_rgb_curve)};
  }
  if (has_gain_map(file.bytes, opened.metadata.xmp)) opened.notice_gain_map(file.path);
  // A progressive file's coefficients are all held at once, at 16 bits.
  if (header.get_typeof("jpeg-multiscan") != 0 && header.get_int("jpeg-multiscan") != 0)
    opened.working_bytes = 2 * Image::bytes_of(opened.shape);
  if (shrink == 1 && header.interpretation() != VIPS_INTERPRETATION_CMYK) {
    opened.jpeg = file;
    return opened;
  }
  opened.decode = [file, shrink, strictly = opened.decode](const Rows& rows,
                                                           std::vector<std::string>& notices,
                                                           const std::stop_token& stop) {
    try {
      strictly(rows, notices, stop);
    } catch (const vips::VError&) {
      // Some cameras write files that libjpeg warns about and reads well.
      constexpr std::string_view cut_short = "premature end";
      const std::string cause = vips_cause(cut_short);
      if (cause == unknown_cause || contains(lower_case(cause), cut_short))
        refuse_damaged(file.path, cause);
      opened_by_vips(file, header_of(file, shrink, true)).decode(rows, notices, stop);
      take_vips_warnings();
      vips_error_clear();
      notices.push_back(concat(file.path, " may be damaged: ", cause));
    }
  };
  return opened;
}

void write_jpeg(const Encoding& encoding, OutputFile& file) {
  constexpr std::size_t start_marker = 2;
  OutputFile sample;
  write_by_vips(encoding, "jpegsave_target", VImage::option()->set("Q", encoding.quality.value()),
                start_marker, segments_for(encoding), encoding.codec != nullptr ? sample : file);
  if (encoding.codec == nullptr) return;
  // The stand-in's file has the tables and the sampling that libvips takes for this quality.
  const std::string bytes = sample.take_bytes();
  const std::optional<jpeg::Header> header = jpeg::Header::of(bytes);
  if (!header) throw Error("libvips writes an unknown kind of JPEG; use --backend cpu");
  file.take(jpeg::file_of(*header, encoding.image.shape.size,
                          encoding.codec->encode(encoding.image, *header).bytes));
}

}  // namespace warplight
