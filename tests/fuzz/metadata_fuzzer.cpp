#include "engine/files/metadata/camera.h"
#include "engine/files/metadata/iptc.h"
#include "engine/files/metadata/outgoing.h"
#include "engine/files/metadata/xmp.h"

/// Any bytes can be passed on as EXIF, XMP and IPTC, and what is passed on holds nothing private.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace warplight;
  const std::string bytes(data, size);
  const Shape shape{{64, 48}, {Depth::u8, true, false}};
  Metadata metadata;
  metadata.exif = metadata.xmp = metadata.iptc = bytes;
  OutgoingMetadata out = outgoing_metadata(metadata, shape, false);
  fill_from_iptc(out.exif, iptc_in_resources(bytes));
  shooting_of(bytes);
  const SplitXmp parts = split_xmp(out.xmp, 1000);

  metadata.exif = out.exif.for_jpeg().bytes(1000);
  metadata.xmp = joined_xmp(parts.standard, parts.extended);
  metadata.iptc = out.iptc;
  if (outgoing_metadata(metadata, shape, false).was_private) std::abort();
  return 0;
}
