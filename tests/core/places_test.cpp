#include <gtest/gtest.h>

#include <random>

#include "core/ops/resize.h"
#include "core/ops/warps/estimate.h"

// Kernels find places without doubles. The same formulas in doubles say what they must find.
namespace warplight {
namespace {

class Places : public testing::Test {
 protected:
  double within(double most) { return std::uniform_real_distribution(-most, most)(random_); }

  /// Returns the share of places that needed doubles.
  template <class Map>
  double expect_same_places(const Map& map, int side) {
    constexpr int count = 4000;
    const PlaceEstimate<Map> estimate(map);
    int unsure = 0;
    for (int i = 0; i < count; ++i) {
      const int x = static_cast<int>(random_() % side);
      const int y = static_cast<int>(random_() % side);
      bool is_sure = true;
      const WarpPlace found = estimate.place(x, y, i % 2 == 0, is_sure);
      const WarpPlace wanted = map.place(x, y, i % 2 == 0);
      unsure += is_sure ? 0 : 1;
      EXPECT_TRUE(!is_sure || (found.x == wanted.x && found.y == wanted.y)) << x << ", " << y;
    }
    return 1. * unsure / count;
  }

  std::mt19937 random_{1};
};

TEST_F(Places, OfAUsualWarpSeldomNeedDoubles) {
  constexpr int maps = 200;
  std::array<double, 3> unsure = {};
  for (int i = 0; i < maps; ++i) {
    const PerspectiveMap slanted{{{{{1 + within(0.5), within(0.5), within(900)},
                                    {within(0.5), 1 + within(0.5), within(900)},
                                    {within(5e-5), within(5e-5), 1}}}}};
    const Matrix3 camera{
        {{{5000 + within(900), 0, 3000 + within(90)}, {0, 5000, 3000}, {0, 0, 1}}}};
    LensMap lens{{camera.rows, camera.inverse().rows, {}, i % 2 == 0}};
    for (double& coefficient : lens.coefficients) coefficient = within(0.2);
    unsure[0] += expect_same_places(AffineMap{slanted}, 6000) / maps;
    unsure[1] += expect_same_places(slanted, 6000) / maps;
    unsure[2] += expect_same_places(lens, 6000) / maps;
  }
  // Doubles then hold up no more than one warp of threads in thirty.
  for (const double share : unsure) EXPECT_LT(share, 1e-3);
}

TEST_F(Places, AtTiesAndHorizonsAndAnyScaleAreRightOrUnsure) {
  const auto tenths = [&](double most) { return std::rint(10 * within(most)) / 10; };
  for (int i = 0; i < 600; ++i) {
    PerspectiveMap map{{{{{tenths(2), tenths(2), tenths(50) + 1. / 64},
                          {tenths(2) / 2048, tenths(2), tenths(1e5)},
                          {tenths(i % 3) / 100, tenths(i % 3) / 100, 1}}}}};
    expect_same_places(AffineMap{map}, 300);
    const double scale = std::pow(10, std::rint(within(45)));
    for (auto& row : map.rows) {
      for (double& weight : row) weight *= i % 2 == 0 ? scale : 1;
    }
    expect_same_places(map, i % 5 == 0 ? 16'000'000 : 300);
    LensMap lens{
        {Matrix3::diagonal(90, 90, 1).rows, Matrix3::diagonal(0.01, 0.01, 1).rows, {}, true}};
    for (double& coefficient : lens.coefficients)
      coefficient = tenths(i % 4) * (i % 7 == 0 ? 1e5 : 1);
    expect_same_places(lens, 300);
  }
}

TEST_F(Places, TheNearestPixelFallsShortWhereDoublesDo) {
  int short_ones = 0;
  for (int from = 1; from < 160; ++from) {
    for (int to = 1; to < 160; ++to) {
      const NearestStep step(from, to);
      for (int i = 0; i < 2 * to; ++i) {
        const int index = i < to ? i : to * static_cast<int>(random_() % 100'000);
        const auto wanted = static_cast<int>(index * (1 / (1. * to / from)));
        ASSERT_EQ(step.times(index), wanted) << index << " of " << from << " to " << to;
        short_ones += wanted < std::int64_t{index} * from / to ? 1 : 0;
      }
    }
  }
  EXPECT_GT(short_ones, 0);
}

}  // namespace
}  // namespace warplight
