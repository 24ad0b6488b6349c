// What a written file keeps of its source, and what it must not.

#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "core/text.h"
#include "engine/colour/conversion.h"
#include "engine/files/formats/reading.h"
#include "engine/files/image_file.h"
#include "engine/files/metadata/binary.h"
#include "support/backend_test.h"
#include "support/errors.h"
#include "support/icc_profile.h"
#include "support/made_files.h"
#include "support/scratch_folder.h"

namespace warplight {
namespace {

using namespace std::string_literals;
using vips::VImage;

constexpr std::array tagged_formats = {"jpg", "png", "tif", "webp", "avif"};

std::string xmp_of(const std::string& properties) {
  return concat(
      R"(<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">)",
      R"(<rdf:Description xmlns:exif="http://ns.adobe.com/exif/1.0/" xmlns:dc="http://purl.org/dc/elements/1.1/" )",
      R"(xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmlns:tiff="http://ns.adobe.com/tiff/1.0/">)",
      properties, "</rdf:Description></rdf:RDF></x:xmpmeta>");
}

class Writing : public testing::Test {
 protected:
  Writing() { start_vips(); }

  /// A JPEG as libexif tags it, on its side and with a thumbnail.
  Image photograph() {
    VImage image = (VImage::black(32, 16) + std::vector<double>{9, 8, 7})
                       .cast(VIPS_FORMAT_UCHAR)
                       .copy(VImage::option()->set("interpretation", VIPS_INTERPRETATION_sRGB));
    image.set("exif-ifd0-Artist", "An artist");
    image.set("exif-ifd0-Copyright", "# a holder");
    image.set("exif-ifd2-DateTimeOriginal", "2020:01:02 03:04:05");
    image.set("exif-ifd2-ExposureTime", "1/250");
    image.set("exif-ifd2-BodySerialNumber", "SECRET-BODY");
    image.set("exif-ifd3-GPSMapDatum", "SECRET-DATUM");
    image.set(VIPS_META_ORIENTATION, 6);
    const std::string thumbnail = "\xFF\xD8OLD-THUMBNAIL\xFF\xD9";
    vips_image_set_blob_copy(image.get_image(), "jpeg-thumbnail-data", thumbnail.data(),
                             thumbnail.size());
    const std::string xmp = xmp_of(
        "<exif:GPSLatitude>SECRET-PLACE</exif:GPSLatitude><exif:LRFTargetLat>SECRET</"
        "exif:LRFTargetLat><dc:source>A "
        "source</dc:source><xmp:Thumbnails>OLD-THUMBNAIL</xmp:Thumbnails><tiff:Orientation>6</"
        "tiff:Orientation>");
    vips_image_set_blob_copy(image.get_image(), VIPS_META_XMP_NAME, xmp.data(), xmp.size());
    image.jpegsave((folder_ / "in.jpg").c_str());
    std::string bytes = folder_.read("in.jpg");
    // A copyright sign in Latin-1, which is not UTF-8.
    bytes.at(bytes.find("# a holder")) = '\xA9';
    folder_.write("in.jpg", bytes);
    EXPECT_TRUE(mentions(bytes, {"SECRET-BODY", "SECRET-DATUM", "SECRET-PLACE", "OLD-THUMBNAIL"}));
    return load_image(folder_ / "in.jpg");
  }
  Image through(const Image& image, const std::string& extension, const SaveOptions& options = {}) {
    said_ = join(save_image(image, folder_ / ("out." + extension), options), "; ");
    bytes_ = folder_.read("out." + extension);
    return load_image(folder_ / ("out." + extension));
  }
  static testing::AssertionResult looks_like(const Image& image, Pixel wanted, float levels) {
    const Pixel seen = load_pixel(converted(image, nullptr, Depth::u8).rows(), 5, 5);
    return within({.levels = levels}, image_of({{1, 1}, rgba8}, {seen.r, seen.g, seen.b, seen.a}),
                  image_of({{1, 1}, rgba8}, {wanted.r, wanted.g, wanted.b, wanted.a}));
  }

  ScratchFolder folder_;
  std::string said_;
  std::string bytes_;
};

TEST_F(Writing, EveryPairOfFormatsKeepsTheLookAndTheTags) {
  const Image p3 = tagged(image_of({{16, 16}, rgba8}, {190, 110, 70, 128}), Stored::display_p3);
  const Pixel clear = load_pixel(by_little_cms(p3, Stored::display_p3, Stored::srgb).rows(), 0, 0);
  const Pixel on_white{(clear.r + 255) / 2, (clear.g + 255) / 2, (clear.b + 255) / 2, 255};
  Image source = p3;
  source.metadata = photograph().metadata;
  const std::array<std::string, 6> formats = {"jpg", "png", "tif", "webp", "avif", "ppm"};
  for (const std::string& first : formats) {
    const Image input = through(source, first);
    for (const std::string& second : formats) {
      for (const bool strip : {false, true}) {
        const Image output = through(input, second, {.strip_metadata = strip});
        const auto either = [&](const char* format) { return first == format || second == format; };
        // Two lossy codecs may each round through YCbCr.
        EXPECT_TRUE(looks_like(output, either("jpg") || either("ppm") ? on_white : clear, 3))
            << first << " to " << second;
        EXPECT_EQ(contains(bytes_, "An artist"), !strip && !either("ppm"))
            << first << " to " << second;
      }
    }
  }
}

TEST_F(Writing, AColourOutsideSrgbIsKeptWhereverAProfileIs) {
  const Image green = tagged(image_of({{16, 16}, rgb8}, {0, 250, 0}), Stored::display_p3);
  for (const char* format : tagged_formats)
    EXPECT_TRUE(within({.levels = 2}, through(green, format, {.depth = Depth::u8}), green))
        << format;
}

TEST_F(Writing, GrayOfALinearImageKeepsItsLook) {
  const Image gray = Runner(BackendKind::cpu)
                         .run("gray", tagged(image_of({{16, 16}, rgb8}, {55}), Stored::linear));
  for (const std::string_view format : writable_extensions()) {
    // An array keeps the numbers.
    if (format == "npy" || format == "raw" || format == "bin") continue;
    EXPECT_TRUE(looks_like(through(gray, std::string(format)), {128, 128, 128, 255}, 1)) << format;
  }
}

TEST_F(Writing, WhatIsPrivateOrOutdatedIsLeftOutAndTheRestIsKept) {
  const Image upright = photograph();
  for (const char* first : tagged_formats) {
    const Image input = through(upright, first, {.keep_private = true, .depth = Depth::u8});
    EXPECT_TRUE(mentions(bytes_, {"SECRET-BODY", "SECRET-DATUM", "SECRET-PLACE"})) << first;
    for (const char* second : tagged_formats) {
      EXPECT_EQ(through(input, second).shape().size, (Size{16, 32}));
      EXPECT_TRUE(mentions(bytes_, {"An artist", "\xA9 a holder", "2020:01:02 03:04:05",
                                    "\1\0\0\0\xFA\0\0\0"s, "A source"}))
          << first << " to " << second;
      for (const char* gone : {"SECRET", "OLD-THUMBNAIL", "Orientation"})
        EXPECT_FALSE(contains(bytes_, gone)) << gone << ", " << first << " to " << second;
      EXPECT_EQ(said_, private_notice);
    }
  }
  through(upright, "ppm");
  EXPECT_TRUE(mentions(said_, {"EXIF", "XMP"}));
}

TEST_F(Writing, LibexifReadsWhatATiffSaid) {
  write_tiff_pages(folder_ / "in.tif",
                   {{.texts = {{272, "A model"}, {306, "2020:01:02 03:04:05"}}, .row = "abc"}});
  through(load_image(folder_ / "in.tif"), "jpg");
  const VImage read = VImage::jpegload((folder_ / "out.jpg").c_str());
  EXPECT_TRUE(mentions(read.get_string("exif-ifd0-Model"), {"A model"}));
  EXPECT_TRUE(mentions(read.get_string("exif-ifd0-DateTime"), {"2020:01:02"}));
}

TEST_F(Writing, CreditsInIptcOrInPngTextReachEveryFormat) {
  Image image = image_of({{8, 8}, rgb8}, {9});
  through(image, "png");
  folder_.write("in.png",
                png_with(bytes_, {{"tEXt", "Author\0An artist"s},
                                  {"tEXt", "Creation Time\0"s + "2020-01-02T00:00:00Z"}}));
  image.metadata = std::make_shared<Metadata>(
      Metadata{{},
               {},
               "\x1C\2\x50\0\x09"s + "An artist\x1C\2\x37\0\x08"s + "20200102",
               0,
               0,
               false,
               {},
               {}});
  for (const Image& source : {through(image, "webp"), load_image(folder_ / "in.png")}) {
    for (const char* format : tagged_formats) {
      through(source, format);
      EXPECT_TRUE(mentions(bytes_, {"An artist", "2020:01:02 00:00:00"})) << format;
    }
  }
}

TEST_F(Writing, LongXmpSurvivesInJpeg) {
  const std::string history(200'000, 'h');
  Image image = image_of({{8, 8}, rgb8}, {9});
  image.metadata = std::make_shared<Metadata>(
      Metadata{{},
               xmp_of("<dc:source>short</dc:source><dc:rights>" + history + "</dc:rights>"),
               {},
               0,
               0,
               false,
               {},
               {}});
  const std::string xmp = through(through(image, "jpg"), "jpg").metadata->xmp;
  EXPECT_TRUE(contains(xmp, history) && contains(xmp, "short"));
  EXPECT_EQ(said_, "");
}

TEST_F(Writing, ALosslessWebpStaysLosslessUnlessAQualityIsGiven) {
  Random random(4);
  const Image noise = noise_image({{40, 30}, rgb8}, random);
  vips_image_over(noise.rows())
      .copy(VImage::option()->set("interpretation", VIPS_INTERPRETATION_sRGB))
      .webpsave((folder_ / "in.webp").c_str(), VImage::option()->set("lossless", true));
  const Image input = load_image(folder_ / "in.webp");
  EXPECT_TRUE(identical(through(input, "webp"), noise));
  EXPECT_TRUE(identical(through(through(input, "avif"), "avif"), noise));
  EXPECT_FALSE(identical(through(input, "webp", {.quality = 90}), noise));
}

TEST_F(Writing, ASideIsWrittenWholeOrRefused) {
  for (const Size size : {Size{1, 10'000'000}, Size{10'000'000, 1}, Size{70'000, 1}}) {
    const Image image = image_of({size, gray8}, {7, 9});
    for (const char* format : {"tif", "png", "pgm"})
      EXPECT_TRUE(identical(through(image, format), image)) << format;
    EXPECT_TRUE(mentions(error_of([&] { through(image, "jpg"); }), {"65500"}));
  }
  EXPECT_TRUE(mentions(error_of([] { load_image("sample:1x10000001"); }), {"10000001"}));
}

TEST_F(Writing, AReplacedFileKeepsItsOwnerAndAttributes) {
  const std::string path = folder_ / "out.png";
  folder_.write("out.png", "old");
  // Only root can give a file away, and not every file system has attributes.
  const bool given = chown(path.c_str(), 1234, 5678) == 0;
  const bool rated = setxattr(path.c_str(), "user.rating", "5", 1, 0) == 0;
  if (!given && !rated) GTEST_SKIP() << "Skipped because neither can be set here";
  through(image_of({{1, 1}, gray8}, {7}), "png");
  struct stat status {};
  ASSERT_EQ(stat(path.c_str(), &status), 0);
  EXPECT_EQ(status.st_uid == 1234 && status.st_gid == 5678, given);
  EXPECT_EQ(getxattr(path.c_str(), "user.rating", nullptr, 0) == 1, rated);
}

}  // namespace
}  // namespace warplight
