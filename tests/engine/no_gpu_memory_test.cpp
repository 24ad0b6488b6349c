#include "core/chain/chain_text.h"
#include "engine/run/streamer.h"
#include "support/cuda_faults.h"
#include "support/gpu.h"
#include "support/images.h"

namespace warplight {
namespace {

class GpuWithoutMemoryFor : public testing::TestWithParam<const char*> {};

TEST_P(GpuWithoutMemoryFor, MoreStreamsWorksOnTheOneThatItHas) {
  SKIP_WITHOUT_GPU();
  Random random(1);
  const Image source = noise_image({{4000, 3000}, rgb8}, random);
  const Pipeline pipeline{source, plan_chain(parse_chain("median | invert"), source.shape())};
  Streamer streamer(processors_for(BackendKind::cuda));
  streamer.render_image(pipeline, {}, 1);
  const CudaRefusal refusal(GetParam(), cuda_out_of_memory);
  const Image expected = Streamer(processors_for(BackendKind::cpu)).render_image(pipeline, {});
  // On a busy computer the first lane may take every strip before another has started.
  for (int tries = 0; tries < 20 && CudaRefusal::refused_calls() == 0; ++tries)
    EXPECT_TRUE(identical(streamer.render_image(pipeline, {}, 12), expected));
  EXPECT_GT(CudaRefusal::refused_calls(), 0);
}

INSTANTIATE_TEST_SUITE_P(Gpu, GpuWithoutMemoryFor,
                         testing::Values("cudaStreamCreateWithFlags", "cudaMallocHost"),
                         [](const auto& test) { return std::string(test.param); });

}  // namespace
}  // namespace warplight
