#include <webp/decode.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include "core/on_exit.h"
#include "engine/files/formats/reading.h"
#include "engine/files/formats/writing.h"

namespace warplight {
namespace {

WebPData data_of(std::string_view bytes) {
  return {reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
}

void require(bool succeeded) {
  if (!succeeded) throw Error("the WebP encoder failed, most likely for lack of memory");
}

void fill(WebPPicture& picture, const Encoding& encoding) {
  const int bands = encoding.pixels.bands();
  picture.use_argb = 1;
  picture.width = encoding.pixels.width();
  picture.height = encoding.pixels.height();
  require(WebPPictureAlloc(&picture) != 0);
  for_each_row(encoding.pixels, encoding.stop, [&](int y, std::string_view row) {
    const auto* in = reinterpret_cast<const std::uint8_t*>(row.data());
    std::uint32_t* out = picture.argb + std::ptrdiff_t{y} * picture.argb_stride;
    for (int x = 0; x < picture.width; ++x, in += bands)
      out[x] = (bands == 4 ? in[3] : 255U) << 24 | in[0] << 16 | in[1] << 8 | in[2];
  });
}

}  // namespace

OpenedImage open_webp(const InputFile& file) {
  const vips::VImage header = vips_header(file, "webpload_source");
  OpenedImage opened = opened_by_vips(file, header);
  opened.take_exif(blob_of(header, VIPS_META_EXIF_NAME));
  opened.metadata.xmp = blob_of(header, VIPS_META_XMP_NAME);
  take_profile(opened, file.path, blob_of(header, VIPS_META_ICC_NAME));
  opened.pages = vips_image_get_n_pages(header.get_image());
  opened.working_bytes = 12 * static_cast<std::size_t>(opened.shape.size.area());

  constexpr int lossless = 2;
  const WebPData bytes = data_of(file.bytes);
  WebPBitstreamFeatures features{};
  opened.metadata.lossless = WebPGetFeatures(bytes.bytes, bytes.size, &features) == VP8_STATUS_OK &&
                             features.format == lossless;
  return opened;
}

void write_webp(const Encoding& encoding, OutputFile& file) {
  WebPConfig config;
  WebPPicture picture;
  WebPMemoryWriter encoded;
  WebPData whole{};
  require(WebPConfigInit(&config) != 0 && WebPPictureInit(&picture) != 0);
  WebPMemoryWriterInit(&encoded);
  const OnExit freeing([&] {
    WebPPictureFree(&picture);
    WebPMemoryWriterClear(&encoded);
    WebPDataClear(&whole);
  });
  // Exact keeps the colours under clear pixels too.
  config.lossless = config.exact = encoding.quality ? 0 : 1;
  if (encoding.quality) config.quality = static_cast<float>(*encoding.quality);
  fill(picture, encoding);
  std::stop_token stop = encoding.stop;
  picture.writer = WebPMemoryWrite;
  picture.custom_ptr = &encoded;
  picture.user_data = &stop;
  picture.progress_hook = [](int /*percent*/, const WebPPicture* own) {
    return static_cast<std::stop_token*>(own->user_data)->stop_requested() ? 0 : 1;
  };
  const bool done = WebPEncode(&config, &picture) != 0;
  throw_if_stopped(stop);
  if (picture.error_code == VP8_ENC_ERROR_PARTITION0_OVERFLOW)
    throw Error("it has too much detail for WebP; lower the quality or the size");
  require(done);

  const WebPData pixels{encoded.mem, encoded.size};
  const std::unique_ptr<WebPMux, decltype(&WebPMuxDelete)> mux(WebPMuxCreate(&pixels, 0),
                                                               WebPMuxDelete);
  for (const auto& [name, bytes] : {std::pair("ICCP", encoding.profile),
                                    {"EXIF", encoding.metadata.exif.bytes()},
                                    {"XMP ", encoding.metadata.xmp}}) {
    const WebPData data = data_of(bytes);
    require(bytes.empty() || WebPMuxSetChunk(mux.get(), name, &data, 1) == WEBP_MUX_OK);
  }
  require(WebPMuxAssemble(mux.get(), &whole) == WEBP_MUX_OK);
  file.write({reinterpret_cast<const char*>(whole.bytes), whole.size});
}

}  // namespace warplight
