#include "engine/run/forecast.h"

#include <gtest/gtest.h>

namespace warplight {
namespace {

TEST(Forecast, AsksTheCardItsSpeedOnlyWhereThatDecides) {
  int questions = 0;
  // The kernels take 1000 ms on the slowest card.
  const auto choice = [&](double cpu_ms, double speed) {
    const auto ask = [&](int /*device*/) {
      ++questions;
      return speed;
    };
    return Forecast{.instructions_per_ms = ask, .cpu_ms = cpu_ms, .operations = 3.2e11}.sooner();
  };
  EXPECT_EQ(choice(250, 4e10), BackendKind::cpu);
  EXPECT_EQ(choice(1400, 8e8), BackendKind::cuda);
  EXPECT_EQ(questions, 0);
  EXPECT_EQ(choice(600, 4e10), BackendKind::cuda);
  EXPECT_EQ(choice(600, 1.4e9), BackendKind::cpu);
  EXPECT_EQ(questions, 2);
}

}  // namespace
}  // namespace warplight
