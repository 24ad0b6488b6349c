#include <cstring>

#include "engine/files/formats/jpeg_decoding.h"
#include "support/serial_jpeg_codec.h"

/// The GPU's decoder declines a file, or libjpeg reads the same pixels from it without a warning.
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  using namespace warplight;
  const std::optional<jpeg::Scan> scan = jpeg::Scan::of({bytes, size});
  if (!scan || scan->header.frame.size.area() > 100'000) return 0;
  start_vips();
  const InputFile file{
      "it", {bytes, size}, {vips_blob_new(nullptr, bytes, size), [](VipsBlob* done) {
                              vips_area_unref(&done->area);
                            }}};
  OpenedImage opened;
  try {
    opened = open_jpeg(file);
  } catch (const Error&) {
    return 0;
  } catch (const vips::VError&) {
    vips_error_clear();
    return 0;
  }
  if (opened.shape.size != scan->header.frame.size) return 0;
  const std::optional<OwnedRows> ours = SerialJpegCodec().decode({*scan, opened.shape, 1, {}});
  if (!ours) return 0;
  const Image theirs(opened.shape);
  std::vector<std::string> warnings;
  decode_jpeg(file, theirs.rows(), warnings, {}, nullptr);
  if (!warnings.empty() ||
      std::memcmp(ours->rows.data, theirs.rows().data, theirs.rows().bytes()) != 0)
    std::abort();
  return 0;
}
