#include <gtest/gtest.h>

#include "core/chain/chain_text.h"
#include "core/plan/plan.h"
#include "cpu/estimate.h"
#include "cpu/strips.h"
#include "tests/support/images.h"

namespace warplight {
namespace {

std::vector<Rect> strips_for(Rect region, int halo, int threads, double pixel_ns = 1) {
  return strips_for_threads(
      region, {6 * static_cast<std::size_t>(region.size().area()), halo, pixel_ns}, threads);
}

TEST(CpuStrips, CoverEachPixelOnce) {
  for (const Rect region : {Rect{0, 0, 1, 1}, {3, 5, 700, 2}, {33, 1, 611, 97}, {0, 9, 5, 400}}) {
    for (const int halo : {0, 1, 7, 180}) {
      for (const int threads : {1, 2, 7, 12, 16}) {
        std::vector<int> visits(region.size().area());
        for (const Rect strip : strips_for(region, halo, threads, threads == 7 ? 1e6 : 1)) {
          ASSERT_EQ(strip.overlap(region), strip);
          for_each_pixel(strip, [&](int x, int y) {
            ++visits.at(static_cast<std::size_t>(y - region.y) * region.width + x - region.x);
          });
        }
        EXPECT_EQ(std::ranges::count(visits, 1), std::ssize(visits)) << halo << " " << threads;
      }
    }
  }
}

TEST(CpuStrips, ManyThreadsShareAShortRegionByColumns) {
  for (const int threads : {6, 7, 12, 16}) {
    const std::vector<Rect> strips = strips_for({0, 1000, 6000, 250}, 180, threads);
    EXPECT_EQ(std::ssize(strips), threads);
    for (const Rect strip : strips) EXPECT_EQ(strip.height, 250);
  }
}

TEST(CpuStrips, AreWholeRowsWhereTheHaloIsSmall) {
  const std::vector<Rect> strips = strips_for({0, 0, 6000, 4000}, 3, 16);
  EXPECT_EQ(strips.size() % 16, 0);
  for (const Rect strip : strips) EXPECT_EQ(strip.width, 6000);
}

TEST(CpuStrips, ABlurIsChargedForTheRowsOfItsHalo) {
  const Pass pass = plan_chain(parse_chain("blur sigma=10"), {{600, 400}, rgb8}).passes.at(0);
  // 61 taps: 120 rows are summed across, and 60 down.
  EXPECT_DOUBLE_EQ(region_ns(pass, {0, 100, 600, 60}), pixel_ns(pass) * 600 * (120 + 60) / 2);
  EXPECT_DOUBLE_EQ(region_ns(pass, {0, 0, 600, 400}), pixel_ns(pass) * 600 * 400);
}

}  // namespace
}  // namespace warplight
