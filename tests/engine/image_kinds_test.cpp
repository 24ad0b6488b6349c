#include <tiffio.h>

#include <numeric>

#include "core/text.h"
#include "engine/files/formats/vips.h"
#include "engine/files/image_file.h"
#include "support/errors.h"
#include "support/images.h"
#include "support/scratch_folder.h"

namespace warplight {
namespace {

using namespace std::string_literals;
using vips::VImage;

class ImageKinds : public testing::Test {
 protected:
  ImageKinds() { start_vips(); }

  static VImage flat(const std::vector<double>& samples, VipsBandFormat format,
                     VipsInterpretation meaning) {
    return (VImage::black(8, 8) + samples)
        .cast(format)
        .copy(VImage::option()->set("interpretation", meaning));
  }
  Image written(const VImage& image, const std::string& name, vips::VOption* options = nullptr) {
    image.write_to_file((folder_ / name).c_str(), options);
    return load_image(folder_ / name);
  }
  static std::string notices(const Image& image) { return join(reading_notices(image), "; "); }

  /// Four by two, in separate planes, whose bytes count up from 1. Returns its path.
  std::string planar_tiff(int meaning, int planes, std::uint16_t extra = EXTRASAMPLE_UNASSALPHA) {
    constexpr int bits = 8;
    const std::string path = folder_ / "planes.tif";
    const std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff(TIFFOpen(path.c_str(), "w"), TIFFClose);
    for (const auto& [tag, value] : {std::pair(TIFFTAG_IMAGEWIDTH, 4),
                                     {TIFFTAG_IMAGELENGTH, 2},
                                     {TIFFTAG_BITSPERSAMPLE, bits},
                                     {TIFFTAG_SAMPLESPERPIXEL, planes},
                                     {TIFFTAG_PHOTOMETRIC, meaning},
                                     {TIFFTAG_PLANARCONFIG, PLANARCONFIG_SEPARATE}}) {
      TIFFSetField(tiff.get(), tag, value);
    }
    if (planes % 2 == 0) TIFFSetField(tiff.get(), TIFFTAG_EXTRASAMPLES, 1, &extra);
    std::vector<std::uint8_t> bytes(bits);
    for (int plane = 0; plane < planes; ++plane) {
      std::iota(bytes.begin(), bytes.end(), 1 + plane * bits);
      TIFFWriteEncodedStrip(tiff.get(), plane, bytes.data(), bits);
    }
    return path;
  }

  /// Two pixels of 24 bits: red, and then blue.
  const std::string bmp_ =
      "BM\x3E\0\0\0\0\0\0\0\x36\0\0\0\x28\0\0\0\x02\0\0\0\x01\0\0\0\x01\0\x18\0"s +
      std::string(24, 0) + "\0\0\xFF\xFF\0\0\0\0"s;
  ScratchFolder folder_;
};

TEST_F(ImageKinds, APaletteAndGrayWithAlphaKeepTheirValues) {
  const Image indexed = written(flat({255, 0, 255}, VIPS_FORMAT_UCHAR, VIPS_INTERPRETATION_sRGB),
                                "a.png", VImage::option()->set("palette", true));
  EXPECT_TRUE(identical(indexed, image_of({{8, 8}, rgb8}, {255, 0, 255})));
  EXPECT_EQ(notices(indexed), "");
  const Image gray =
      written(flat({300, 40000}, VIPS_FORMAT_USHORT, VIPS_INTERPRETATION_GREY16), "b.png");
  EXPECT_EQ(gray.shape().format, (Format{Depth::u16, false, true}));
  EXPECT_EQ(load_pixel(gray.rows(), 3, 3), (Pixel{300, 300, 300, 40000}));
}

TEST_F(ImageKinds, CmykAndLabBecomeSrgbWithANotice) {
  const Image paper =
      written(flat({0, 0, 0, 0}, VIPS_FORMAT_UCHAR, VIPS_INTERPRETATION_CMYK), "a.tif");
  EXPECT_TRUE(within({.levels = 1}, paper, image_of({{8, 8}, rgb8}, {255})));
  EXPECT_TRUE(mentions(notices(paper), {"a.tif", "CMYK"}));
  // L* = 50 is a luminance of 0.184, which sRGB encodes as 119.
  const Image gray = written(flat({50, 0, 0}, VIPS_FORMAT_FLOAT, VIPS_INTERPRETATION_LAB), "b.tif");
  EXPECT_TRUE(within({.deep = 1. / 255}, gray, image_of({{8, 8}, {Depth::u16}}, {119 * 257})));
  EXPECT_TRUE(mentions(notices(gray), {"converted to sRGB"}));
}

TEST_F(ImageKinds, OfSeveralPagesTheFirstIsReadWithANotice) {
  const VImage page = flat({7}, VIPS_FORMAT_UCHAR, VIPS_INTERPRETATION_B_W);
  const Image first = written(page.join(page.invert(), VIPS_DIRECTION_VERTICAL), "a.tif",
                              VImage::option()->set("page_height", 8));
  EXPECT_TRUE(identical(first, image_of({{8, 8}, gray8}, {7})));
  EXPECT_TRUE(mentions(notices(first), {"2 pages", "first"}));
}

TEST_F(ImageKinds, SeparatePlanesAreReadInTheirOrder) {
  const auto last_pixel = [](const std::string& path) {
    return load_pixel(load_image(path).rows(), 3, 1);
  };
  EXPECT_EQ(last_pixel(planar_tiff(PHOTOMETRIC_RGB, 4)), (Pixel{8, 16, 24, 32}));
  EXPECT_EQ(last_pixel(planar_tiff(PHOTOMETRIC_MINISBLACK, 2)), (Pixel{8, 8, 8, 16}));
  EXPECT_EQ(last_pixel(planar_tiff(PHOTOMETRIC_MINISBLACK, 2, EXTRASAMPLE_ASSOCALPHA)),
            (Pixel{128, 128, 128, 16}));
}

TEST_F(ImageKinds, EveryKindOfPnmIsReadOnItsOwnScaleOrRefused) {
  using Samples = std::vector<float>;
  for (const auto& [bytes, samples] :
       {std::pair("P1\n# a note\n3 2\n101\n0 1 0\n"s, Samples{0, 255, 0, 255, 0, 255}),
        {"P4\n3 2\n\xA0\x40"s, {0, 255, 0, 255, 0, 255}},
        {"P2\r\n3 1\r\n15\r\n0 5 15"s, {0, 85, 255}},
        {"P3\n1 1\n1023\n0 341 1023\n"s, {0, 21845, 65535}},
        {"P5\n2 1\n15\n\x05\x0F"s, {85, 255}},
        {"P5\n2 1\n1023\n\x01\x55\x03\xFF"s, {21845, 65535}}}) {
    folder_.write("a.pnm", bytes);
    EXPECT_EQ(samples_of(load_image(folder_ / "a.pnm")), samples) << bytes;
  }
  for (const std::string& bytes :
       {"P1\n3 2\n101\n01"s, "P2\n3 1\n15\n0 5"s, "P2\n1 1\n15\n16"s, "P3\n1 1\n255\n0 x 1"s,
        "P4\n3 2\n\xA0"s, "Pf\n1 1\n-1\n\0\0\0\0"s}) {
    folder_.write("a.pnm", bytes);
    EXPECT_TRUE(mentions(error_of([&] { load_image(folder_ / "a.pnm"); }), {"cannot read"}))
        << bytes;
  }
}

TEST_F(ImageKinds, AJpegWithAHoleIsAnErrorAndOneWithStrayBytesGetsANotice) {
  Random random(3);
  save_image(noise_image({{200, 200}, rgb8}, random), folder_ / "whole.jpg");
  std::string bytes = folder_.read("whole.jpg");
  folder_.write("cut.jpg", bytes.substr(0, bytes.size() / 2) + "\xFF\xD9");
  EXPECT_TRUE(mentions(error_of([&] { load_image(folder_ / "cut.jpg"); }), {"premature end"}));
  folder_.write("stray.jpg", bytes.insert(bytes.find("\xFF\xC4"), "ab"));
  const Image stray = load_image(folder_ / "stray.jpg");
  EXPECT_TRUE(identical(stray, load_image(folder_ / "whole.jpg")));
  EXPECT_TRUE(mentions(notices(stray), {"may be damaged"}));
}

TEST_F(ImageKinds, AJpegsIptcIsKeptInAJpegAndNamedElsewhere) {
  VImage tagged = flat({9}, VIPS_FORMAT_UCHAR, VIPS_INTERPRETATION_B_W);
  const std::string iptc =
      concat("Photoshop 3.0\0"s, "8BIM\x04\x04\0\0\0\0\0\x06\x1C\x02\x78\0\x01!"s);
  vips_image_set_blob_copy(tagged.get_image(), VIPS_META_IPTC_NAME, iptc.data(), iptc.size());
  const Image source = written(tagged, "in.jpg");
  EXPECT_TRUE(save_image(source, folder_ / "a.jpg").empty());
  EXPECT_NE(folder_.read("a.jpg").find(iptc), std::string::npos);
  EXPECT_TRUE(mentions(join(save_image(source, folder_ / "a.png"), ""), {"IPTC"}));
}

TEST_F(ImageKinds, ABmpIsKnownByItsSignatureWhateverItsName) {
  for (const char* name : {"a.bmp", "été[1].BMP", "text:a.svg", "b.bmp[0]"}) {
    folder_.write(name, bmp_);
    EXPECT_EQ(samples_of(load_image(folder_ / name)), (std::vector<float>{255, 0, 0, 0, 0, 255}))
        << name;
  }
  folder_.write("cut.bmp", bmp_.substr(0, bmp_.size() - 5));
  EXPECT_TRUE(mentions(error_of([&] { load_image(folder_ / "cut.bmp"); }), {"cannot read"}));
}

TEST_F(ImageKinds, NoOtherLoaderIsGivenAFile) {
  using std::string_literals::operator""s;
  folder_.write("a.gif",
                "GIF89a\1\0\1\0\x80\0\0\0\0\0\xFF\xFF\xFF,\0\0\0\0\1\0\1\0\0\2\2\x44\1\0;"s);
  folder_.write("svg.bmp", R"(<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"/>)");
  folder_.write("xpm.png",
                "/* XPM */\nstatic char *a[] = {\n\"1 1 1 1\",\n\". c red\",\n\".\"};\n");
  folder_.write("a.csv", "1,2\n3,4\n");
  for (const char* name : {"a.gif", "svg.bmp", "xpm.png", "a.csv"}) {
    EXPECT_TRUE(
        mentions(error_of([&] { load_image(folder_ / name); }), {name, "not an image in JPEG"}));
  }
}

TEST_F(ImageKinds, DecodingCanBeStopped) {
  folder_.write("a.bmp", bmp_);
  const std::stop_source stop;
  stop.request_stop();
  EXPECT_THROW(load_image(folder_ / "a.bmp", stop.get_token()), Cancelled);
}

}  // namespace
}  // namespace warplight
