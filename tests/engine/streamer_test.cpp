#include <set>

#include "support/backend_test.h"
#include "support/errors.h"
#include "support/random_steps.h"
#include "support/splits.h"

namespace warplight {
namespace {

class Streaming : public BackendTest {};

TEST_P(Streaming, AnySplitDeviceListAndBudgetEqualsTheWhole) {
  const bool on_gpu = GetParam() == BackendKind::cuda;
  for (int i = 0; i < 150; ++i) {
    EXPECT_TRUE(
        random_split_equals_whole(GetParam(), on_gpu ? Size{700, 300} : Size{40, 24}, random_));
  }
}

TEST_P(Streaming, EveryOperationEqualsTheWholeInSingleRows) {
  Streamer streamer(std::vector(2, processors_for(GetParam()).front()));
  for (const Operation& operation : built_in_operations()) {
    for (const Format format : {gray8, rgba8, Format{Depth::u16}, Format{Depth::f32}}) {
      const Image input = noise_image({{37, 19}, format}, random_);
      const Chain chain = {random_step(operation, input.shape(), random_)};
      EXPECT_TRUE(
          identical(streamed(streamer, {input, plan_step(chain.front(), input.shape())}, 1000),
                    backend_->run(chain, input)))
          << step_text(chain.front()) << " on " << to_text(format);
    }
  }
}

TEST_P(Streaming, ReportsTheLevelThatAStepFoundInStrips) {
  const Image input = image_of({{1, 4}, gray8}, {50, 200, 50, 200});
  const Pipeline pipeline{input, plan_chain(parse_chain("invert | otsu"), input.shape())};
  const Image result(input.shape());
  const Timeline timeline =
      Streamer(processors_for(GetParam())).render(pipeline, result.rows(), {}, 4);
  EXPECT_EQ(samples_of(result), (std::vector<float>{255, 0, 255, 0}));
  ASSERT_EQ(timeline.findings.size(), 1U);
  EXPECT_EQ(timeline.findings[0].step, 1);
  EXPECT_EQ(timeline.findings[0].level, 55);
}

ON_BACKENDS(Streaming, BackendKind::reference, BackendKind::cuda);

class GpuStreaming : public testing::Test {
 protected:
  void SetUp() override { SKIP_WITHOUT_GPU(); }

  static Streamer within_budget(std::size_t megabytes) {
    return Streamer(processors_for(BackendKind::cuda, {.gpu_memory = megabytes * megabyte}));
  }

  Random random_{5};
  Image input_ = noise_image({{3001, 2003}, rgb8}, random_);
};

TEST_F(GpuStreaming, OneMegabyteIsEnoughForAPhotograph) {
  Streamer streamer = within_budget(1);
  for (const char* text : {"gamma value=2 | blur sigma=4 | clahe | rotate degrees=30",
                           "depth to=16 | curves points=\"0,0; 90,120; 255,255\" | auto-levels",
                           "box size=101 | resize scale=0.1"}) {
    const Chain chain = parse_chain(text);
    EXPECT_TRUE(identical(streamed(streamer, {input_, plan_chain(chain, input_.shape())}),
                          Runner(BackendKind::cuda).run(chain, input_)))
        << text;
  }
}

TEST_F(GpuStreaming, TracesEdgesInAnImageThatDoesNotFit) {
  const Chain chain = parse_chain("blur sigma=1 | canny low=20 high=130 | invert");
  const Pipeline pipeline{input_, plan_chain(chain, input_.shape())};
  Streamer cramped = within_budget(8);
  EXPECT_TRUE(identical(streamed(cramped, pipeline), Runner(BackendKind::cuda).run(chain, input_)));
}

TEST_F(GpuStreaming, SpreadsStripsOverStreamsAndMovesEachByteOnce) {
  const Pipeline pipeline{input_, plan_chain(parse_chain("invert"), input_.shape())};
  const Timeline timeline =
      within_budget(0).render(pipeline, Image(input_.shape()).rows(), {}, 400);
  std::set<int> lanes;
  std::size_t uploaded = 0;
  for (const Span& span : timeline.spans) {
    if (span.kind != SpanKind::upload) continue;
    lanes.insert(span.track);
    uploaded += span.bytes;
  }
  EXPECT_EQ(uploaded, 3001U * 2003 * 3);
  EXPECT_EQ(timeline.count(SpanKind::download), 400);
  EXPECT_GT(lanes.size(), 1U);
}

}  // namespace
}  // namespace warplight
