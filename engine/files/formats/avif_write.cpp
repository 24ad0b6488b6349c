// AVIF is written by libavif. libheif 1.15, which reads it, aborts on 10 bits in 4:2:0 and in
// 4:4:4.

#include <avif/avif.h>

#include <cstring>

#include "core/error.h"
#include "core/on_exit.h"
#include "core/text.h"
#include "engine/files/formats/writing.h"

namespace warplight {
namespace {

using Picture = std::unique_ptr<avifImage, decltype(&avifImageDestroy)>;

void require(avifResult result) {
  if (result != AVIF_RESULT_OK)
    throw Error(concat("the AVIF encoder failed: ", avifResultToString(result)));
}

Picture picture_of(const Encoding& encoding) {
  const vips::VImage& pixels = encoding.pixels;
  const bool deep = pixels.format() == VIPS_FORMAT_USHORT;
  // From a quality of 90 on, colour keeps its resolution, as in JPEG.
  const avifPixelFormat chroma =
      encoding.quality.value_or(100) >= 90 ? AVIF_PIXEL_FORMAT_YUV444 : AVIF_PIXEL_FORMAT_YUV420;
  Picture picture(avifImageCreate(pixels.width(), pixels.height(), deep ? 10 : 8, chroma),
                  avifImageDestroy);
  const bool is_srgb = encoding.profile.empty();
  picture->colorPrimaries = is_srgb ? AVIF_COLOR_PRIMARIES_BT709 : AVIF_COLOR_PRIMARIES_UNSPECIFIED;
  picture->transferCharacteristics =
      is_srgb ? AVIF_TRANSFER_CHARACTERISTICS_SRGB : AVIF_TRANSFER_CHARACTERISTICS_UNSPECIFIED;
  picture->matrixCoefficients =
      encoding.quality ? AVIF_MATRIX_COEFFICIENTS_BT601 : AVIF_MATRIX_COEFFICIENTS_IDENTITY;
  picture->yuvRange = AVIF_RANGE_FULL;

  avifRGBImage rgb{};
  avifRGBImageSetDefaults(&rgb, picture.get());
  rgb.depth = deep ? 16 : 8;
  rgb.format = pixels.bands() == 4 ? AVIF_RGB_FORMAT_RGBA : AVIF_RGB_FORMAT_RGB;
  rgb.rowBytes = rgb.width * avifRGBImagePixelSize(&rgb);
  std::vector<std::uint8_t> samples(std::size_t{rgb.rowBytes} * rgb.height);
  rgb.pixels = samples.data();
  for_each_row(pixels, encoding.stop, [&](int y, std::string_view row) {
    std::memcpy(&samples[std::size_t{rgb.rowBytes} * y], row.data(), row.size());
  });
  require(avifImageRGBToYUV(picture.get(), &rgb));

  const auto attach = [&](auto set, const std::string& block) {
    if (block.empty()) return;
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(block.data());
    // They say whether they failed only from libavif 1.0 on.
    if constexpr (std::is_void_v<decltype(set(nullptr, bytes, 0))>) {
      set(picture.get(), bytes, block.size());
    } else {
      require(set(picture.get(), bytes, block.size()));
    }
  };
  attach(avifImageSetProfileICC, encoding.profile);
  attach(avifImageSetMetadataExif, encoding.metadata.exif.bytes());
  attach(avifImageSetMetadataXMP, encoding.metadata.xmp);
  return picture;
}

}  // namespace

void write_avif(const Encoding& encoding, OutputFile& file) {
  const std::unique_ptr<avifEncoder, decltype(&avifEncoderDestroy)> encoder(avifEncoderCreate(),
                                                                            avifEncoderDestroy);
  encoder->codecChoice = AVIF_CODEC_CHOICE_AOM;
  encoder->speed = 6;
  encoder->maxThreads = vips_concurrency_get();
  // Alpha stays lossless.
  const int quantizer =
      ((100 - encoding.quality.value_or(100)) * AVIF_QUANTIZER_WORST_QUALITY + 50) / 100;
  encoder->minQuantizer = encoder->maxQuantizer = quantizer;
  avifRWData bytes{};
  const OnExit freeing([&] { avifRWDataFree(&bytes); });
  require(avifEncoderWrite(encoder.get(), picture_of(encoding).get(), &bytes));
  file.write({reinterpret_cast<const char*>(bytes.data), bytes.size});
}

}  // namespace warplight
