// Files that mean another picture than their plain samples.

#include <tiffio.h>

#include "core/text.h"
#include "engine/colour/conversion.h"
#include "engine/files/image_file.h"
#include "engine/files/metadata/binary.h"
#include "support/errors.h"
#include "support/icc_profile.h"
#include "support/images.h"
#include "support/made_files.h"
#include "support/scratch_folder.h"

namespace warplight {
namespace {

using namespace std::string_literals;

class Reading : public testing::Test {
 protected:
  Image tiff(const std::vector<MadeTiff>& pages) {
    write_tiff_pages(path_, pages);
    return load_image(path_);
  }
  Image exr(const std::map<std::string, float>& channels) {
    write_exr(path_, channels);
    return load_image(path_);
  }
  Image avif(const MadeAvif& made) {
    write_avif_file(path_, made);
    return load_image(path_);
  }
  Image png(const std::vector<float>& rgb, const std::vector<PngChunk>& chunks) {
    save_image(image_of({{1, 1}, rgb8}, rgb), folder_ / "plain.png");
    folder_.write("file", png_with(folder_.read("plain.png"), chunks));
    return load_image(path_);
  }

  /// Its first pixel as 8-bit sRGB.
  static Pixel look(const Image& image) {
    return load_pixel(converted(image, nullptr, Depth::u8).rows(), 0, 0);
  }
  static Pixel gray(float level) { return {level, level, level, 255}; }
  static std::string notices(const Image& image) { return join(reading_notices(image), "; "); }

  ScratchFolder folder_;
  const std::string path_ = folder_ / "file";
};

TEST_F(Reading, AssociatedAlphaIsUndoneInEveryFormatThatHasIt) {
  const Pixel orange{204, 102, 51, 102};
  const auto with = [&](int bits, int format, const std::string& row) {
    return look(tiff({{.bits = bits,
                       .samples = 4,
                       .sample_format = format,
                       .extras = {EXTRASAMPLE_ASSOCALPHA},
                       .row = row}}));
  };
  EXPECT_EQ(with(32, SAMPLEFORMAT_IEEEFP, bytes_of<float>({0.32F, 0.16F, 0.08F, 0.4F})), orange);
  EXPECT_EQ(with(16, SAMPLEFORMAT_UINT, bytes_of<std::uint16_t>({20971, 10486, 5243, 26214})),
            orange);
  EXPECT_EQ(with(8, SAMPLEFORMAT_UINT, bytes_of<std::uint8_t>({40, 20, 10, 51})),
            (Pixel{200, 100, 50, 51}));
  EXPECT_EQ(look(exr({{"R", 0.25F}, {"G", 0.25F}, {"B", 0.25F}, {"A", 0.25F}})),
            (Pixel{255, 255, 255, 64}));
  EXPECT_EQ(look(avif({.samples = {40, 20, 10, 51}, .premultiplied = true})),
            (Pixel{200, 100, 50, 51}));
}

TEST_F(Reading, AlphaSurvivesAConversionFromCmykOrLab) {
  const Image cmyk = tiff({{.samples = 5,
                            .photometric = PHOTOMETRIC_SEPARATED,
                            .extras = {EXTRASAMPLE_UNASSALPHA},
                            .row = "\0\0\0\0\x66"s}});
  EXPECT_TRUE(within({.levels = 1}, cmyk, image_of({{1, 1}, rgba8}, {255, 255, 255, 102})));
  // L* = 50 is 119 in sRGB.
  const Image lab = tiff({{.bits = 16,
                           .samples = 4,
                           .photometric = PHOTOMETRIC_CIELAB,
                           .extras = {EXTRASAMPLE_UNASSALPHA},
                           .row = bytes_of<std::uint16_t>({32768, 0, 0, 26214})}});
  EXPECT_EQ(look(lab), (Pixel{119, 119, 119, 102}));
}

TEST_F(Reading, ExtraChannelsAreLeftOutWithANoticeAndNeverTakenForAlpha) {
  const Image infrared =
      tiff({{.samples = 4, .extras = {EXTRASAMPLE_UNSPECIFIED}, .row = "\1\2\3\4"}});
  EXPECT_TRUE(identical(infrared, image_of({{1, 1}, rgb8}, {1, 2, 3})));
  EXPECT_TRUE(mentions(notices(infrared), {"1 extra channel"}));
  const Image masks =
      tiff({{.samples = 6, .extras = {0, EXTRASAMPLE_UNASSALPHA, 0}, .row = "\1\2\3\4\5\6"}});
  EXPECT_TRUE(identical(masks, image_of({{1, 1}, rgba8}, {1, 2, 3, 5})));
  const Image bands = tiff({{.samples = 5,
                             .photometric = PHOTOMETRIC_MINISBLACK,
                             .extras = {0, 0, 0, 0},
                             .row = "\7\2\3\4\5"}});
  EXPECT_TRUE(identical(bands, image_of({{1, 1}, gray8}, {7})));
  EXPECT_TRUE(mentions(notices(bands), {"4 extra channels"}));
}

TEST_F(Reading, EveryDepthOfTiffReachesFullScale) {
  const auto samples = [&](int bits, int format, const std::string& row) {
    return samples_of(tiff({{.width = 2,
                             .bits = bits,
                             .samples = 1,
                             .photometric = PHOTOMETRIC_MINISBLACK,
                             .sample_format = format,
                             .row = row}}));
  };
  using Samples = std::vector<float>;
  EXPECT_EQ(samples(12, SAMPLEFORMAT_UINT, "\xFF\xF5\x55"), (Samples{65535, 21845}));
  EXPECT_EQ(samples(10, SAMPLEFORMAT_UINT, "\xFF\xD5\x50"), (Samples{65535, 21845}));
  EXPECT_EQ(samples(4, SAMPLEFORMAT_UINT, "\xF5"), (Samples{255, 85}));
  EXPECT_EQ(samples(16, SAMPLEFORMAT_IEEEFP, bytes_of<std::uint16_t>({0x3800, 0xC000})),
            (Samples{0.5, -2}));
  EXPECT_EQ(samples(64, SAMPLEFORMAT_IEEEFP, bytes_of<double>({0.25, 3})), (Samples{0.25, 3}));
}

TEST_F(Reading, ATiffWithADamagedStripIsAnError) {
  for (const int compression : {COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE}) {
    MadeTiff made{.width = 200, .numbers = {{TIFFTAG_COMPRESSION, compression}}};
    for (int i = 0; i < 3 * made.width; ++i) made.row += static_cast<char>(i * i % 251);
    EXPECT_EQ(load_pixel(tiff({made}).rows(), 1, 0).r, 9);
    // The strip follows the eight bytes of the header.
    folder_.write("file", folder_.read("file").replace(40, 20, 20, '\xFF'));
    EXPECT_TRUE(mentions(error_of([&] { load_image(path_); }), {"damaged"})) << compression;
  }
}

TEST_F(Reading, TenAndTwelveBitsOfAvifReachFullScale) {
  for (const auto& [bits, largest] : {std::pair(10, 1023), {12, 4095}}) {
    EXPECT_EQ(samples_of(avif({{largest}, bits}))[0], 65535);
    EXPECT_EQ(samples_of(avif({{largest / 3}, bits}))[0], 21845);
  }
}

TEST_F(Reading, LogLuvIsLight) {
  // The XYZ of a D65 gray whose luminance is 0.2, which is 124 in sRGB.
  const Pixel pixel = look(tiff({{.bits = 32,
                                  .photometric = PHOTOMETRIC_LOGLUV,
                                  .sample_format = SAMPLEFORMAT_IEEEFP,
                                  .numbers = {{TIFFTAG_COMPRESSION, COMPRESSION_SGILOG},
                                              {TIFFTAG_SGILOGDATAFMT, SGILOGDATAFMT_FLOAT}},
                                  .row = bytes_of<float>({0.19009F, 0.2F, 0.21777F})}}));
  for (const float level : {pixel.r, pixel.g, pixel.b}) EXPECT_NEAR(level, 124, 1);
}

TEST_F(Reading, ACameraRawIsNeverItsPreview) {
  const MadeTiff preview{.numbers = {{TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE}},
                         .row = "\1\2\3"};
  const MadeTiff mosaic{.width = 4, .samples = 1, .photometric = PHOTOMETRIC_CFA, .row = "abcd"};
  EXPECT_TRUE(mentions(error_of([&] { tiff({preview, mosaic}); }), {"camera RAW"}));
  EXPECT_EQ(tiff({preview, {.width = 2, .row = "abcdef"}}).shape().size.width, 2);
}

TEST_F(Reading, ExrKeepsItsPrecisionAndFindsItsLayer) {
  // Half floats cannot tell these apart.
  const Pixel fine = load_pixel(exr({{"R", 0.5F}, {"G", 0.5001F}, {"B", 100'000}}).rows(), 0, 0);
  EXPECT_NEAR(fine.r, 0.735357, 1e-6);
  EXPECT_NEAR(fine.g, 0.735423, 1e-6);
  EXPECT_NEAR(fine.b, 127.761, 1e-2);
  const Image layers = exr({{"albedo.R", 0},
                            {"albedo.G", 1},
                            {"albedo.B", 0},
                            {"beauty.R", 1},
                            {"beauty.G", 0},
                            {"beauty.B", 0}});
  EXPECT_EQ(look(layers), (Pixel{255, 0, 0, 255}));
  EXPECT_TRUE(mentions(notices(layers), {"beauty.R", "albedo.G"}));
  EXPECT_EQ(samples_of(exr({{"Z", 0.5F}})), std::vector{0.5F});
}

TEST_F(Reading, ExrShowsItsDisplayWindow) {
  write_exr(path_, {{"Y", 1}}, {11, 21, 15, 21}, {10, 20, 12, 21});
  EXPECT_TRUE(within(rounded, converted(load_image(path_), nullptr, Depth::u8),
                     image_of({{3, 2}, gray8}, {0, 0, 0, 0, 255, 255})));
}

TEST_F(Reading, PngsChunksCountInTheOrderOfItsSpecification) {
  const PngChunk linear_gamma{"gAMA", whole_bytes(100'000, 4)};
  const PngChunk srgb{"sRGB", "\0"s};
  const PngChunk linear_profile = icc_chunk(icc_profile(Stored::linear));
  EXPECT_EQ(look(png({55}, {linear_gamma})), gray(128));
  EXPECT_EQ(look(png({10}, {{"gAMA", whole_bytes(45455, 4)}})), gray(10));
  EXPECT_EQ(look(png({55}, {linear_gamma, srgb})), gray(55));
  EXPECT_EQ(look(png({55}, {srgb, linear_profile})), gray(128));
  EXPECT_EQ(look(png({55}, {linear_profile, {"cICP", "\1\x0D\0\1"s}})), gray(55));
}

TEST_F(Reading, CodePointsGiveThePrimaries) {
  const Pixel p3 = look(
      by_little_cms(image_of({{1, 1}, rgb8}, {200, 100, 50}), Stored::display_p3, Stored::srgb));
  EXPECT_GT(p3.r, 210);
  EXPECT_EQ(look(png({200, 100, 50}, {{"cICP", "\x0C\x0D\0\1"s}})), p3);
  EXPECT_EQ(look(avif({.samples = {200, 100, 50}, .primaries = 12})), p3);
}

// ITU-R BT.2408 puts white at 58% of PQ and 75% of HLG, and an 18% gray at 38% of both.
TEST_F(Reading, PqAndHlgAreDecodedToFloat) {
  for (const auto& [transfer, white] : {std::pair(16, 594), {18, 767}}) {
    const Image image = avif({{1023}, 10, 9, transfer});
    EXPECT_EQ(image.shape().format.depth, Depth::f32);
    EXPECT_GT(load_pixel(image.rows(), 0, 0).b, 1.5);
    EXPECT_NEAR(look(avif({{white}, 10, 9, transfer})).g, 255, 1);
    EXPECT_NEAR(look(avif({{389}, 10, 9, transfer})).g, 101, 2);
  }
}

TEST_F(Reading, AGainMapThatIsDroppedGetsANotice) {
  save_image(image_of({{8, 8}, rgb8}, {9}), folder_ / "plain.jpg");
  folder_.write(
      "file",
      jpeg_with(folder_.read("plain.jpg"), 1,
                concat("http://ns.adobe.com/xap/1.0/\0"s,
                       R"(<x xmlns:g="http://ns.adobe.com/hdr-gain-map/1.0/" g:Version="1.0"/>)")));
  EXPECT_TRUE(mentions(notices(load_image(path_)), {"gain map"}));
}

}  // namespace
}  // namespace warplight
