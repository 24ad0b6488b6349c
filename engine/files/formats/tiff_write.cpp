#include <tiff.h>

#include "core/image/geometry.h"
#include "engine/files/formats/writing.h"

namespace warplight {

// The pixels are not compressed, so every offset is known before any is written.
void write_tiff(const Encoding& encoding, OutputFile& file) {
  const vips::VImage& pixels = encoding.pixels;
  const OutgoingMetadata& metadata = encoding.metadata;
  const std::uint64_t row_bytes = VIPS_IMAGE_SIZEOF_LINE(pixels.get_image());
  const std::uint64_t height = pixels.height();
  const std::uint64_t bands = pixels.bands();
  const std::uint64_t all_bytes = row_bytes * height;
  const bool big = all_bytes + encoding.profile.size() + metadata.xmp.size() +
                       metadata.iptc.size() + metadata.exif.bytes().size() >
                   4'000'000'000;
  const std::uint64_t start = big ? 16 : 8;
  const std::uint64_t strip_rows = std::clamp<std::uint64_t>((1 << 20) / row_bytes, 1, height);
  std::vector<std::uint64_t> offsets;
  std::vector<std::uint64_t> lengths;
  for (std::uint64_t y = 0; y < height; y += strip_rows) {
    offsets.push_back(start + y * row_bytes);
    lengths.push_back(std::min(strip_rows, height - y) * row_bytes);
  }

  TiffDirectoryWriter writer(start + round_up<std::uint64_t>(all_bytes, 2), big);
  TiffDirectory page = metadata.exif.for_tiff().linked(writer);
  const auto set = [&](int tag, std::uint64_t value, std::uint64_t times = 1) {
    page[tag] = TiffField::of(TiffField::u16, std::vector(times, value));
  };
  page[TIFFTAG_IMAGEWIDTH] =
      TiffField::of(TiffField::u32, {static_cast<std::uint64_t>(pixels.width())});
  page[TIFFTAG_IMAGELENGTH] = TiffField::of(TiffField::u32, {height});
  page[TIFFTAG_ROWSPERSTRIP] = TiffField::of(TiffField::u32, {strip_rows});
  page[TIFFTAG_STRIPOFFSETS] = TiffField::of(big ? TiffField::u64 : TiffField::u32, offsets);
  page[TIFFTAG_STRIPBYTECOUNTS] = TiffField::of(TiffField::u32, lengths);
  set(TIFFTAG_SAMPLESPERPIXEL, bands);
  set(TIFFTAG_BITSPERSAMPLE, 8 * vips_format_sizeof(pixels.format()), bands);
  set(TIFFTAG_SAMPLEFORMAT,
      pixels.format() == VIPS_FORMAT_FLOAT ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT, bands);
  set(TIFFTAG_PHOTOMETRIC, bands > 2 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
  set(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
  set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  if (bands % 2 == 0) set(TIFFTAG_EXTRASAMPLES, EXTRASAMPLE_UNASSALPHA);
  // The standard asks for a resolution, and these say that there is none.
  page[TIFFTAG_XRESOLUTION] = page[TIFFTAG_YRESOLUTION] =
      TiffField::of(TiffField::rational, {1, 1});
  set(TIFFTAG_RESOLUTIONUNIT, RESUNIT_NONE);
  add_resolution(page, metadata.x_pixels_per_mm, metadata.y_pixels_per_mm);
  if (!encoding.profile.empty())
    page[TIFFTAG_ICCPROFILE] = {TiffField::undefined, encoding.profile};
  if (!metadata.xmp.empty()) page[TIFFTAG_XMLPACKET] = {TiffField::byte, metadata.xmp};
  if (!metadata.iptc.empty()) page[TIFFTAG_RICHTIFFIPTC] = {TiffField::undefined, metadata.iptc};

  file.write(writer.header(writer.add(page)));
  for_each_row(pixels, encoding.stop, [&](int /*y*/, std::string_view row) { file.write(row); });
  file.write(std::string(all_bytes % 2, '\0') + writer.bytes());
}

}  // namespace warplight
