#include "core/image/colour.h"
#include "engine/editing/pyramid.h"
#include "engine/editing/raw_balance.h"
#include "engine/editing/rearranging.h"
#include "engine/editing/white_balance.h"
#include "engine/profiling/reports.h"
#include "raw/raw_test.h"
#include "support/command_line.h"
#include "support/made_files.h"
#include "support/regions.h"
#include "warplight/warplight.h"

namespace warplight {
namespace {

constexpr Size size{70, 52};

Pixel slopes(int x, int y) {
  return {static_cast<float>(x + 10) / 200, static_cast<float>(y + 10) / 200, 0.1F};
}

class RawFiles : public CommandLine {
 protected:
  RawFiles() {
    MadeRaw made{.from_srgb = real_colours};
    made.settings = {"Made", "Test", "A lens", "2021:02:03 04:05:06", 35, 2.8, 1. / 250, 400};
    folder_.write("a.dng", made.file(size, slopes));
  }
  Image linear(const Image& raw) { return run_on(cpu_, "develop linear=true", raw); }

  Runner cpu_{BackendKind::cpu};
};

TEST_F(RawFiles, ThePictureIsCroppedAndTurnedAsTheFileSays) {
  // What each of EXIF's orientations asks for.
  const std::array turns = {"",
                            "flip",
                            "rotate degrees=180",
                            "flip axis=vertical",
                            "rotate | flip",
                            "rotate",
                            "rotate degrees=270 | flip",
                            "rotate degrees=270"};
  const Rect crop{3, 5, 61, 40};
  for (const std::string& pattern :
       {std::string("GRBG"), std::string(x_trans), std::string("rgb")}) {
    const Image whole = linear(opened(MadeRaw{.pattern = pattern}.file(size, slopes)));
    for (int orientation = 1; orientation <= 8; ++orientation) {
      const MadeRaw made{.pattern = pattern, .orientation = orientation, .crop = crop};
      const Image result = linear(opened(made.file(size, slopes)));
      const Image expected = cpu_.run(turns.at(orientation - 1), part_of(whole, crop));
      ASSERT_EQ(result.shape().size, expected.shape().size);
      // Only one of them has neighbours past the crop. A shift by a pixel would make 0.005.
      const Rect inner = result.shape().bounds().grown(-8, -8);
      EXPECT_TRUE(within({.deep = 0.002}, part_of(result, inner), part_of(expected, inner)))
          << pattern << " " << orientation;
    }
  }
}

TEST_F(RawFiles, ThePictureIsAsBrightAsTheCamerasPreview) {
  for (const float level : {110.F, 170.F}) {
    const MadeRaw made{.orientation = 6, .preview = jpeg_of(image_of({{160, 120}, rgb8}, {level}))};
    folder_.write("b.dng", made.file({400, 300}, flat({0.06F, 0.06F, 0.06F})));
    EXPECT_NEAR(255 * mean_of(developed(load_image(folder_ / "b.dng"))).g, level, 2);
    EXPECT_EQ(load_preview(folder_ / "b.dng").shape(), (Shape{{120, 160}, rgb8}));
  }
  EXPECT_TRUE(load_preview(folder_ / "a.dng").empty());
  EXPECT_TRUE(load_preview(folder_ / "in.pgm").empty());
}

TEST_F(RawFiles, OneThatIsCutShortIsRefusedWhateverItsPreview) {
  for (const bool is_dng : {true, false}) {
    const MadeRaw made{.preview = jpeg_of(image_of({{160, 120}, rgb8}, {99})),
                       .settings = {"NIKON CORPORATION", "NIKON D700", "", ""},
                       .is_dng = is_dng};
    const std::string whole = made.file({400, 300}, flat({0.1F, 0.1F, 0.1F}));
    EXPECT_TRUE(opened(whole).shape().format.is_raw());
    for (const std::size_t kept :
         {whole.size() - 100, whole.size() / 2, std::size_t{6000}, std::size_t{40}}) {
      folder_.write("cut.nef", whole.substr(0, kept));
      expect_refusal(warplight("apply cut.nef -o out.jpg"), 2, {"cut.nef", "cut short"});
      EXPECT_FALSE(std::filesystem::exists(folder_ / "out.jpg"));
    }
  }
}

TEST_F(RawFiles, ACameraThatLibRawDoesNotKnowIsNamed) {
  for (const char* make : {"NIKON CORPORATION", "Nobody"}) {
    const MadeRaw made{.settings = {make, "Q999", "", ""}, .is_dng = false};
    folder_.write("new.nef", made.file({400, 300}, slopes));
    expect_refusal(warplight("apply new.nef -o out.jpg"), 2, {"Q999", "does not know", "DNG"});
  }
}

TEST_F(RawFiles, SoIsOneThatItTakesForAnEarlierModel) {
  const auto notices_for = [&](const char* model) {
    const MadeRaw made{.settings = {"SONY", model, "", ""}, .is_dng = false};
    return join(opened(made.file({400, 300}, slopes)).metadata->notices, "");
  };
  EXPECT_TRUE(mentions(notices_for("ILCE-7M9"), {"ILCE-7M9", "earlier model"}));
  for (const char* known : {"ILCE-7M3", "ILCE-7SM2", "DSC-RX100M3"})
    EXPECT_EQ(notices_for(known), "") << known;
}

TEST_F(RawFiles, NothingEverWritesOverOne) {
  const std::string bytes = folder_.read("a.dng");
  folder_.write("a.tif", bytes);
  std::filesystem::create_symlink("a.dng", folder_ / "link.jpg");
  for (const char* arguments : {"apply a.tif -o a.tif", "apply in.pgm -o a.tif",
                                "apply in.pgm -o link.jpg", "apply in.pgm --json a.dng"})
    expect_refusal(warplight(concat(arguments, " --chain invert --overwrite")), 2, {"camera RAW"});
  EXPECT_EQ(folder_.read("a.dng"), bytes);
  EXPECT_EQ(folder_.read("a.tif"), bytes);
}

TEST_F(RawFiles, AnExportIsSixteenBitsOrAJpegWithTheExifAndNoNotice) {
  for (const char* name : {"a.jpg", "a.png"}) {
    const Outcome outcome = warplight(concat("apply a.dng --backend cpu -o ", name));
    EXPECT_EQ(outcome.err, "");
    const Shooting shooting = shooting_of(load_image(folder_ / name).metadata->exif);
    EXPECT_EQ(shooting.gear, "Made Test · A lens");
    EXPECT_EQ(shooting.exposure, "35 mm · f/2.8 · 1/250 s · ISO 400");
  }
  const Image raw = load_image(folder_ / "a.dng");
  EXPECT_TRUE(identical(load_image(folder_ / "a.png"), developed(raw)));
  ASSERT_EQ(
      warplight("apply a.dng --backend cpu --chain 'develop linear=true' -o linear.tif").status, 0);
  EXPECT_EQ(samples_of(load_image(folder_ / "linear.tif")), samples_of(linear(raw)));
  EXPECT_TRUE(is_near(colour_at(linear(raw), 30, 20), slopes(30, 20), 0.01F));
}

TEST_F(RawFiles, ABatchMakesJpegsAndKeepsARawApartFromItsTwin) {
  ASSERT_EQ(shell("mkdir shoot; cp a.dng shoot/a.dng; cp a.dng shoot/b.DNG; $warplight apply "
                  "in.pgm --chain invert -o shoot/b.jpg")
                .status,
            0);
  folder_.write("shoot/a.dng.chain", "develop kelvin=3000 | flip");
  ASSERT_EQ(warplight("batch shoot -o out --preset photo --backend cpu").status, 0);
  EXPECT_EQ(load_image(folder_ / "out/a.jpg").shape().size, size);
  EXPECT_EQ(load_image(folder_ / "out/b.DNG.jpg").shape().size, size);
  EXPECT_EQ(load_image(folder_ / "out/b.jpg").shape().size, (Size{3, 1}));
  ASSERT_EQ(warplight("batch shoot/a.dng -o linear --format tif --saved --backend cpu --chain "
                      "'develop linear=true'")
                .status,
            0);
  EXPECT_EQ(samples_of(load_image(folder_ / "linear/a.tif")),
            samples_of(run_on(cpu_, "develop linear=true | flip", load_image(folder_ / "a.dng"))));
}

TEST_F(RawFiles, ABatchBesideItsRawsCanBeRunAgain) {
  ASSERT_EQ(
      shell("mkdir shoot; for name in a.dng b.dng b.nef; do cp a.dng shoot/$name; done").status, 0);
  for (const char* account : {"3 written, 0 skipped", "0 written, 3 skipped"})
    EXPECT_TRUE(mentions(warplight("batch shoot -o shoot --backend cpu").out, {account}));
  for (const char* name : {"shoot/a.jpg", "shoot/b.dng.jpg", "shoot/b.nef.jpg"})
    EXPECT_TRUE(std::filesystem::exists(folder_ / name)) << name;
}

TEST_F(RawFiles, AsAStreamItsFrameBeforeIsThePicture) {
  EXPECT_EQ(warplight("apply a.dng --chain 'difference image=@previous' -o - --backend cpu").out,
            std::string(6 * size.area(), '\0'));
}

TEST_F(RawFiles, OneThatIsMissingOrEmptyOrHasLostItsDirectoryIsSaidToBe) {
  expect_refusal(warplight("apply gone.CR2 -o a.jpg"), 2, {"gone.CR2", "No such file"});
  folder_.write("b.nef", "");
  expect_refusal(warplight("apply b.nef -o a.jpg"), 2, {"b.nef", "empty"});
  folder_.write("b.crw", std::string("II\x1A\0\0\0HEAPCCDR", 14) + std::string(50'000, '\0'));
  expect_refusal(warplight("apply b.crw -o a.jpg"), 2, {"b.crw", "cut short"});
}

TEST_F(RawFiles, DevelopingIsComparedAndProfiledAsAStep) {
  const Outcome compared = warplight("compare a.dng --preset photo --json -");
  EXPECT_EQ(compared.status, 0) << compared.out;
  EXPECT_TRUE(mentions(compared.out, {"\"develop\""}));
  const Outcome profiled =
      warplight("profile a.dng --chain 'exposure stops=1' --view steps --json p.json");
  ASSERT_EQ(profiled.status, 0) << profiled.err;
  const Profile profile = load_profile(folder_ / "p.json");
  EXPECT_TRUE(profile.chain.starts_with("develop"));
  EXPECT_EQ(profile.steps.passes.front().name, "develop");
  EXPECT_TRUE(profile.input.format.is_raw());
}

TEST_F(RawFiles, WhereverElseAnImageIsReadItIsThePicture) {
  ASSERT_EQ(warplight("apply a.dng --backend cpu -o a.png").status, 0);
  EXPECT_EQ(warplight("compare a.png --against a.dng").status, 0);
  ASSERT_EQ(warplight("apply a.png --chain 'difference image=a.dng' -o none.png").status, 0);
  EXPECT_TRUE(is_near(mean_of(load_image(folder_ / "none.png")), {}, 0));
  EXPECT_EQ(warplight("apply a.dng -o - --backend cpu").out.size(), size.area() * 6U);

  const auto samples = [](const wl::Image& image) {
    const auto* first = static_cast<const std::uint16_t*>(image.view().data);
    return std::vector<float>(first, first + 3 * size.area());
  };
  const Image raw = load_image(folder_ / "a.dng");
  EXPECT_EQ(samples(wl::read(folder_ / "a.dng")), samples_of(developed(raw)));
  for (const char* chain : {"develop linear=true", "exposure stops=-1"})
    EXPECT_EQ(samples(wl::read(folder_ / "a.dng", wl::Chain(chain), wl::Backend::cpu)),
              samples_of(run_on(cpu_, chain, raw)));
}

TEST_F(RawFiles, AReducedCopyDevelopsAsTheWholeDoes) {
  for (const std::string& pattern :
       {std::string("GRBG"), std::string(x_trans), std::string("rgb"), std::string("gray")}) {
    const Image raw = opened(MadeRaw{.pattern = pattern}.file(size, slopes));
    const Image half = run_on(cpu_, "develop kelvin=4000", reduced_by(raw, 1));
    EXPECT_EQ(half.shape().size, (Size{35, 26}));
    EXPECT_TRUE(is_near(mean_of(half), mean_of(run_on(cpu_, "develop kelvin=4000", raw)), 0.01F))
        << pattern;
  }
}

TEST_F(RawFiles, APickedSpotBecomesGrayByKelvinAndTint) {
  const Image raw =
      opened(MadeRaw{.from_srgb = real_colours}.file(size, flat({0.3F, 0.22F, 0.12F})));
  const Chain chain = parse_chain("develop kelvin=5000 | saturation amount=1.5");
  const Image shown = cpu_.run(fitted_to(before_white_balance(chain, raw), raw), raw);
  const Chain balanced = balanced_on(chain, shown, raw).chain;
  EXPECT_EQ(balanced.size(), 2U);
  const Pixel gray = mean_of(cpu_.run(fitted_to(balanced, raw), raw));
  EXPECT_TRUE(is_near(gray, gray.with_gray(gray.g), 0.005F));
  const Sensor& sensor = *colour_sensor_of(raw);
  EXPECT_FALSE(with_illuminant(balanced, illuminant_as_shot(sensor), sensor).front().has("kelvin"));
}

}  // namespace
}  // namespace warplight
