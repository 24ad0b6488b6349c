#include "kernels/runtime/constant_ring.h"

#include <gtest/gtest.h>

namespace warplight {
namespace {

// The ring never touches its memory, so the host's stands in for a device's.
TEST(ConstantRing, TheWeightAfterAKernelsLastLiesInsideTheBlock) {
  for (const std::size_t budget : {megabyte / 8, megabyte / 2, no_limit}) {
    for (std::size_t side = 1; side <= 63; ++side) {
      std::span<std::byte> block;
      Pool pool([&](std::size_t bytes) {
        Buffer buffer = allocate_host_memory(bytes);
        block = {buffer.get(), bytes};
        return buffer;
      });
      pool.set_limit(budget);
      ConstantRing ring(nullptr, pool);
      const std::size_t weights = side * side;
      const std::byte* first =
          ring.find_or_fill("kernel", weights * sizeof(float), [](std::byte* /*to*/) {});
      EXPECT_LE(first - block.data() + (weights + 1) * sizeof(float), block.size())
          << "side " << side << ", budget " << budget;
    }
  }
}

}  // namespace
}  // namespace warplight
