#include <QClipboard>
#include <QGuiApplication>
#include <QSlider>
#include <iostream>

#include "core/chain/chain_text.h"
#include "engine/files/image_file.h"
#include "engine/run/workspace.h"
#include "tests/support/cuda_faults.h"
#include "tests/support/errors.h"
#include "tests/ui/interop_skip.h"
#include "tests/ui/window_test.h"

namespace warplight {
namespace {

/// The error ends CUDA for the whole process, so each test runs in one of its own.
class FatalErrorTest : public WindowTest {
 protected:
  void SetUp() override { SKIP_WITHOUT_GPU(); }

  void in_its_own_process(const std::function<void()>& test) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    EXPECT_EXIT((test(), leave()), testing::ExitedWithCode(0), "");
  }

  /// With one edit made on the GPU, and nothing else using it.
  void start_editing(BackendChoice backend = BackendKind::cuda) {
    open(source_, "add value=0", backend);
    window_->profiler().set_automatic(false);
    control<QSlider>(0, "value").setValue(5);
    window_->comparer().set_in_sight(false);
    EXPECT_EQ(middle_colour(), levels(15, 25, 35));
    EXPECT_EQ(frame_.route.backend, BackendKind::cuda);
    QObject::connect(&window_->renderer(), &Renderer::failed,
                     [](const RenderFailure& failure) { ADD_FAILURE() << failure.message; });
  }

  void expect_the_cpu_shows(const std::vector<int>& colour) {
    ASSERT_TRUE(eventually([this] { return says("now run on the CPU"); }));
    EXPECT_EQ(middle_colour(), colour);
    EXPECT_EQ(frame_.route.backend, BackendKind::cpu);
    EXPECT_TRUE(mentions(frame_.route.reason, {concat("error ", error_), "start Warplight again"}));
    EXPECT_EQ(window_->comparer().sides_compared().backends[0], BackendKind::cpu);
  }

  void expect_an_export_of_the_edit() {
    window_->exporter().export_to(path("result.png"));
    ASSERT_TRUE(eventually([this] { return !window_->exporter().is_busy(); }));
    EXPECT_TRUE(identical(load_image(folder_ / "result.png"), edited_));
  }

  /// The edit needs new memory and new textures.
  void edit_undo_and_export() {
    window_->document().set_chain(parse_chain("add value=5 | invert | resize scale=9 | dilate"));
    expect_the_cpu_shows(levels(240, 230, 220));
    press("Ctrl+Z");
    EXPECT_EQ(middle_colour(), levels(15, 25, 35));
    expect_an_export_of_the_edit();
  }

  const Image source_ = image_of({{64, 48}, rgb8}, {10, 20, 30});
  const Image edited_ = image_of({{64, 48}, rgb8}, {15, 25, 35});
  int error_ = cuda_illegal_address;

 private:
  /// With its failures where the first process shows them.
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

class FatalErrorInAnEdit : public FatalErrorTest, public testing::WithParamInterface<const char*> {
 protected:
  void SetUp() override { skip_without_interop(); }
};

TEST_P(FatalErrorInAnEdit, LeavesTheEditsRunningOnTheCpu) {
  in_its_own_process([this] {
    start_editing();
    ASSERT_EQ(frame_.route.path, "CUDA → GL direct") << frame_.route.reason;
    end_cuda({GetParam()});
    edit_undo_and_export();
  });
}

// All but the first two come while CUDA has the texture.
INSTANTIATE_TEST_SUITE_P(DirectPath, FatalErrorInAnEdit,
                         testing::Values("cudaGraphicsGLRegisterImage", "cudaGraphicsMapResources",
                                         "cudaMalloc", "cudaGetLastError", "cudaStreamSynchronize",
                                         "cudaGraphicsUnmapResources"),
                         [](const auto& test) { return std::string(test.param); });

TEST_F(FatalErrorTest, InTheFirstFrameStillGivesAPicture) {
  in_its_own_process([this] {
    end_cuda({"cudaStreamSynchronize"});
    open(source_, "add value=5");
    expect_the_cpu_shows(levels(15, 25, 35));
  });
}

TEST_F(FatalErrorTest, ThatCudaDoesNotCallFatalIsKnownByItsLasting) {
  in_its_own_process([this] {
    start_editing();
    error_ = cuda_unknown_error;
    end_cuda({.error = error_});
    edit_undo_and_export();
  });
}

TEST_F(FatalErrorTest, InAStreamedPictureLeavesTheEditsRunningOnTheCpu) {
  in_its_own_process([this] {
    gpu_memory_ = 64 * megabyte;
    open(image_of({{3000, 2000}, rgb8}, {10, 20, 30}), "", BackendKind::cuda);
    ASSERT_TRUE(says("too large to keep on the GPU"));
    window_->profiler().set_automatic(false);
    window_->comparer().set_in_sight(false);
    end_cuda({"cudaGetLastError", 2});
    window_->document().set_chain(parse_chain("dilate | add value=5"));
    expect_the_cpu_shows(levels(15, 25, 35));
  });
}

class FatalErrorInAnExport : public FatalErrorTest, public testing::WithParamInterface<int> {};

// The image is large enough for several streams, each with its own thread.
TEST_P(FatalErrorInAnExport, HasTheCpuWriteTheFile) {
  in_its_own_process([this] {
    start_editing();
    Random random(1);
    const Image noise = noise_image({{4000, 3000}, rgb8}, random);
    window_->document().open(noise, "noise", parse_chain("invert | median | invert"));
    settle();
    end_cuda({.calls_before = GetParam()});
    window_->exporter().export_to(path("result.ppm"));
    ASSERT_TRUE(eventually([this] { return !window_->exporter().is_busy(); }));
    EXPECT_TRUE(says("now run on the CPU"));
    Workspace cpu(make_backend(BackendKind::cpu), Workspace::Keep::nothing);
    cpu.set_source(noise);
    EXPECT_TRUE(identical(load_image(folder_ / "result.ppm"),
                          cpu.render_image(plan_chain(parse_chain("median"), noise.shape()))));
  });
}

INSTANTIATE_TEST_SUITE_P(AfterCalls, FatalErrorInAnExport, testing::Values(0, 3, 10, 40, 120, 250),
                         testing::PrintToStringParamName());

TEST_F(FatalErrorTest, InACopyHasTheCpuFillTheClipboard) {
  in_its_own_process([this] {
    start_editing();
    end_cuda({"cudaStreamSynchronize"});
    window_->exporter().copy_to_clipboard();
    ASSERT_TRUE(eventually([this] { return says("Copied the result"); }));
    EXPECT_EQ(levels(QGuiApplication::clipboard()->image().pixelColor(1, 1)), levels(15, 25, 35));
    expect_the_cpu_shows(levels(15, 25, 35));
  });
}

TEST_F(FatalErrorTest, KeepsTheDeviceMenuFromGoingBackToThatGpu) {
  in_its_own_process([this] {
    start_editing();
    end_cuda({});
    edit_undo_and_export();
    for (QAction* item : window_->findChildren<QAction*>()) {
      if (item->text().startsWith("GPU &0")) item->trigger();
    }
    EXPECT_TRUE(says("That GPU cannot be used: CUDA failed while"));
    EXPECT_EQ(middle_colour(), levels(15, 25, 35));
    EXPECT_EQ(frame_.route.backend, BackendKind::cpu);
  });
}

TEST_F(FatalErrorTest, InAProfileIsToldWithoutAnotherEdit) {
  in_its_own_process([this] {
    start_editing({});
    end_cuda({"cudaEventRecord"});
    window_->profiler().set_automatic(true);
    expect_the_cpu_shows(levels(15, 25, 35));
    ASSERT_TRUE(eventually([this] { return window_->profiler().is_current(); }));
    EXPECT_EQ(window_->profiler().profile()->run(BackendKind::cuda), nullptr);
  });
}

TEST_F(FatalErrorTest, InAComparisonIsToldWithoutAnotherEdit) {
  in_its_own_process([this] {
    start_editing({});
    end_cuda({"cudaStreamSynchronize"});
    window_->comparer().compare();
    expect_the_cpu_shows(levels(15, 25, 35));
  });
}

TEST_F(FatalErrorTest, InABatchLetsItBeTriedAgainOnTheCpu) {
  in_its_own_process([this] {
    save_image(source_, folder_ / "a.png");
    start_editing();
    end_cuda({"cudaStreamSynchronize"});
    answer_with("Export");
    press("Ctrl+B");
    ASSERT_TRUE(eventually([this] { return says("The chain was not applied"); }));
    expect_the_cpu_shows(levels(15, 25, 35));
    click("Try again");
    ASSERT_TRUE(eventually([this] { return says("Wrote 1 file"); }));
    EXPECT_TRUE(identical(load_image(folder_ / "edited/a.png"), edited_));
  });
}

TEST_F(FatalErrorTest, OfAKernelThatReallyFaultsLeavesTheEditsRunningOnTheCpu) {
  if (std::getenv("WARPLIGHT_INJECT_GPU_FAULT") == nullptr) {
    GTEST_SKIP() << "Skipped because it can stop the card's graphics; see docs/building.md";
  }
  in_its_own_process([this] {
    start_editing();
    Workspace workspace(make_backend(BackendKind::cuda), Workspace::Keep::nothing);
    workspace.set_source(image_of({{64, 64}, rgba8}, {1}));
    const Shape shape = workspace.source().shape();
    Target nowhere{Target::Kind::device_rows, packed_rows(shape, shape.bounds())};
    nowhere.rows.data = std::bit_cast<std::byte*>(std::uintptr_t{4096});
    const Plan plan = plan_chain(parse_chain("invert"), shape);
    ASSERT_TRUE(mentions(error_of([&] { workspace.render(plan, nowhere, {}); }), {"error 700"}));
    edit_undo_and_export();
  });
}

}  // namespace
}  // namespace warplight
