#include <QSlider>
#include <iostream>

#include "core/chain_text.h"
#include "engine/image_file.h"
#include "engine/workspace.h"
#include "render/interop_advice.h"
#include "tests/support/errors.h"
#include "tests/support/gpu.h"
#include "tests/ui/window_test.h"

namespace warplight {
namespace {

TEST(InteropAdvice, EachCauseHasItsOwnCure) {
  const auto words = [](std::string_view renderer, std::string_view kernel = "6.1.0-18-amd64") {
    const InteropStatus status = explain_missing_interop(renderer, kernel);
    return status.problem + "; " + status.cure;
  };
  EXPECT_TRUE(
      mentions(words("Mesa Intel(R) UHD Graphics"), {"Intel", "hybrid", "PRIME_RENDER_OFFLOAD=1"}));
  EXPECT_TRUE(mentions(words("D3D12 (NVIDIA GeForce RTX 3060)", "5.15.1-microsoft-standard-WSL2"),
                       {"WSL", "Linux itself"}));
  EXPECT_TRUE(mentions(words("llvmpipe (LLVM 15.0.6, 256 bits)"), {"software", "NVIDIA's driver"}));
  EXPECT_TRUE(mentions(words("NVIDIA GeForce RTX 3060/PCIe/SSE2"), {"CUDA_VISIBLE_DEVICES"}));
}

class GpuFaultsTest : public WindowTest {
 protected:
  /// Has a kernel write where there is no memory, which ends CUDA for the whole process.
  static std::string break_cuda() {
    Workspace workspace(make_backend(BackendKind::cuda), Workspace::Keep::nothing);
    workspace.set_source(image_of({{64, 64}, rgba8}, {1}));
    const Shape shape = workspace.source().shape();
    Target nowhere{Target::Kind::device_rows, packed_rows(shape, shape.bounds())};
    nowhere.rows.data = std::bit_cast<std::byte*>(std::uintptr_t{4096});
    return error_of(
        [&] { workspace.render(plan_chain(parse_chain("invert"), shape), nowhere, {}); });
  }

  void edit_through_a_fatal_error() {
    open(image_of({{64, 48}, rgb8}, {10, 20, 30}), "add value=0", BackendKind::cuda);
    control<QSlider>(0, "value").setValue(5);
    settle();
    ASSERT_TRUE(mentions(break_cuda(), {"error 700"}));
    window_->document().add_step(operation_named("invert"));
    EXPECT_EQ(middle_colour(), levels(240, 230, 220));
    EXPECT_EQ(frame_.route.backend, BackendKind::cpu);
    EXPECT_TRUE(says("now run on the CPU") && says("error 700"));
    press("Ctrl+Z");
    EXPECT_EQ(middle_colour(), levels(15, 25, 35));
    window_->exporter().export_to(path("result.png"));
    ASSERT_TRUE(eventually([this] { return !window_->exporter().is_busy(); }));
    EXPECT_TRUE(
        identical(load_image(folder_ / "result.png"), image_of({{64, 48}, rgb8}, {15, 25, 35})));
  }

  /// Ends a death test's own process, with its failures where the first process shows them.
  [[noreturn]] void leave() {
    window_.reset();
    for (const ScratchFolder* folder : {&folder_, &home_})
      std::filesystem::remove_all(*folder / "");
    const testing::TestResult& result =
        *testing::UnitTest::GetInstance()->current_test_info()->result();
    for (int i = 0; i < result.total_part_count(); ++i) std::cerr << result.GetTestPartResult(i);
    std::_Exit(HasFailure() ? 1 : 0);
  }
};

TEST_F(GpuFaultsTest, AfterAFatalErrorTheEditorSaysSoAndCarriesOnWithTheCpu) {
  if (std::getenv("WARPLIGHT_INJECT_GPU_FAULT") == nullptr) {
    GTEST_SKIP() << "Skipped because it can stop the card's graphics; see docs/building.md";
  }
  SKIP_WITHOUT_GPU();
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT((edit_through_a_fatal_error(), leave()), testing::ExitedWithCode(0), "");
}

TEST_F(GpuFaultsTest, TheStatusBarHasTheCauseAndCureOfAMissingGpu) {
  const CudaStatus status = cuda_status();
  if (status.usable()) GTEST_SKIP() << "Skipped because there is a GPU";
  open_flat({10, 20, 30}, "");
  EXPECT_TRUE(says(QString::fromStdString(status.problem + "; " + status.cure)));
}

}  // namespace
}  // namespace warplight
