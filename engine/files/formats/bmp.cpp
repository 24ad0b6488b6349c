#include "engine/files/formats/reading.h"

namespace warplight {

OpenedImage open_bmp(const InputFile& file) {
  // ImageMagick is given no name at all, so that nothing in the path is taken for an option.
  const vips::VImage header = vips_header(file, "magickload_buffer");
  OpenedImage opened = opened_by_vips(file, header);
  take_profile(opened, file.path, blob_of(header, VIPS_META_ICC_NAME));
  return opened;
}

}  // namespace warplight
