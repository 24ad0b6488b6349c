#include "engine/files/metadata/outgoing.h"

#include "core/image/colour_space.h"
#include "engine/files/metadata/iptc.h"
#include "engine/files/metadata/xmp.h"

namespace warplight {

OutgoingMetadata outgoing_metadata(const Metadata& source, const Shape& result, bool keep_private) {
  OutgoingMetadata out{
      Exif::read(source.exif), {}, source.iptc, source.x_pixels_per_mm, source.y_pixels_per_mm};
  out.exif.describe(result.size, ColourSpace::of(result.format.space).is_srgb());
  out.was_private = !keep_private && out.exif.remove_private();
  if (!out.exif.empty()) add_resolution(out.exif.main, out.x_pixels_per_mm, out.y_pixels_per_mm);
  out.was_private |= clean_iptc(out.iptc, keep_private);
  if (source.xmp.empty()) return out;
  const std::optional<CleanXmp> xmp = clean_xmp(source.xmp, keep_private);
  out.lost_xmp = !xmp;
  if (!xmp) return out;
  out.xmp = xmp->packet;
  out.was_private |= xmp->was_private;
  return out;
}

}  // namespace warplight
