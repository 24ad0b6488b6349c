#include "support/made_files.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <jpeglib.h>
#include <libheif/heif.h>
#include <tiffio.h>
#include <zlib.h>

#include <list>
#include <memory>

#include "core/error.h"
#include "core/text.h"
#include "engine/files/metadata/binary.h"

namespace warplight {
namespace {

void require(const heif_error& error) {
  if (error.code != heif_error_Ok) throw Error(error.message);
}

void add_plane(heif_image* image, heif_channel channel, int bits, int value, int width = 16) {
  require(heif_image_add_plane(image, channel, width, 16, bits));
  int pitch = 0;
  std::uint8_t* row = heif_image_get_plane(image, channel, &pitch);
  for (int y = 0; y < 16; ++y, row += pitch) {
    if (bits == 8) std::fill_n(row, width, value);
    if (bits > 8) std::fill_n(reinterpret_cast<std::uint16_t*>(row), width, value);
  }
}

}  // namespace

void write_tiff_pages(const std::string& path, const std::vector<MadeTiff>& pages) {
  const std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff(TIFFOpen(path.c_str(), "w"), TIFFClose);
  for (MadeTiff page : pages) {
    page.numbers.insert({{TIFFTAG_IMAGEWIDTH, page.width},
                         {TIFFTAG_IMAGELENGTH, 1},
                         {TIFFTAG_BITSPERSAMPLE, page.bits},
                         {TIFFTAG_SAMPLESPERPIXEL, page.samples},
                         {TIFFTAG_PHOTOMETRIC, page.photometric},
                         {TIFFTAG_SAMPLEFORMAT, page.sample_format},
                         {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG}});
    for (const auto& [tag, value] : page.numbers) TIFFSetField(tiff.get(), tag, value);
    for (const auto& [tag, text] : page.texts) TIFFSetField(tiff.get(), tag, text.c_str());
    if (!page.extras.empty())
      TIFFSetField(tiff.get(), TIFFTAG_EXTRASAMPLES, static_cast<int>(page.extras.size()),
                   page.extras.data());
    TIFFWriteEncodedStrip(tiff.get(), 0, page.row.data(), std::ssize(page.row));
    TIFFWriteDirectory(tiff.get());
  }
}

void write_exr(const std::string& path, const std::map<std::string, float>& channels,
               std::array<int, 4> data, std::array<int, 4> display) {
  const auto box = [](std::array<int, 4> edges) {
    return Imath::Box2i({edges[0], edges[1]}, {edges[2], edges[3]});
  };
  Imf::Header header(box(display), box(data));
  const int height = data[3] - data[1] + 1;
  std::list<std::vector<float>> planes;
  Imf::FrameBuffer buffer;
  for (const auto& [name, value] : channels) {
    header.channels().insert(name, Imf::Channel(Imf::FLOAT));
    buffer.insert(
        name, Imf::Slice::Make(Imf::FLOAT,
                               planes.emplace_back((data[2] - data[0] + 1) * height, value).data(),
                               box(data)));
  }
  Imf::OutputFile file(path.c_str(), header);
  file.setFrameBuffer(buffer);
  file.writePixels(height);
}

void write_avif_file(const std::string& path, const MadeAvif& avif) {
  heif_init(nullptr);
  const bool deep = avif.bits > 8;
  const std::shared_ptr<heif_context> context(heif_context_alloc(), heif_context_free);
  heif_image* image = nullptr;
  require(heif_image_create(16, 16, heif_colorspace_YCbCr, deep ? heif_chroma_422 : heif_chroma_444,
                            &image));
  const std::shared_ptr<heif_image> owned_image(image, heif_image_release);
  // With the identity matrix, the planes are green, blue and red.
  const std::array channels = {heif_channel_Cr, heif_channel_Y, heif_channel_Cb,
                               heif_channel_Alpha};
  for (std::size_t i = 0; i < avif.samples.size(); ++i)
    add_plane(image, deep ? heif_channel_Y : channels.at(i), avif.bits, avif.samples[i]);
  for (const heif_channel chroma : {heif_channel_Cb, heif_channel_Cr}) {
    if (deep) add_plane(image, chroma, avif.bits, 1 << (avif.bits - 1), 8);
  }
  heif_image_set_premultiplied_alpha(image, avif.premultiplied ? 1 : 0);
  const std::shared_ptr<heif_color_profile_nclx> codes(heif_nclx_color_profile_alloc(),
                                                       heif_nclx_color_profile_free);
  heif_nclx_color_profile_set_color_primaries(codes.get(), avif.primaries);
  heif_nclx_color_profile_set_transfer_characteristics(codes.get(), avif.transfer);
  codes->matrix_coefficients =
      deep ? heif_matrix_coefficients_ITU_R_BT_601_6 : heif_matrix_coefficients_RGB_GBR;
  codes->full_range_flag = 1;
  require(heif_image_set_nclx_color_profile(image, codes.get()));
  heif_encoder* encoder = nullptr;
  require(heif_context_get_encoder_for_format(context.get(), heif_compression_AV1, &encoder));
  const std::shared_ptr<heif_encoder> owned_encoder(encoder, heif_encoder_release);
  heif_encoder_set_lossy_quality(encoder, 100);
  heif_encoder_set_lossless(encoder, 1);
  heif_encoder_set_parameter_string(encoder, "chroma", deep ? "422" : "444");
  const std::shared_ptr<heif_encoding_options> options(heif_encoding_options_alloc(),
                                                       heif_encoding_options_free);
  options->output_nclx_profile = codes.get();
  options->macOS_compatibility_workaround_no_nclx_profile = 0;
  require(heif_context_encode_image(context.get(), image, encoder, options.get(), nullptr));
  require(heif_context_write_to_file(context.get(), path.c_str()));
}

std::string png_with(const std::string& png, const std::vector<PngChunk>& chunks) {
  constexpr std::size_t after_header = 33;
  std::string added;
  for (const auto& [type, data] : chunks) {
    const std::string body = type + data;
    added += concat(
        whole_bytes(data.size(), 4), body,
        whole_bytes(crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size()), 4));
  }
  return std::string(png).insert(after_header, added);
}

PngChunk icc_chunk(const std::string& profile) {
  uLongf size = compressBound(profile.size());
  std::string packed(size, '\0');
  compress(reinterpret_cast<Bytef*>(packed.data()), &size,
           reinterpret_cast<const Bytef*>(profile.data()), profile.size());
  return {"iCCP", concat("icc", '\0', '\0', packed.substr(0, size))};
}

std::string jpeg_of(const Image& image, const MadeJpeg& jpeg) {
  jpeg_error_mgr errors{};
  jpeg_compress_struct writer{};
  writer.err = jpeg_std_error(&errors);
  errors.output_message = [](j_common_ptr /*writer*/) {};
  jpeg_create_compress(&writer);
  unsigned char* bytes = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&writer, &bytes, &size);
  const Rows& rows = image.rows();
  writer.image_width = rows.window.width;
  writer.image_height = rows.window.height;
  writer.input_components = rows.channels;
  writer.in_color_space = rows.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
  jpeg_set_defaults(&writer);
  jpeg_set_quality(&writer, jpeg.quality, FALSE);
  writer.comp_info[0].h_samp_factor = jpeg.across;
  writer.comp_info[0].v_samp_factor = jpeg.down;
  if (jpeg.rgb) jpeg_set_colorspace(&writer, JCS_RGB);
  writer.restart_interval = jpeg.restart_interval;
  writer.optimize_coding = jpeg.optimised ? TRUE : FALSE;
  if (jpeg.progressive) jpeg_simple_progression(&writer);
  jpeg_start_compress(&writer, TRUE);
  for (int y = 0; y < rows.window.height; ++y) {
    auto* row = rows.at<JSAMPLE>(0, y);
    jpeg_write_scanlines(&writer, &row, 1);
  }
  jpeg_finish_compress(&writer);
  jpeg_destroy_compress(&writer);
  const std::unique_ptr<unsigned char, decltype(&std::free)> owner(bytes, std::free);
  return {reinterpret_cast<const char*>(bytes), size};
}

std::string exif_with_orientation(int orientation) {
  using namespace std::string_literals;
  return "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"s +
         static_cast<char>(orientation) + "\0\0\0\0\0\0"s;
}

std::string jpeg_with(const std::string& jpeg, int number, const std::string& segment) {
  return std::string(jpeg).insert(
      2, concat(whole_bytes(0xFFE0 + number, 2), whole_bytes(segment.size() + 2, 2), segment));
}

}  // namespace warplight
