#include "engine/files/file_bytes.h"
#include "engine/profiling/profiler.h"
#include "engine/run/coded_run.h"
#include "support/backend_test.h"
#include "support/made_files.h"
#include "support/mock_card.h"
#include "support/scratch_folder.h"

// The truth is always libjpeg's. On `reference`, a mock card runs the code of the
// GPU's threads one after another.
namespace warplight {
namespace {

constexpr std::array<Size, 7> sizes = {
    {{1, 1}, {5, 3}, {8, 8}, {17, 33}, {24, 40}, {62, 18}, {301, 203}}};

class JpegCodecTest : public BackendTest {
 protected:
  void SetUp() override {
    BackendTest::SetUp();
    if (IsSkipped() || HasFailure()) return;
    card_.has_codec = true;
    streamer_.emplace(on_gpu() ? processors_for(BackendKind::cuda)
                               : std::vector{card_.processor()});
  }
  static bool on_gpu() { return GetParam() == BackendKind::cuda; }

  /// Smooth areas, hard edges, grain and a blown corner.
  Image photograph(Size size) {
    const Image picture = load_image(concat(sample_prefix, size.width, "x", size.height));
    for_each_pixel(picture.shape().bounds(), [&](int x, int y) {
      const bool is_blown = x < size.width / 3 && y < size.height / 3;
      store_pixel(picture.rows(), x, y, load_pixel(picture.rows(), x, y).map([&](float value) {
        return is_blown ? 255 : value + static_cast<float>(random_() % 9);
      }));
    });
    return picture;
  }

  /// Nothing if the codec leaves the file to libvips.
  std::optional<Image> decoded(const std::string& bytes) {
    write_file(path_, bytes);
    const std::optional<CodedImage> coded = ImageReader(path_).coded();
    if (!coded) return std::nullopt;
    const Plan copy = plan_chain({}, coded->shape);
    Image result(coded->shape);
    if (!run_coded(*streamer_, {.plan = copy, .coded = &*coded, .result = result}))
      return std::nullopt;
    return result;
  }

  testing::AssertionResult decodes_as_libjpeg(const std::string& bytes) {
    const std::optional<Image> image = decoded(bytes);
    if (!image) return testing::AssertionFailure() << "it was declined";
    return identical(*image, load_image(path_));
  }

  testing::AssertionResult encodes_as_libjpeg(const Image& image, const SaveOptions& options) {
    const Plan copy = plan_chain({}, image.shape());
    const std::optional<CodedRun> run =
        run_coded(*streamer_, {.plan = copy, .source = image, .output = "a.jpg", .save = options});
    if (!run) return testing::AssertionFailure() << "it was declined";
    const EncodedImage truth = encode_image(image, "a.jpg", options);
    if (run->encoded.notices != truth.notices)
      return testing::AssertionFailure() << "other notices";
    if (run->encoded.bytes == truth.bytes) return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << "the first wrong byte of " << truth.bytes.size() << " is "
           << std::ranges::mismatch(truth.bytes, run->encoded.bytes).in1 - truth.bytes.begin();
  }

  MockCard card_;
  std::optional<Streamer> streamer_;
  ScratchFolder folder_;
  std::string path_ = folder_ / "a.jpg";
};

TEST_P(JpegCodecTest, DecodesEverySamplingAtEveryEdge) {
  for (const Size size : sizes) {
    for (const Image& image : {photograph(size), noise_image({size, rgb8}, random_),
                               noise_image({size, gray8}, random_)}) {
      for (const auto& [across, down] : {std::pair(1, 1), {2, 1}, {1, 2}, {2, 2}}) {
        if (size.width < 5 && across == 2) continue;
        EXPECT_TRUE(decodes_as_libjpeg(jpeg_of(image, {.across = across, .down = down})))
            << to_text(image.shape()) << ", " << across << "×" << down;
      }
    }
  }
}

TEST_P(JpegCodecTest, DecodesAnyTablesAndRestartIntervals) {
  for (const Image& image : {photograph({301, 203}), noise_image({{90, 70}, rgb8}, random_)}) {
    for (const int quality : {3, 50, 100}) {
      for (const int interval : {0, 1, 7, 19, 5000}) {
        for (const bool optimised : {false, true}) {
          const MadeJpeg made{
              .quality = quality, .restart_interval = interval, .optimised = optimised};
          EXPECT_TRUE(decodes_as_libjpeg(jpeg_of(image, made)))
              << quality << ", " << interval << ", " << optimised;
        }
      }
    }
  }
}

TEST_P(JpegCodecTest, TurnsEveryOrientationUpright) {
  const std::string file = jpeg_of(photograph({75, 37}));
  for (int orientation = 1; orientation <= 8; ++orientation)
    EXPECT_TRUE(decodes_as_libjpeg(jpeg_with(file, 1, exif_with_orientation(orientation))))
        << orientation;
}

TEST_P(JpegCodecTest, CodesAWholePhotographAndAFlatOne) {
  const Size size = on_gpu() ? Size{6000, 4000} : Size{900, 600};
  for (const Image& image : {photograph(size), image_of({size, rgb8}, {255, 255, 255})}) {
    for (const int halving : {1, 2}) {
      EXPECT_TRUE(
          decodes_as_libjpeg(jpeg_of(image, {.quality = 96, .across = halving, .down = halving})));
      EXPECT_TRUE(encodes_as_libjpeg(image, {.quality = halving == 1 ? 92 : 80}));
    }
  }
}

TEST_P(JpegCodecTest, OpensALargeFileWithOrWithoutAGpu) {
  write_file(path_, jpeg_with(jpeg_of(noise_image({{2400, 1700}, rgb8}, random_)), 1,
                              exif_with_orientation(6)));
  const Image opened = load_image_with({}, path_);
  const Image truth = load_image(path_);
  EXPECT_TRUE(identical(opened, truth));
  EXPECT_EQ(opened.metadata->exif, truth.metadata->exif);
}

TEST_P(JpegCodecTest, LeavesOtherKindsToLibvips) {
  const Image image = photograph({64, 48});
  EXPECT_FALSE(decoded(jpeg_of(image, {.progressive = true})));
  EXPECT_FALSE(decoded(jpeg_of(image, {.rgb = true})));
  EXPECT_FALSE(decoded(jpeg_of(image, {.across = 4, .down = 1})));
  EXPECT_FALSE(decoded(jpeg_of(photograph({4, 9}))));
}

TEST_P(JpegCodecTest, TakesADamagedFileOnlyIfLibjpegReadsTheSameWithoutAWord) {
  int taken = 0;
  int declined = 0;
  for (int trial = 0; trial < 600; ++trial) {
    std::string file = jpeg_of(photograph({64, 48}), {.restart_interval = trial % 2 * 3});
    const std::size_t at = 2 + random_() % (file.size() - 2);
    if (trial % 6 < 4) file[at] = static_cast<char>(file[at] ^ 1 << random_() % 8);
    if (trial % 12 / 2 == 2) file.erase(at, 1 + random_() % 40);
    if (trial % 12 / 2 == 5) file = concat(file.substr(0, at), "\xFF\xD9");
    std::optional<Image> image;
    try {
      image = decoded(file);
    } catch (const Error&) {
      continue;
    }
    ++(image ? taken : declined);
    if (!image) continue;
    const Image truth = load_image(path_);
    EXPECT_TRUE(identical(*image, truth)) << trial;
    EXPECT_EQ(reading_notices(truth), ImageReader(path_).metadata()->notices) << trial;
  }
  EXPECT_GT(taken, 50);
  EXPECT_GT(declined, 50);
}

TEST_P(JpegCodecTest, WritesLibjpegsBytesAtEveryEdgeAndQuality) {
  for (const Size size : sizes) {
    for (const Image& image : {photograph(size), noise_image({size, rgb8}, random_),
                               noise_image({size, gray8}, random_)}) {
      for (const int quality : {1, 40, 89, 92, 100}) {
        EXPECT_TRUE(encodes_as_libjpeg(image, {.quality = quality}))
            << to_text(image.shape()) << " at " << quality;
      }
    }
  }
}

TEST_P(JpegCodecTest, RoundsDeepSamplesAsLibvipsDoes) {
  for (const Depth depth : {Depth::u16, Depth::f32}) {
    for (const Format format : {gray8, rgb8}) {
      const Image image = wide_noise_image({{203, 101}, format.at_depth(depth)}, random_);
      EXPECT_TRUE(encodes_as_libjpeg(image, {.quality = 100})) << to_text(image.shape());
    }
  }
}

TEST_P(JpegCodecTest, KeepsMetadataAndFitsALimit) {
  write_file(path_, jpeg_with(jpeg_of(photograph({301, 203})), 1, exif_with_orientation(6)));
  EXPECT_TRUE(encodes_as_libjpeg(load_image(path_), {.max_kb = 6, .label = "a label"}));
}

TEST_P(JpegCodecTest, IsMeasuredInAProfileOfAJpeg) {
  write_file(path_, jpeg_of(photograph({301, 203})));
  const Profile profile =
      profile_chain({{path_, [&] { return load_image(path_); }, path_}}, parse_chain("invert"),
                    {.backend = GetParam(), .budget_ms = 1});
  const auto& measured = profile.runs.front();
  EXPECT_GT(measured.jpeg.value_or(Figure()).median, 0);
  for (const SpanKind kind : {SpanKind::decode, SpanKind::kernel, SpanKind::encode})
    EXPECT_GT(total_ms(measured.jpeg_phases, kind), 0) << name_of(kind);
}

ON_BACKENDS(JpegCodecTest, BackendKind::reference, BackendKind::cuda);

}  // namespace
}  // namespace warplight
