#include "render/sleep_watch.h"

#include <gtest/gtest.h>

#include <QTest>

namespace warplight {
namespace {

TEST(SleepWatch, TellsOnceOfEachSleep) {
  int wakings = 0;
  int readings = 0;
  const SleepWatch watch([&] { ++wakings; }, [&] { return ++readings < 3 ? 9000. : 70'000.; });
  ASSERT_TRUE(QTest::qWaitFor([&] { return readings >= 4; }, 60'000));
  EXPECT_EQ(wakings, 1);
}

}  // namespace
}  // namespace warplight
