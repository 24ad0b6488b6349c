#pragma once

#include <optional>

#include "engine/files/formats/vips.h"
#include "engine/files/metadata/outgoing.h"
#include "engine/files/output_file.h"

// What each format's writer is given.
namespace warplight {

class JpegCodec;

struct Encoding {
  vips::VImage pixels;  ///< In a depth and with channels that the format holds.
  std::string profile;
  OutgoingMetadata metadata;
  std::optional<int> quality;  ///< Without one, a format that can lose nothing must not.
  std::string label;           ///< For a format that has no EXIF to hold it.
  std::stop_token stop;
  /// With a codec, `image` is in its memory, and `pixels` is only a small stand-in. Without one, it
  /// is the host's rows.
  JpegCodec* codec = nullptr;
  Rows image = {};
  int planes = 0;  ///< That the image stacks, if its channels are to come first.
  bool blue_first = false;
};

void write_jpeg(const Encoding& encoding, OutputFile& file);
void write_png(const Encoding& encoding, OutputFile& file);
void write_tiff(const Encoding& encoding, OutputFile& file);
void write_webp(const Encoding& encoding, OutputFile& file);
void write_avif(const Encoding& encoding, OutputFile& file);
void write_pnm(const Encoding& encoding, OutputFile& file);
void write_npy(const Encoding& encoding, OutputFile& file);
void write_raw(const Encoding& encoding, OutputFile& file);

/// Has one of libvips's savers write the pixels alone, and puts `inserted` after its first `offset`
/// bytes. libvips would rewrite EXIF's text and add to it, so it is given no metadata.
void write_by_vips(const Encoding& encoding, const char* saver, vips::VOption* options,
                   std::size_t offset, std::string_view inserted, OutputFile& file);

}  // namespace warplight
