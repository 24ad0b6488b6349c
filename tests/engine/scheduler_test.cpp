#include <latch>

#include "support/backend_test.h"
#include "support/errors.h"
#include "support/mock_card.h"
#include "support/splits.h"

namespace warplight {
namespace {

class Scheduling : public testing::Test {
 protected:
  [[nodiscard]] Pipeline pipeline(std::string_view chain) const {
    return {input_, plan_chain(with_file(chain, second_), input_.shape())};
  }
  testing::AssertionResult gives_the_whole(Streamer& streamer, std::string_view chain, int strips) {
    return identical(streamed(streamer, pipeline(chain), strips),
                     Runner(BackendKind::reference).run(with_file(chain, second_), input_));
  }

  Random random_{3};
  Image input_ = noise_image({{96, 61}, rgb8}, random_);
  Image second_ = noise_image({{96, 61}, gray8}, random_);
  MockCard first_card_;
  MockCard second_card_;
};

TEST_F(Scheduling, AFreeWorkerTakesWhatASlowOneHasNotStarted) {
  // The slow card's three lanes hold a strip each until all others have been started.
  constexpr int strips = 40;
  std::latch slow_busy(3);
  std::latch rest_started(strips - 3);
  first_card_.before_pass = [&](int /*earlier*/) {
    slow_busy.count_down();
    rest_started.wait();
  };
  second_card_.before_pass = [&](int /*earlier*/) {
    slow_busy.wait();
    rest_started.count_down();
  };
  Streamer streamer({first_card_.processor(0), second_card_.processor(1)});
  EXPECT_TRUE(gives_the_whole(streamer, "invert", strips));
  EXPECT_EQ(first_card_.passes(), 3);
  EXPECT_EQ(second_card_.passes(), strips - 3);
}

TEST_F(Scheduling, AWorkerThatFailsIsDroppedAndItsStripsAreDoneAgain) {
  for (const int failing : {0, 1}) {
    for (const int passes : {0, 1, 7}) {
      std::array<MockCard, 2> cards;
      std::atomic_flag failed;
      cards.at(failing).before_pass = [&](int earlier) {
        if (earlier < passes) return;
        failed.test_and_set();
        failed.notify_all();
        failing_after(0)(0);
      };
      cards.at(1 - failing).before_pass = [&](int /*earlier*/) { failed.wait(false); };
      Streamer streamer({cards[0].processor(0), cards[1].processor(1)});
      // A strip that was counted twice, or not at all, would move the histogram.
      EXPECT_TRUE(gives_the_whole(streamer, "blur sigma=1 | equalize", 30));
      const std::vector<std::string> notices = streamer.take_notices();
      ASSERT_EQ(notices.size(), 1U);
      EXPECT_TRUE(mentions(notices[0], {concat("device ", failing), "fell off the bus"}));

      const int before = cards.at(failing).passes();
      EXPECT_TRUE(gives_the_whole(streamer, "canny", 0));
      EXPECT_EQ(cards.at(failing).passes(), before);
    }
  }
}

TEST_F(Scheduling, AStripInFlightOnAFailedWorkerIsDoneAgain) {
  // The other card waits, so one of the first's lanes has done a strip before it fails.
  std::atomic_flag failed;
  first_card_.before_pass = [&](int earlier) {
    if (earlier < 3) return;
    failed.test_and_set();
    failed.notify_all();
    failing_after(0)(0);
  };
  second_card_.before_pass = [&](int /*earlier*/) { failed.wait(false); };
  Streamer streamer({first_card_.processor(0), second_card_.processor(1)});
  EXPECT_TRUE(gives_the_whole(streamer, "invert", 30));
  EXPECT_GT(first_card_.passes() + second_card_.passes(), 31);
}

TEST_F(Scheduling, TheLastWorkersFailureIsTheJobs) {
  first_card_.before_pass = failing_after(2);
  second_card_.before_pass = failing_after(5);
  Streamer streamer({first_card_.processor(0), second_card_.processor(1)});
  EXPECT_EQ(error_of([&] { streamed(streamer, pipeline("invert"), 20); }),
            "the card fell off the bus");
}

TEST_F(Scheduling, AWorkerThatDoesNotOpenIsDropped) {
  Streamer streamer({processor_that_does_not_open(0), second_card_.processor(1)});
  EXPECT_TRUE(gives_the_whole(streamer, "blur sigma=1 | canny", 0));
  EXPECT_TRUE(mentions(join(streamer.take_notices(), "\n"), {"device 0 was dropped", "too old"}));
  EXPECT_EQ(error_of([] {
              Streamer({processor_that_does_not_open(0), processor_that_does_not_open(1)});
            }),
            "the card is too old");
}

TEST_F(Scheduling, AHaloAfterAShrinkNeedsNoMoreThanTheSmallImage) {
  Streamer streamer({first_card_.processor(0, 4000)});
  for (const char* chain : {"crop width=9 height=9 | blur sigma=9", "resize width=12 | box size=31",
                            "resize width=12 | equalize | box size=31 | canny"}) {
    EXPECT_TRUE(gives_the_whole(streamer, chain, 0)) << chain;
  }
}

TEST_F(Scheduling, LanesOverlapOnAStripThatHadToBeCut) {
  std::latch two_at_once(2);
  first_card_.before_pass = [&](int earlier) {
    if (earlier < 2) two_at_once.arrive_and_wait();
  };
  Streamer streamer({first_card_.processor(0, 20'000)});
  EXPECT_TRUE(gives_the_whole(streamer, "rotate degrees=30", 1));
  EXPECT_LE(first_card_.peak_bytes(), 20'000U);
}

TEST_F(Scheduling, WorkersOnOneCardKeepItsBudgetTogether) {
  constexpr std::size_t budget = 6000;
  Streamer streamer({first_card_.processor(0, budget), first_card_.processor(0, budget)});
  for (const char* chain : {"invert", "blur sigma=1.5 | auto-levels | add image=second",
                            "rotate degrees=40", "flip axis=vertical | resize scale=0.3"}) {
    EXPECT_TRUE(gives_the_whole(streamer, chain, 0)) << chain;
  }
  EXPECT_LE(first_card_.peak_bytes(), budget);
  EXPECT_GT(first_card_.peak_bytes(), budget / 4);
}

TEST_F(Scheduling, UnequalCardsEachKeepTheirOwnBudget) {
  Streamer streamer({first_card_.processor(0, 3000), second_card_.processor(1, 30'000)});
  EXPECT_TRUE(gives_the_whole(streamer, "blur sigma=1 | otsu", 0));
  EXPECT_LE(first_card_.peak_bytes(), 3000U);
  EXPECT_LE(second_card_.peak_bytes(), 30'000U);
}

TEST_F(Scheduling, WorkThatOnlyTheLargerCardHoldsGoesToIt) {
  Streamer streamer({first_card_.processor(0, 2000), second_card_.processor(1, megabyte)});
  for (const char* chain : {"canny", "box size=41"}) {
    EXPECT_TRUE(gives_the_whole(streamer, chain, 0)) << chain;
  }
}

TEST_F(Scheduling, CutsSmallerWhenACardHasLessThanItSaid) {
  first_card_.capacity = 5000;
  Streamer streamer({first_card_.processor()});
  EXPECT_TRUE(gives_the_whole(streamer, "blur sigma=1 | equalize", 0));
  EXPECT_TRUE(streamer.take_notices().empty());
}

TEST_F(Scheduling, EdgesAreTracedInAnImageThatDoesNotFit) {
  Streamer streamer({first_card_.processor(0, 4000)});
  for (const char* chain :
       {"blur sigma=1 | canny low=20 high=130 | invert", "depth to=16 | canny low=100 high=700",
        "depth to=float | canny low=100 high=700"})
    EXPECT_TRUE(gives_the_whole(streamer, chain, 0)) << chain;
  EXPECT_LE(first_card_.peak_bytes(), 4000);
}

TEST_F(Scheduling, WhatCannotFitIsRefusedAndLeavesTheStreamerUsable) {
  Streamer streamer({first_card_.processor(0, 4000)});
  EXPECT_TRUE(mentions(error_of([&] { streamed(streamer, pipeline("box size=91")); }),
                       {"does not fit", "needs at least"}));
  EXPECT_TRUE(gives_the_whole(streamer, "invert", 0));
}

TEST_F(Scheduling, AStopEndsEveryLane) {
  std::stop_source stop;
  first_card_.before_pass = [&](int /*earlier*/) { stop.request_stop(); };
  Streamer streamer({first_card_.processor()});
  EXPECT_THROW(streamer.render_image(pipeline("invert"), stop.get_token(), 50), Cancelled);
  EXPECT_LE(first_card_.passes(), 3);
  EXPECT_TRUE(gives_the_whole(streamer, "invert", 50));
}

}  // namespace
}  // namespace warplight
