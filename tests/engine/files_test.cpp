#include "core/chain/chain_text.h"
#include "engine/files/chain_file.h"
#include "engine/files/image_file.h"
#include "engine/files/presets.h"
#include "engine/files/step_files.h"
#include "support/errors.h"
#include "support/images.h"
#include "support/scratch_folder.h"

namespace warplight {
namespace {

using namespace std::string_literals;

class Files : public testing::Test {
 protected:
  ScratchFolder folder_;
  Random random_{5};
};

TEST_F(Files, LosslessFormatsKeepEverySampleDepthAndLayout) {
  for (const Format format : all_formats()) {
    const Image image = noise_image({{13, 7}, format}, random_);
    std::vector<std::string> names = {"été [1].TIF"};
    if (format.depth != Depth::f32) names.emplace_back("a[0].png");
    if (format.depth != Depth::f32 && !format.alpha) names.emplace_back("a.pnm");
    for (const std::string& name : names) {
      EXPECT_TRUE(save_image(image, folder_ / name).empty());
      EXPECT_TRUE(identical(load_image(folder_ / name), image)) << name;
    }
  }
}

TEST_F(Files, SamplesAreReadAndWrittenInTheFormatsOwnOrder) {
  folder_.write("in.ppm", "P6\n1 1\n65535\n\x01\x02\x03\x04\x05\x06");
  const Image image = load_image(folder_ / "in.ppm");
  EXPECT_EQ(samples_of(image), (std::vector<float>{0x102, 0x304, 0x506}));
  save_image(image, folder_ / "out.ppm");
  EXPECT_TRUE(folder_.read("out.ppm").ends_with("\n\x01\x02\x03\x04\x05\x06"));
}

TEST_F(Files, WhatAFormatCannotHoldGetsANotice) {
  const Image clear = image_of({{8, 8}, {Depth::f32, true, true}}, {0});
  EXPECT_TRUE(
      mentions(join(save_image(clear, folder_ / "a.jpg"), "; "), {"no alpha", "float", "8-bit"}));
  EXPECT_TRUE(identical(load_image(folder_ / "a.jpg"), image_of({{8, 8}, rgb8}, {255})));
}

TEST_F(Files, ATurnedPhotographIsReadUprightAndWrittenSo) {
  save_image(image_of({{16, 8}, rgb8}, {9}), folder_ / "plain.jpg", {.strip_metadata = true});
  // An EXIF segment whose one tag is orientation 6.
  const auto exif =
      "\xFF\xE1\0\x22"
      "Exif\0\0MM\0\x2A\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0"s;
  folder_.write("turned.jpg", folder_.read("plain.jpg").insert(2, exif));
  const Image upright = load_image(folder_ / "turned.jpg");
  EXPECT_EQ(upright.shape().size, (Size{8, 16}));
  for (const char* name : {"a.jpg", "a.png", "a.tif", "a.webp"}) {
    EXPECT_TRUE(save_image(upright, folder_ / name).empty()) << name;
    EXPECT_EQ(load_image(folder_ / name).shape().size, (Size{8, 16})) << name;
  }
}

TEST_F(Files, ATruncatedFileIsAnErrorAndNotAGrayPicture) {
  for (const std::string& name : {"a.jpg"s, "a.png"s, "a.tif"s, "a.ppm"s, "a.webp"s, "a.avif"s}) {
    save_image(noise_image({{200, 200}, rgb8}, random_), folder_ / name);
    const std::string whole = folder_.read(name);
    folder_.write(name, whole.substr(0, whole.size() / 2));
    EXPECT_TRUE(mentions(error_of([&] { load_image(folder_ / name); }), {"cut short", name}));
  }
}

TEST_F(Files, APngWithOneWrongBitInItsPixelsIsAnError) {
  // Noise is stored as it is, so the decoder itself meets nothing odd.
  save_image(noise_image({{200, 200}, rgb8}, random_), folder_ / "a.png");
  std::string bytes = folder_.read("a.png");
  bytes[bytes.size() / 2] ^= 1;
  folder_.write("a.png", bytes);
  EXPECT_TRUE(mentions(error_of([&] { load_image(folder_ / "a.png"); }), {"damaged", "checksum"}));
}

TEST_F(Files, ATruncatedFileIsAnErrorHoweverManyThreadsTheCodecHas) {
  const auto threads = limit_codec_threads(16);
  for (const std::string& name : {"a.jpg"s, "a.png"s}) {
    save_image(noise_image({{50, 40}, rgb8}, random_), folder_ / name);
    const std::string whole = folder_.read(name);
    folder_.write(name, whole.substr(0, whole.size() * 3 / 4));
    for (int attempt = 0; attempt < 100; ++attempt) {
      ASSERT_TRUE(mentions(error_of([&] { load_image(folder_ / name); }), {"cannot read", name}));
    }
  }
}

TEST_F(Files, SavingThroughALinkKeepsTheLinkAndThePermissions) {
  namespace fs = std::filesystem;
  folder_.write("real.png", "old");
  fs::permissions(folder_ / "real.png", fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("real.png", folder_ / "link.png");
  save_image(image_of({{1, 1}, gray8}, {7}), folder_ / "link.png");
  EXPECT_TRUE(fs::is_symlink(folder_ / "link.png"));
  EXPECT_EQ(samples_of(load_image(folder_ / "real.png")), std::vector<float>{7});
  EXPECT_EQ(fs::status(folder_ / "real.png").permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(Files, AChainFilesPathsAreRelativeToItAndEachIsReadOnce) {
  save_image(image_of({{1, 1}, gray8}, {7}), folder_ / "second.png");
  folder_.write("a.chain", "add image=second.png\n!add image=missing.png\n");
  StepFiles files;
  const Chain chain = load_chain(folder_ / "a.chain");
  const auto content = files.load(chain)[0].file("image").content;
  EXPECT_EQ(samples_of(content->image), std::vector<float>{7});
  EXPECT_EQ(files.load(chain)[0].file("image").content, content);
}

TEST(Presets, AreTheChainsThatTheDocsPromise) {
  EXPECT_TRUE(preset_named("inspection") ==
              parse_chain("gray | threshold level=128 | dilate shape=ellipse size=7 | resize "
                          "width=640 height=480 filter=linear"));
  EXPECT_TRUE(preset_named("edge-ramp") == parse_chain("convolve kernel=\"-1,-2,3\""));
  for (const Preset& preset : presets()) EXPECT_FALSE(preset_named(preset.name).empty());
}

TEST(Sample, IsDrawnAtAnySizeAndAlwaysAlike) {
  EXPECT_EQ(load_image("sample:1x1").shape(), (Shape{{1, 1}, rgb8}));
  EXPECT_TRUE(identical(load_image("sample:301x7"), load_image("sample:301x7")));
  EXPECT_TRUE(mentions(error_of([] { load_image("sample:0x5"); }), {"sample:6000x4000"}));
  EXPECT_TRUE(mentions(error_of([] { load_image("sample:99999x99999"); }), {"2 gigapixels"}));
}

}  // namespace
}  // namespace warplight
