#include "core/image/pool.h"

#include <gtest/gtest.h>

#include "core/image/image.h"

namespace warplight {
namespace {

constexpr std::size_t large = 640 << 10;

TEST(Pool, WithRoomToSpareASmallUserTakesALargeIdleBuffer) {
  Pool pool(allocate_host_memory);
  const std::byte* first = pool.acquire(large).get();
  EXPECT_EQ(pool.acquire(1000).get(), first);
}

TEST(Pool, UnderATightLimitALargeIdleBufferWaitsForALargeUser) {
  Pool pool(allocate_host_memory);
  pool.set_limit(megabyte);
  const std::byte* first = pool.acquire(large).get();
  const Buffer small = pool.acquire(1000);
  EXPECT_EQ(pool.acquire(large).get(), first);
}

}  // namespace
}  // namespace warplight
