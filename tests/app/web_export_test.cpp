#include "engine/files/image_file.h"
#include "support/command_line.h"
#include "support/icc_profile.h"
#include "support/images.h"

namespace warplight {
namespace {

using WebExport = CommandLine;

TEST_F(WebExport, ConvertsToAColourSpaceAndKeepsTheCredit) {
  const Image picture = load_image("sample:40x30");
  save_image(picture, folder_ / "a.png", {.label = "By its maker"});
  for (const auto& [name, stored] :
       {std::pair("p3", Stored::display_p3), {"Adobe-RGB", Stored::adobe_rgb}}) {
    EXPECT_EQ(warplight(concat("apply a.png --chain '' -o wide.png --color-space ", name)).status,
              0);
    const Image wide = load_image(folder_ / "wide.png");
    EXPECT_TRUE(
        within({.levels = 1}, tagged(wide, stored), by_little_cms(picture, Stored::srgb, stored)))
        << name;
    EXPECT_EQ(warplight("apply wide.png --chain '' -o web.png --color-space srgb").status, 0);
    const Image web = load_image(folder_ / "web.png");
    EXPECT_TRUE(
        within({.levels = 1}, tagged(web, Stored::srgb), by_little_cms(wide, stored, Stored::srgb)))
        << name;
    EXPECT_TRUE(contains(web.metadata->exif, "By its maker"));
  }
  expect_refusal(warplight("apply a.png --chain '' -o b.ppm --color-space p3"), 2,
                 {"p3", "no profile"});
}

TEST_F(WebExport, FindsTheHighestQualityThatFits) {
  const Outcome outcome =
      warplight("apply sample:400x300 --chain '' -o a.jpg --max-kb 9 --backend cpu");
  const std::size_t at = outcome.err.find("quality ");
  ASSERT_NE(at, std::string::npos) << outcome.err;
  EXPECT_LE(folder_.read("a.jpg").size(), 9000U);
  warplight(concat("apply sample:400x300 --chain '' -o b.jpg --quality ",
                   std::stoi(outcome.err.substr(at + 8)) + 1));
  EXPECT_GT(folder_.read("b.jpg").size(), 9000U);

  const std::string before = folder_.read("a.jpg");
  expect_refusal(warplight("apply sample:900x900 --chain '' -o a.jpg --max-kb 1"), 2,
                 {"quality 1", "long-edge"});
  EXPECT_EQ(folder_.read("a.jpg"), before);
  expect_refusal(warplight("apply sample:9x9 --chain '' -o a.png --max-kb 1"), 2,
                 {"png has no quality"});
}

TEST_F(WebExport, AnAvifHasTenBitsUnlessEightAreAskedFor) {
  const Image flat = image_of({{16, 16}, {Depth::u16}}, {32896 + 128});
  save_image(flat, folder_ / "a.avif", {.quality = 100});
  EXPECT_NEAR(samples_of(load_image(folder_ / "a.avif"))[0], 32896 + 128, 64);
  EXPECT_EQ(warplight("apply in.pgm --chain '' -o b.avif --depth 8").status, 0);
  EXPECT_EQ(ImageReader(folder_ / "b.avif").shape().format.depth, Depth::u8);
}

TEST_F(WebExport, ABatchGivesEachImageItsOwnSavedChain) {
  folder_.write("in.pgm.chain", "crop x=2");
  folder_.write("plain.pgm", "P5\n1 1\n255\n\x01");
  folder_.write("bad.pgm", "P5\n1 1\n255\n\x01");
  folder_.write("bad.pgm.chain", "blurr");
  const std::string command = "batch . --saved --chain invert -o out";
  const Outcome first = warplight(command);
  EXPECT_TRUE(mentions(first.out, {"2 written, 0 skipped, 1 failed"}));
  EXPECT_TRUE(mentions(first.err, {"plain.pgm has no saved chain", "bad.pgm.chain, line 1"}));
  EXPECT_TRUE(folder_.read("out/in.pgm").ends_with("255\n\x37"));

  folder_.write("in.pgm.chain", "crop width=1");
  EXPECT_TRUE(mentions(warplight(command).out, {"1 written, 1 skipped"}));
  EXPECT_TRUE(folder_.read("out/in.pgm").ends_with("255\n\xF5"));
}

}  // namespace
}  // namespace warplight
