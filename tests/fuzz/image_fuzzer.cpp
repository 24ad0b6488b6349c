#include "engine/files/formats/reading.h"
#include "engine/raw/recognition.h"

/// Any bytes are refused, or are a picture. Only Warplight's own parsers decode: all of .npy and
/// PNM, the chunks of PNG, the segments of JPEG, and what tells a camera RAW from a TIFF.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) try {
  using namespace warplight;
  // A shorter file is never shown to a reader.
  if (size < 4) return 0;
  start_vips();
  const std::string_view bytes(data, size);
  const InputFile file{"it", bytes, {vips_blob_new(nullptr, data, size), [](VipsBlob* done) {
                                       vips_area_unref(&done->area);
                                     }}};
  if (is_camera_raw("it.tif", bytes)) {
    is_cut_short_dng(bytes);
    crop_of_dng(bytes);
  } else if (bytes.starts_with("\xFF\xD8")) {
    open_jpeg(file);
  } else if (bytes.starts_with("\x89PNG")) {
    open_png(file);
  } else {
    const bool is_pnm = bytes[0] == 'P' && bytes[1] >= '1' && bytes[1] <= '6';
    OpenedImage opened = is_pnm ? open_pnm(file) : open_npy(file);
    if (Image::bytes_of(opened.shape) < 1'000'000)
      opened.decode(Image(opened.shape).rows(), opened.metadata.notices, {});
  }
  return 0;
} catch (const warplight::Error&) {
  return 0;
} catch (const vips::VError&) {
  vips_error_clear();
  return 0;
}
