#include "kernels/runtime/device.h"
#include "render/interop_advice.h"
#include "tests/support/errors.h"
#include "tests/ui/window_test.h"

namespace warplight {
namespace {

TEST(InteropAdvice, EachCauseHasItsOwnCure) {
  const auto words = [](std::string_view renderer, std::string_view kernel = "6.1.0-18-amd64") {
    const InteropStatus status = explain_missing_interop(renderer, kernel);
    return status.problem + "; " + status.cure;
  };
  EXPECT_FALSE(contains(words("Quadro RTX 4000/PCIe/SSE2"), "hybrid"));
  EXPECT_TRUE(
      mentions(words("Mesa Intel(R) UHD Graphics"), {"Intel", "hybrid", "PRIME_RENDER_OFFLOAD=1"}));
  EXPECT_TRUE(mentions(words("D3D12 (NVIDIA GeForce RTX 3060)", "5.15.1-microsoft-standard-WSL2"),
                       {"WSL", "Linux itself"}));
  EXPECT_TRUE(mentions(words("llvmpipe (LLVM 15.0.6, 256 bits)"), {"software", "NVIDIA's driver"}));
  EXPECT_TRUE(mentions(words("NVIDIA GeForce RTX 3060/PCIe/SSE2"), {"CUDA_VISIBLE_DEVICES"}));
}

using MissingGpuTest = WindowTest;

TEST_F(MissingGpuTest, TheStatusBarHasItsCauseAndCure) {
  const CudaStatus status = cuda_status();
  if (status.usable()) GTEST_SKIP() << "Skipped because there is a GPU";
  open_flat({10, 20, 30}, "");
  EXPECT_TRUE(says(QString::fromStdString(status.problem + "; " + status.cure)));
}

}  // namespace
}  // namespace warplight
