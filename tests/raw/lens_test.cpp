#include <lensfun.h>

#include "core/image/colour.h"
#include "core/image/colour_space.h"
#include "engine/editing/adjustments.h"
#include "engine/editing/lens_change.h"
#include "engine/editing/look.h"
#include "engine/raw/lens_database.h"
#include "raw/raw_test.h"
#include "support/regions.h"

namespace warplight {
namespace {

constexpr Size size{600, 400};

/// A lens with all three corrections, that was calibrated on a larger sensor than this camera's.
CameraSettings shot() { return {"Canon", "Canon EOS 550D", "EF24-70mm f/2.8L II USM", "", 24, 4}; }

/// In linear light, every colour of a pixel is `light(x, y)`.
Image photograph(const std::function<float(int, int)>& light,
                 const CameraSettings& settings = shot()) {
  Image image({size, {Depth::f32}});
  for_each_pixel(Rect::of(size), [&](int x, int y) {
    store_pixel(image.rows(), x, y, Pixel{}.with_gray(linear_to_srgb(light(x, y))));
  });
  Exif exif;
  settings.fill(exif);
  auto metadata = std::make_shared<Metadata>();
  metadata->exif = exif.bytes();
  image.metadata = metadata;
  return image;
}

float column_light(int x, int /*y*/) { return static_cast<float>(x + 100) / 1000; }
float row_light(int /*x*/, int y) { return static_cast<float>(y + 100) / 1000; }

class LensCorrection : public BackendTest {
 protected:
  Pixel light_at(std::string_view chain, const Image& image, int x, int y) {
    const Plan plan = plan_chain(fitted_to(parse_chain(chain), image), image.shape());
    Workspace workspace(make_backend(GetParam()), Workspace::Keep::nothing);
    workspace.set_source(image);
    return load_pixel(render_part(workspace, plan, {x, y, 1, 1}).rows(), 0, 0).map(srgb_curve);
  }
  /// Where each colour of a result's pixel was taken from, along the axis of a ramp.
  Pixel origin_at(std::string_view chain, const Image& ramp, int x, int y) {
    return light_at(chain, ramp, x, y)
        .map(light_at(chain, gray_, x, y),
             [](float light, float half) { return 1000 * light / (2 * half) - 100; });
  }

  const Image gray_ = photograph([](int /*x*/, int /*y*/) { return 0.5F; });
  const Image columns_ = photograph(column_light);
  const Image rows_ = photograph(row_light);
};

TEST_P(LensCorrection, AProfileMovesAndLightensAsLensfunItselfDoes) {
  lfDatabase database;
  ASSERT_EQ(database.Load(), LF_NO_ERROR);
  const lfCamera** cameras = database.FindCameras("Canon", "Canon EOS 550D");
  const lfLens** lenses =
      database.FindLenses(cameras[0], nullptr, "Canon EF 24-70mm f/2.8L II USM");
  lfModifier modifier(lenses[0], cameras[0]->CropFactor, size.width, size.height);
  constexpr int all = LF_MODIFY_DISTORTION | LF_MODIFY_TCA | LF_MODIFY_VIGNETTING;
  ASSERT_EQ(modifier.Initialize(lenses[0], LF_PF_F32, 24, 4, 1000, 1, LF_RECTILINEAR, all, false),
            all);
  for (const auto& [x, y] : {std::pair(30, 25), {560, 200}, {300, 370}, {420, 120}}) {
    alignas(16) std::array<float, 8> places{};
    modifier.ApplySubpixelGeometryDistortion(static_cast<float>(x), static_cast<float>(y), 1, 1,
                                             places.data());
    const Pixel across = origin_at("lens zoom=1", columns_, x, y);
    const Pixel down = origin_at("lens zoom=1", rows_, x, y);
    for (std::size_t colour = 0; colour < 3; ++colour) {
      // OpenCV's cubic is up to 0.05 off on a ramp.
      EXPECT_NEAR(across.channel(static_cast<int>(colour)), places.at(2 * colour), 0.1)
          << x << "," << y;
      EXPECT_NEAR(down.channel(static_cast<int>(colour)), places.at(2 * colour + 1), 0.1)
          << x << "," << y;
    }
    alignas(16) std::array<float, 4> light = {0.5F, 0.5F, 0.5F};
    modifier.ApplyColorModification(light.data(), places[2], places[3], 1, 1,
                                    LF_CR_3(RED, GREEN, BLUE), 0);
    EXPECT_NEAR(light_at("lens zoom=1", gray_, x, y).g, light[1], 0.005);
    EXPECT_GT(light[1], 0.51);
  }
  lf_free(static_cast<void*>(lenses));
  lf_free(static_cast<void*>(cameras));
}

TEST_P(LensCorrection, EachSliderActsAsItsHelpSays) {
  const auto column_for = [&](const char* values, int x, int y) {
    return origin_at(concat("lens profile=false zoom=1 ", values), columns_, x, y);
  };
  // 200 pixels from the centre is r = 0.555.
  EXPECT_NEAR(column_for("distortion=100", 500, 200).g, 299.5 + 200.5 * (1 - 0.2 * 0.309), 0.1);
  const Pixel fringes = column_for("red-fringe=100 blue-fringe=-100", 500, 200);
  EXPECT_NEAR(fringes.r - fringes.g, 0.6, 0.1);
  EXPECT_NEAR(fringes.b - fringes.g, -0.6, 0.1);
  EXPECT_LT(column_for("vertical=50", 500, 50).g, 490);
  EXPECT_GT(column_for("vertical=50", 500, 350).g, 510);
  EXPECT_LT(origin_at("lens profile=false zoom=1 horizontal=50", rows_, 100, 350).g, 340);
  EXPECT_NEAR(light_at("lens profile=false vignetting=50", gray_, 0, 0).g, 1, 0.005);
  EXPECT_NEAR(light_at("lens profile=false vignetting=50", gray_, 300, 200).g, 0.5, 1e-4);
}

TEST_P(LensCorrection, NoCornerIsEmptyUnlessAZoomIsGiven) {
  for (const std::string values :
       {"distortion=-100", "vertical=100 horizontal=-60", "distortion=100 vertical=-30"}) {
    const Image result = run_on(*backend_, "lens profile=false " + values, gray_);
    EXPECT_TRUE(within({.deep = 1e-4}, result, gray_)) << values;
  }
  EXPECT_EQ(light_at("lens profile=false distortion=-100 zoom=1", gray_, 0, 0).g, 0);
}

ON_ALL_BACKENDS(LensCorrection);

TEST(LensProfiles, OneThatIsNotFoundChangesNothingAndSaysWhy) {
  Runner cpu(BackendKind::cpu);
  const auto notice_for = [&](const CameraSettings& settings) {
    const Image image = photograph(column_light, settings);
    const std::vector<std::string> notices = lens_notices(fitted_to(parse_chain("lens"), image));
    EXPECT_EQ(notices.empty(), !identical(run_on(cpu, "lens", image), image));
    return join(notices, "");
  };
  EXPECT_EQ(notice_for(shot()), "");
  EXPECT_EQ(notice_for({"Canon", "PowerShot G2", "", "", 7, 4}), "");
  EXPECT_EQ(notice_for({"Nikon", "D700", "Nikon AF-S Nikkor 50mm f/1.4G", "", 50, 2}), "");
  EXPECT_TRUE(mentions(notice_for({}), {"no EXIF"}));
  EXPECT_TRUE(mentions(notice_for({"Canon", "Canon EOS 550D", "", "", 24}), {"names no lens"}));
  EXPECT_TRUE(mentions(notice_for({"Canon", "Canon EOS 550D", "Nobody 31mm f/9", "", 31}),
                       {"Nobody 31mm"}));
  EXPECT_TRUE(
      mentions(notice_for({"Canon", "Canon EOS 550D", shot().lens, "", 300}), {shot().lens}));
  EXPECT_TRUE(mentions(notice_for({"Nobody", "Q999", "", "", 24}), {"Q999"}));
}

TEST(LensProfiles, WhatOneEntryOfALensLacksComesFromAnother) {
  // On this size of sensor, only its distortion was measured.
  const Image image =
      photograph(column_light, {"Canon", "Canon EOS 550D", "EF24-105mm f/4L IS USM", "", 24, 4});
  const LensProfile found = *lens_profile_for(image.metadata->exif);
  EXPECT_EQ(found.name, "Canon EF 24-105mm f/4L IS USM");
  EXPECT_NE(found.distortion, LensProfile().distortion);
  EXPECT_NE(found.red, LensProfile().red);
  EXPECT_NE(found.falloff, LensProfile().falloff);
}

TEST(LensProfiles, OneIsRefusedAfterACrop) {
  const Image image = photograph(column_light);
  EXPECT_TRUE(mentions(error_of([&] { fitted_to(parse_chain("crop x=50 | lens"), image); }),
                       {"step 2", "crop", "whole frame"}));
  EXPECT_NO_THROW(fitted_to(parse_chain("resize scale=0.5 | rotate | lens | crop x=5"), image));
}

TEST(LensProfiles, WhatWasDrawnStaysOnItsSubjectWhenTheLensChanges) {
  const auto is_speck = [](int x, int y) { return std::hypot(x - 120, y - 90) < 4; };
  const Image image = photograph([&](int x, int y) { return is_speck(x, y) ? 0.9F : 0.1F; });
  const Adjustment& vertical =
      *std::ranges::find(adjustments(), "vertical", &Adjustment::parameter);
  Runner cpu(BackendKind::cpu);
  const auto brightest = [&](const Chain& chain) {
    const Image result = cpu.run(fitted_to(chain, image), image);
    float most = 0;
    for_each_pixel(Rect::of(size),
                   [&](int x, int y) { most = std::max(most, load_pixel(result.rows(), x, y).g); });
    return srgb_curve(most);
  };
  // Left where it is, a patch misses its speck.
  EXPECT_GT(brightest(with_amount(parse_chain("heal strokes='0.2,0.225'"), vertical, {}, 100)),
            0.8);
  const std::string darken = " as=m | exposure stops=-4 mask=@m";
  for (const std::string& drawn :
       {std::string("heal strokes='size=0.03 dx=0.1 dy=0 0.2,0.225'"),
        "mask-brush strokes='0.2,0.225' size=0.03 softness=0.1" + darken,
        "mask-radial x=0.2 y=0.225 width=0.03 height=0.04 feather=0.1" + darken,
        "mask-linear x1=0.21 y1=0.225 x2=0.215 y2=0.225" + darken,
        "mask-polygon points='0.185,0.2; 0.215,0.2; 0.215,0.25; 0.185,0.25'" + darken}) {
    Chain chain = parse_chain(drawn);
    const auto change_to = [&](const Chain& changed) {
      chain = with_drawings_in_place(chain, changed, image);
      EXPECT_LT(brightest(chain), 0.3) << chain_line(chain);
    };
    change_to(with_lens_profile(chain, true));
    for (const double amount : {40, -40, 100, 0})
      change_to(with_amount(chain, vertical, {}, amount));
    change_to(with_lens_profile(chain, false));
  }
}

TEST(LensProfiles, ALookTakesOneWithoutItsTiltToPicturesWithNothingOfTheirOwn) {
  const Chain look = look_of(parse_chain("lens distortion=5 vertical=30 zoom=1.2 | invert"));
  EXPECT_EQ(look, parse_chain("lens distortion=5 | invert"));
  EXPECT_EQ(with_look(parse_chain("gray"), look), look);
  EXPECT_EQ(without_lens(look), parse_chain("invert"));
  for (const std::string own : {"lens vertical=9", "heal strokes='0.5,0.5'", "crop x=5"})
    EXPECT_EQ(with_look(parse_chain(own), look), parse_chain(own + " | invert"));
}

TEST(LensProfiles, InTheWindowItComesBeforeMasksWhichAreThenMeasuredAfterIt) {
  const Chain chain = with_lens_profile(
      parse_chain("develop | mask-range from=@source as=m | exposure stops=1 mask=@m | crop x=5"),
      true);
  EXPECT_EQ(
      chain_line(chain),
      chain_line(parse_chain("develop | lens as=corrected1 | mask-range from=@corrected1 as=m | "
                             "exposure stops=1 mask=@m | crop x=5")));
  EXPECT_TRUE(uses_lens_profile(chain));
  EXPECT_TRUE(with_lens_profile(with_lens_profile({}, true), false).empty());
}

}  // namespace
}  // namespace warplight
