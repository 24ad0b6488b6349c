// Beside LibRaw's own development. WARPLIGHT_PHOTOS and WARPLIGHT_RAWS name folders of real files.

#include "core/image/colour.h"
#include "engine/batch/batch_files.h"
#include "raw/raw_test.h"
#include "support/regions.h"

namespace warplight {
namespace {

/// Of 16-bit linear light, under the sRGB curve, and leaving out the edges.
double psnr_of(const Image& result, const MadeRaw::Scene& scene, Size size) {
  const Rect inner = Rect::of(size).grown(-8, -8);
  double sum = 0;
  for_each_pixel(inner, [&](int x, int y) {
    const Pixel errors = colour_at(result, x, y).map(scene(x, y), [](float a, float b) {
      return linear_to_srgb(a) - linear_to_srgb(std::min(b, 1.F));
    });
    sum += errors.r * errors.r + errors.g * errors.g + errors.b * errors.b;
  });
  return -10 * std::log10(sum / 3 / static_cast<double>(inner.size().area()));
}

struct Scores {
  double best, fast, libraw, bilinear;
};

Scores scores_of(const Image& picture, const std::string& pattern) {
  const Size size{(picture.shape().size.width - 1) | 1, (picture.shape().size.height - 1) | 1};
  // LibRaw takes no smaller X-Trans.
  const Size padded{std::max(size.width, 513), std::max(size.height, 513)};
  const MadeRaw::Scene scene = light_of(picture);
  const MadeRaw made{.pattern = pattern, .black = {0}, .white = 65535};
  const Image values = made.values(padded, scene);
  // Or both would take the brightest sample for white.
  store_pixel(values.rows(), 0, 0, {65535});
  const ScratchFolder folder;
  const std::string path = folder / "a.dng";
  folder.write("a.dng", made.file_of(values));
  Runner cpu(BackendKind::cpu);
  const auto own = [&](const char* chain) {
    return psnr_of(run_on(cpu, chain, load_image(path)), scene, size);
  };
  return {own("develop linear=true"), own("develop linear=true demosaic=fast"),
          psnr_of(developed_by_libraw(path), scene, size),
          psnr_of(developed_by_libraw(path, LibRawMethod::bilinear), scene, size)};
}

/// Gray rings that get finer outwards, over patches of colour with sharp edges.
Image test_chart() {
  const Image chart({{513, 513}, rgb8});
  for_each_pixel(chart.shape().bounds(), [&](int x, int y) {
    const auto r2 = static_cast<float>((x - 256) * (x - 256) + (y - 256) * (y - 256));
    const int patch = (x + y / 3) / 60 + (y - x / 4 + 200) / 70 * 3;
    const Pixel tint = pure_hue(static_cast<float>(patch * 47 % 360));
    store_pixel(chart.rows(), x, y, tint.map([&](float share) {
      return (150 + 70 * std::cos(r2 / 500)) * (0.7F + 0.3F * share);
    }));
  });
  return chart;
}

std::vector<std::string> patterns() {
  return {"RGGB", "BGGR", "GRBG", "GBRG", std::string(x_trans)};
}

TEST(RawQuality, AChartIsAsGoodAsByLibRawAndFarBetterThanBilinear) {
  for (const std::string& pattern : patterns()) {
    const Scores scores = scores_of(test_chart(), pattern);
    EXPECT_GT(scores.best, scores.libraw - 0.5) << pattern;
    EXPECT_GT(scores.best, scores.bilinear + 5) << pattern;
    EXPECT_GT(scores.fast, scores.bilinear + 2) << pattern;
  }
}

TEST(RawQuality, SoArePhotographs) {
  const char* folder = std::getenv("WARPLIGHT_PHOTOS");
  if (folder == nullptr) GTEST_SKIP() << "WARPLIGHT_PHOTOS names no folder of photographs";
  for (const std::string& pattern : patterns()) {
    const std::vector<std::filesystem::path> paths = images_in(folder);
    double over_bilinear = 0;
    for (const std::filesystem::path& path : paths) {
      const auto [best, fast, libraw, bilinear] = scores_of(load_image(path), pattern);
      std::cout << concat(pattern.substr(0, 6), " ", path.filename().string(), ": best ",
                          fixed_text(best, 2), ", fast ", fixed_text(fast, 2), ", LibRaw ",
                          fixed_text(libraw, 2), ", bilinear ", fixed_text(bilinear, 2), " dB\n");
      EXPECT_GT(best, libraw - 0.5) << pattern << " " << path;
      over_bilinear += (best - bilinear) / static_cast<double>(paths.size());
    }
    EXPECT_GT(over_bilinear, 5) << pattern;
  }
}

testing::AssertionResult has_libraws_mean_colour(const std::string& path) {
  Runner cpu(BackendKind::cpu);
  const Image result = run_on(cpu, "develop linear=true", load_image(path));
  const Pixel own = mean_of(result);
  // LibRaw keeps the margins that the camera crops.
  const Image whole = developed_by_libraw(path);
  const Size size = result.shape().size;
  const Size all = whole.shape().size;
  const Pixel libraw =
      mean_of(part_of(whole, {(all.width - size.width) / 2, (all.height - size.height) / 2,
                              size.width, size.height}));
  std::cout << concat(path, ": ", fixed_text(own.r / libraw.r, 4), " ",
                      fixed_text(own.g / libraw.g, 4), " ", fixed_text(own.b / libraw.b, 4),
                      " of LibRaw's mean\n");
  return is_near(own, libraw, 0.02F) << " for " << path;
}

TEST(RawQuality, TheLinearDataHasLibRawsMeanColour) {
  const ScratchFolder folder;
  const MadeRaw::Scene scene = light_of(test_chart(), 1.1F);
  for (const MadeRaw& made :
       std::vector<MadeRaw>{{.from_srgb = real_colours},
                            {.pattern = std::string(x_trans), .from_srgb = real_colours},
                            {.pattern = "rgb", .black = {0}, .from_srgb = real_colours},
                            {.pattern = "gray"},
                            {.pattern = "RGEB", .from_srgb = real_colours},
                            {.neutral = {1.2F, 1, 0.3F}},
                            {.neutral = {}, .from_srgb = real_colours}}) {
    folder.write("a.dng", made.file({520, 516}, scene));
    EXPECT_TRUE(has_libraws_mean_colour(folder / "a.dng"))
        << ", " << made.pattern << " " << made.neutral.r;
  }
}

TEST(RawQuality, SoHasThatOfRealFiles) {
  const char* folder = std::getenv("WARPLIGHT_RAWS");
  if (folder == nullptr) GTEST_SKIP() << "WARPLIGHT_RAWS names no folder of camera RAWs";
  const std::vector<std::filesystem::path> paths = images_in(folder);
  ASSERT_FALSE(paths.empty());
  for (const std::filesystem::path& path : paths) EXPECT_TRUE(has_libraws_mean_colour(path));
}

}  // namespace
}  // namespace warplight
