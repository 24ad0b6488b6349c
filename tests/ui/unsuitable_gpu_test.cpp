#include "tests/support/cuda_faults.h"
#include "tests/support/pretended_card.h"
#include "tests/ui/interop_skip.h"
#include "tests/ui/texture_test.h"

namespace warplight {
namespace {

using UnsuitableGpuTest = WindowTest;

TEST_F(UnsuitableGpuTest, AnOldDriverGetsItsCauseAndCureInTheStatusBar) {
  const Pretence pretence({.driver = 11080});
  open_flat({10, 20, 30}, "invert");
  EXPECT_EQ(middle_colour(), levels(245, 235, 225));
  EXPECT_EQ(frame_.route.backend, BackendKind::cpu);
  EXPECT_TRUE(says("supports only CUDA 11.8; install one that supports CUDA 1"));
  window_.reset();
}

TEST_F(UnsuitableGpuTest, AnOldCardGetsItsCauseAndCureInTheStatusBar) {
  const Pretence pretence({.driver = 99000, .capability = 61});
  open_flat({10, 20, 30}, "invert");
  EXPECT_EQ(middle_colour(), levels(245, 235, 225));
  EXPECT_EQ(frame_.route.backend, BackendKind::cpu);
  EXPECT_TRUE(says("is sm_61, older than sm_75; use a GeForce GTX 16"));
  window_.reset();
}

class DirectPathRefusedTest : public TextureTest {
 protected:
  void SetUp() override { skip_without_interop(); }

  void expect_the_gpu_goes_on_without(const char* function, int error) {
    open_flat({10, 20, 30}, "");
    const CudaRefusal refusal(function, error);
    window_->document().set_chain(parse_chain("invert | resize scale=2"));
    EXPECT_EQ(middle_colour(), levels(245, 235, 225));
    EXPECT_GT(CudaRefusal::refused_calls(), 0);
    EXPECT_EQ(frame_.route.path, "CUDA → host → GL");
    EXPECT_TRUE(cuda_status().usable());
  }
};

TEST_F(DirectPathRefusedTest, AnUnknownErrorThatDoesNotLastIsNotFatal) {
  expect_the_gpu_goes_on_without("cudaGraphicsGLRegisterImage", cuda_unknown_error);
}

TEST_F(DirectPathRefusedTest, NoMemoryToMapTheTextureStreamsThePicture) {
  expect_the_gpu_goes_on_without("cudaGraphicsMapResources", cuda_out_of_memory);
}

}  // namespace
}  // namespace warplight
