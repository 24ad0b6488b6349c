#include "engine/run/frame_stream.h"

#include "support/backend_test.h"
#include "support/errors.h"

namespace warplight {
namespace {

class FrameStreams : public BackendTest {
 protected:
  /// It reads `frames_`, and then ends or fails.
  FramePorts ports(const std::function<void(const FrameResult&)>& write, bool fails = false) {
    return {[this, fails, next = std::size_t{0}](const Image& room) mutable {
              if (next == frames_.size() && fails) throw Error("the camera broke");
              if (next < frames_.size()) copy_rows(frames_[next].rows(), room.rows());
              return next++ < frames_.size();
            },
            write};
  }
  void make_frames(const Shape& shape) {
    frames_.clear();
    while (frames_.size() < 23) frames_.push_back(noise_image(shape, random_));
  }

  std::vector<Image> frames_;
};

TEST_P(FrameStreams, EachFrameEqualsItsOwnRunBesideTheOneBefore) {
  for (const Format format : {gray8, rgb8, Format{Depth::f32, true, true}}) {
    make_frames({{301, 57}, format});
    const auto chain_with = [](std::string_view previous) {
      return concat("mask-polygon as=m | difference image=", previous,
                    " mask=@m | dilate | measure");
    };
    const Plan plan = plan_frame(parse_chain(chain_with("@previous")), frames_[0]);
    FrameStream stream(processors_for(GetParam()).front());
    std::vector<Image> results;
    stream.run(plan, ports([&](const FrameResult& result) {
                 EXPECT_EQ(result.index, std::ssize(results));
                 EXPECT_EQ(result.findings.size(), 1U);
                 copy_rows(result.image.rows(), results.emplace_back(plan.output()).rows());
               }));
    ASSERT_EQ(results.size(), frames_.size());
    for (std::size_t i = 0; i < results.size(); ++i) {
      const Chain alone = with_file(chain_with("before"), frames_[std::max<std::size_t>(i, 1) - 1]);
      EXPECT_TRUE(identical(results[i], backend_->run(alone, frames_[i]))) << "frame " << i;
    }
  }
}

TEST_P(FrameStreams, AFailureAtEitherEndStopsEveryLane) {
  make_frames({{40, 30}, rgb8});
  const Plan plan = plan_frame(parse_chain("invert"), frames_[0]);
  FrameStream stream(processors_for(GetParam()).front());
  std::size_t written = 0;
  EXPECT_EQ(
      error_of([&] { stream.run(plan, ports([&](const FrameResult&) { ++written; }, true)); }),
      "the camera broke");
  EXPECT_EQ(written, frames_.size());
  written = 0;
  const auto write = [&](const FrameResult&) {
    if (++written == 5) throw Error("the disk is full");
  };
  EXPECT_EQ(error_of([&] { stream.run(plan, ports(write)); }), "the disk is full");
  EXPECT_EQ(written, 5U);
}

TEST_P(FrameStreams, ALoneImageIsItsOwnPreviousUnlessAStepHasThatName) {
  const Image image = image_of({{2, 1}, gray8}, {10, 200});
  EXPECT_EQ(result("difference image=@previous", image), (std::vector<float>{0, 0}));
  EXPECT_EQ(result("invert as=previous | max from=@source image=@previous", image),
            (std::vector<float>{245, 200}));
}

ON_ALL_BACKENDS(FrameStreams);

TEST(FrameStreamChoice, OnlyAutoLeavesACardThatDoesNotOpen) {
  const auto open = [](BackendKind kind) {
    const Processor busy{[]() -> std::unique_ptr<Backend> { throw Error("the card is busy"); }};
    return FrameStream(kind == BackendKind::cuda ? busy : processors_for(kind).front());
  };
  const auto [stream, reason] = open_chosen({}, open);
  EXPECT_EQ(stream.kind(), BackendKind::cpu);
  EXPECT_EQ(reason, "the card is busy");
  EXPECT_EQ(error_of([&] { open_chosen(BackendKind::cuda, open); }), "the card is busy");
}

}  // namespace
}  // namespace warplight
