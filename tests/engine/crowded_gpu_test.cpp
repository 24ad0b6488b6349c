#include "core/chain/chain_text.h"
#include "engine/files/image_file.h"
#include "engine/run/streamer.h"
#include "support/gpu.h"
#include "support/images.h"

namespace warplight {
namespace {

/// It takes nearly all of the card's memory, so it must run alone.
TEST(CrowdedGpu, WorkIsCutSmallerWhenAnotherProgramTakesTheMemory) {
  SKIP_WITHOUT_GPU();
  const Image source = load_image("sample:6000x4000");
  const Pipeline pipeline{
      source, plan_chain(parse_chain("depth to=float | blur sigma=2 | auto-levels | depth to=8"),
                         source.shape())};
  const Image expected = Streamer(processors_for(BackendKind::cuda, {})).render_image(pipeline, {});
  // It has measured its budget by the time that the memory goes.
  Streamer streamer(processors_for(BackendKind::cuda, {}));
  const Image small = load_image("sample:64x64");
  streamer.render_image({small, plan_chain(parse_chain("invert"), small.shape())}, {});

  const std::unique_ptr<Backend> conflict = make_cuda_backend();
  const Shape block{{4096, 4096}, rgba8};
  std::vector<OwnedRows> taken;
  while (conflict->free_bytes() > 300 * megabyte)
    taken.push_back(conflict->allocate(block, block.bounds()));
  ASSERT_LT(conflict->free_bytes(), source.shape().size.area() * 4 * sizeof(float));
  EXPECT_TRUE(identical(streamer.render_image(pipeline, {}), expected));
}

}  // namespace
}  // namespace warplight
